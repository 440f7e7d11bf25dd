import { type Direction, type Limit, type Step, stoppingStep } from "@sweeplab/core";
import { and, eq, sql } from "drizzle-orm";
import { HotStatement } from "./hot-statement.ts";
import { placeholders } from "./placeholders.ts";
import type { CountingRule, ResultReader, TrialResult } from "./result-reader.ts";
import { attemptSteps, attempts } from "./schema/index.ts";
import type { Store } from "./store.ts";
import { IS_AT_TRIAL, type TrialIds } from "./trial-ids.ts";
import { runTimeOf } from "./views/counting.ts";

/** A strategy's limit on one trial, with the `steps` of its entry. */
export interface TrialLimit {
  limit: Limit;
  fullSteps: number | undefined;
}

/**
 * Says which attempt answers a request that has a limit: any that the limit would have cut on its way, or else the
 * trial's ordinary result. A cut is then written into the request, where the views find it.
 */
export class LimitedResults {
  private readonly selectPruned;
  private readonly selectSteps;
  private readonly selectAttempt;

  constructor(
    store: Store,
    private readonly results: ResultReader,
    private readonly rule: CountingRule & { direction: Direction },
  ) {
    const given = placeholders(["attempt"]);
    const { id, status } = attempts;
    this.selectPruned = new HotStatement(
      store,
      store.db
        .select({ id })
        .from(attempts)
        .where(and(IS_AT_TRIAL, sql`${status} = 'pruned'`))
        .orderBy(id),
    );
    const runTime = sql<number | null>`${sql.raw(runTimeOf("attempts"))}`;
    this.selectAttempt = store.db
      .select({ runTime, seconds: attempts.seconds, metrics: attempts.metrics })
      .from(attempts)
      .where(eq(id, given.attempt))
      .prepare();
    const { attempt, step, value, seconds } = attemptSteps;
    this.selectSteps = new HotStatement(
      store,
      store.db
        .select({ step, value, seconds, metrics: sql`''` })
        .from(attemptSteps)
        .where(eq(attempt, given.attempt))
        .orderBy(step),
    );
  }

  /** Without their metrics. */
  stepsOf(attempt: number): Step[] {
    return this.selectSteps.rows({ attempt }) as Step[];
  }

  metricOf(attempt: number, name: string): number | undefined {
    const metric: unknown = JSON.parse(this.selectAttempt.get({ attempt })!.metrics ?? "{}")[name];
    return typeof metric === "number" ? metric : undefined;
  }

  /** `preferred` is an attempt to try first: the one that was used before, since two attempts' curves may differ. */
  ofTrial(trial: TrialIds, limited: TrialLimit | undefined, preferred?: number): TrialResult | undefined {
    const whole = this.results.ofTrial(trial.configuration, trial.instance, trial.seed);
    if (!limited) return whole;
    const others = whole ? [whole.attempt] : this.selectPruned.rows(trial).map(([id]) => id as number);
    for (const attempt of preferred === undefined ? others : [preferred, ...others]) {
      const cut = this.cutOf(attempt, limited);
      // An attempt that was pruned since this revision began had not timed out by its worker's clock, so its seconds are not checked.
      const isOwn = attempt > this.rule.beganAfter && attempt !== whole?.attempt;
      if (cut && (isOwn || cut.seconds <= (this.rule.timeout ?? Infinity))) {
        const { configuration, instance, seed } = trial;
        return { attempt, configuration, instance, seed, status: "pruned", value: null, ...cut };
      }
    }
    return whole;
  }

  private cutOf(
    attempt: number,
    { limit, fullSteps }: TrialLimit,
  ): Pick<TrialResult, "step" | "cap" | "seconds"> | undefined {
    const { cutoff: cap } = limit;
    if (cap !== undefined && cap < this.rule.cutoff!) {
      const { runTime, seconds } = this.selectAttempt.get({ attempt })!;
      return runTime !== null && runTime >= cap ? { cap, seconds } : undefined;
    }
    if (fullSteps === undefined) return undefined;
    const stop = stoppingStep(this.stepsOf(attempt), { limit, fullSteps, direction: this.rule.direction });
    if (!stop) return undefined;
    const [step, , seconds] = stop;
    return { step, seconds };
  }
}
