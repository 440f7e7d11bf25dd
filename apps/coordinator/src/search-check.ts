// Whether a search's stored history is what its strategy asks for, given the stored results.
import { setImmediate } from "node:timers/promises";
import { type Budget, canonicalJson, type Limit, paramsToJson } from "@sweeplab/core";
import { createStrategy, type Observation, STRATEGY_VERSIONS } from "@sweeplab/search";
import {
  hasGaps,
  LimitedResults,
  numberedRevision,
  ResultReader,
  type Revision,
  type SearchHistory,
  type SearchTrial,
  type Store,
  searchHistoriesOf,
} from "@sweeplab/store";
import { isSampled, type SampledPlan } from "./planning/continuation.ts";
import { scopeOf } from "./planning/counts.ts";
import { observationOf } from "./sources/observations.ts";
import { lanesOf } from "./sources/source.ts";

/** Ctrl-C needs a turn of the event loop. */
const PROPOSALS_PER_TURN = 200;

/** Of one solver entry under one budget. */
export interface SearchCheck {
  solver: string;
  budget: Budget;
  trials: number;
  /** How many of them the strategy asked for again. */
  repeated: number;
  /** Where the history departs from the strategy. */
  difference: string | null;
  /** How many cannot be asked for again, since another version of the strategy chose them. */
  unchecked: number;
}

/** A continued search adopts trials that were asked for in earlier revisions, so those are gone through first. */
export async function checkSearches(store: Store, last: Revision, signal?: AbortSignal): Promise<SearchCheck[]> {
  if (!isSampled(last.plan)) return [];
  const repeated = new Set<string>();
  const differences = new Map<string, string>();
  let checks: SearchCheck[] = [];
  for (let number = 1; number <= last.number; number++) {
    const revision = numberedRevision(store, last.sweep, number)!;
    const { id, plan } = revision;
    if (!isSampled(plan) || plan.search.strategy !== last.plan.search.strategy) continue;
    const historyOf = searchHistoriesOf(store, id);
    const stored = new LimitedResults(store, new ResultReader(store, revision), revision);
    checks = [];
    for (const lane of lanesOf(plan)) {
      const history = historyOf(lane);
      const { agreeing, difference } = await replay(plan, lane.entry, history, stored, signal);
      const adopted = isReplayable(plan, history) ? history.start!.adopted : history.trials.length;
      const check: SearchCheck = {
        solver: plan.entries[lane.entry]!.name,
        budget: lane.budget,
        trials: history.trials.filter(({ isPromotion }) => !isPromotion).length,
        repeated: 0,
        difference: difference ?? null,
        unchecked: 0,
      };
      for (const [index, { configuration, instance, seed, isPromotion }] of history.trials.entries()) {
        const key = `${configuration.id} ${plan.instances[instance]!.hash} ${seed}`;
        if (index >= adopted + agreeing) differences.set(key, `in revision ${number}, ${difference}`);
        else if (index >= adopted) {
          repeated.add(key);
          differences.delete(key);
        }
        if (differences.has(key)) check.difference ??= differences.get(key)!;
        else if (!isPromotion) check[repeated.has(key) ? "repeated" : "unchecked"]++;
      }
      checks.push(check);
    }
  }
  return checks;
}

const isReplayable = ({ search }: SampledPlan, history: SearchHistory): boolean =>
  history.start?.strategyVersion === STRATEGY_VERSIONS[search.strategy] && !hasGaps(history);

/** Tells a new strategy what the stored one heard, in the same order, and counts its proposals until one differs. */
async function replay(
  plan: SampledPlan,
  entry: number,
  history: SearchHistory,
  results: LimitedResults,
  signal: AbortSignal | undefined,
): Promise<{ agreeing: number; difference?: string }> {
  if (!isReplayable(plan, history)) return { agreeing: 0 };
  const { trials } = history;
  const { adopted, hints } = history.start!;
  const seenIn = ({ result }: SearchTrial): Observation => observationOf(result!, plan, plan.entries[entry]!, results);
  const evidence = trials
    .slice(0, adopted)
    .flatMap((trial) => (trial.result ? { ...trial, params: trial.configuration.params, ...seenIn(trial) } : []));
  const strategy = createStrategy(plan.search, scopeOf(plan, plan.entries[entry]!), { hints, adopted: evidence });
  const describe = (params: string, instance: number, seed: number, limit: Limit | undefined): string =>
    `${params} on ${plan.instances[instance]?.name} with seed ${seed}${limit ? ` and the limit ${canonicalJson(limit)}` : ""}`;
  const untold = new Set<number>();
  for (const [agreeing, { configuration, instance, seed, heard, limit }] of trials.slice(adopted).entries()) {
    if (agreeing % PROPOSALS_PER_TURN === 0) await setImmediate(undefined, { signal });
    const position = adopted + agreeing + 1;
    for (const told of heard) {
      if (!untold.delete(told) || !trials[told - 1]!.result) {
        return {
          agreeing,
          difference: `position ${position} rests on a result for position ${told} that is not stored`,
        };
      }
      strategy.tell(told - adopted - 1, seenIn(trials[told - 1]!));
    }
    const asked = strategy.ask();
    const stored = describe(paramsToJson(configuration.params), instance, seed, limit);
    const now = asked ? describe(paramsToJson(asked.params), asked.instance, asked.seed, asked.limit) : "nothing more";
    if (now !== stored) {
      return { agreeing, difference: `position ${position} is ${stored}, but the strategy asks for ${now}` };
    }
    untold.add(position);
  }
  return { agreeing: trials.length - adopted };
}
