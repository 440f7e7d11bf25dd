import { type Budget, paramsFromJson } from "@sweeplab/core";
import { explainFailures, type FailurePredictor, type TrialFacts } from "./failure-rules.ts";
import { instancesOf } from "./instances.ts";
import { newestAttempt } from "./result-reader.ts";
import type { Revision } from "./revisions.ts";
import type { Store } from "./store.ts";
import { COUNTS } from "./views/counting.ts";
import { IS_REQUESTED, REQUESTED_CELLS, TRIALS_IN_REQUEST } from "./views/joins.ts";

/** Of one entry's failures, and of its successes, about this many are looked at. */
const SAMPLE = 5000;

/** A multiplicative hash of ids, which unlike a stride does not fall in step with a grid. */
const HASH = { factor: 40_503, range: 65_537 };

/** SQL for whether a row is in the sample. A search's trials are sampled by position, so the others' attempts are not read. */
const isDrawn = (id: string): string => `${id} * ${HASH.factor} % ${HASH.range} < :cut`;
const KEPT = "(SELECT value FROM json_each(:kept))";

type Row = [
  attempt: number,
  configuration: number,
  params: string,
  budget: string | null,
  instance: number,
  seed: number,
  position: number | null,
];

/** Looks for the settings behind the failures of one entry, in a sample of its trials when they are many. */
export class PredictorSearch {
  private readonly trials: (TrialFacts & { attempt: number })[];
  private readonly explain: ReturnType<typeof explainFailures>;

  constructor(store: Store, { id, plan }: Revision, entry: number, failedAttempts: readonly number[]) {
    const failed = new Set(failedAttempts);
    const shareOf = (count: number): number => Math.min(1, SAMPLE / count);
    const cutOf = (share: number): number => Math.ceil(share * HASH.range);
    const kept = failedAttempts.filter((attempt) => (attempt * HASH.factor) % HASH.range < cutOf(shareOf(failed.size)));
    const requested =
      plan.search.strategy !== "grid"
        ? Math.min(plan.search.trials * plan.budgets.length, newestAttempt(store))
        : store.client
            .prepare<[number, number], number>(`
        SELECT total(${TRIALS_IN_REQUEST}) FROM requests
        WHERE revision = ? AND entry = ?`)
            .pluck()
            .get(id, entry)!;
    const shares = { failed: shareOf(failed.size), ok: shareOf(Math.max(1, requested - failed.size)) };
    const rows = store.client
      .prepare<object, Row>(`
        SELECT a.id, c.id, c.params, c.budget, ri.position, a.seed, q.position
        FROM revisions AS r ${REQUESTED_CELLS}
        CROSS JOIN attempts AS a ON ${IS_REQUESTED}
        CROSS JOIN configurations AS c ON c.id = a.configuration
        WHERE r.id = :id AND q.entry = :entry AND q.cut_attempt IS NULL
          AND (q.position IS NULL OR ${isDrawn("q.position")}
            OR +q.configuration IN (SELECT configuration FROM attempts WHERE id IN ${KEPT}))
          AND CASE WHEN ${isDrawn("coalesce(q.position, a.id)")} OR a.id IN ${KEPT} THEN ${COUNTS} END`)
      .raw()
      .all({ id, entry, cut: cutOf(shares.ok), kept: JSON.stringify(kept) });
    const isKept = new Set(kept);
    const instances = instancesOf(store, id);
    this.trials = rows
      .filter(([attempt]) => isKept.has(attempt) || !failed.has(attempt))
      .map(([attempt, configuration, params, budget, instance, seed, position]) => ({
        attempt,
        configuration,
        params: paramsFromJson(params),
        budget: JSON.parse(budget ?? "{}") as Budget,
        instance: instances[instance]!,
        seed,
        position,
        failed: failed.has(attempt),
        weight: 1 / (failed.has(attempt) ? shares.failed : shares.ok),
      }));
    this.explain = explainFailures(this.trials);
  }

  /** For the failures that have one cause. */
  predictorOf(attempts: readonly number[]): FailurePredictor | null {
    const own = new Set(attempts);
    return this.explain(this.trials.map(({ attempt }) => own.has(attempt)));
  }
}
