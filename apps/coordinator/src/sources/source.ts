import { type ConfigurationBase, isFailure, type Params, type Plan, type Tally } from "@sweeplab/core";
import type {
  Lane,
  LaneInStage,
  LimitedResults,
  RequestWriter,
  ResultReader,
  Store,
  StoredConfiguration,
  StoredInstance,
  TrialIds,
  TrialLimit,
  TrialResult,
} from "@sweeplab/store";

export interface Trial {
  configuration: StoredConfiguration;
  instance: StoredInstance;
  seed: number;
  limited?: TrialLimit;
}

export const idsOf = ({ configuration, instance, seed }: Trial): TrialIds => ({
  configuration: configuration.id,
  instance: instance.id,
  seed,
});

/** What the workers can do for one lane just now. */
export interface Capacity {
  /** Its share of the slots, divided by the slots that one trial takes. It may be a fraction. */
  trialsAtOnce: number;
  /** Undefined until one of its trials has been timed. */
  typicalSeconds: number | undefined;
}

/** Yields the trials of one lane that are requested and not stored, a few at a time. */
export interface TrialSource {
  readonly lane: Lane;
  readonly tally: Tally;
  /** Whether every trial that it will ever want is known in advance, rather than chosen from results. */
  readonly isFixed: boolean;
  /**
   * Takes a moment at most, and stops soon after `deadline`, on the clock of `performance.now`. Empty means "ask again";
   * undefined, that it has nothing until a trial finishes.
   */
  draw(capacity: Capacity, deadline: number): Trial[] | undefined;
  /** Called once for each drawn trial, when its result is stored. */
  finish(trial: Trial, result: TrialResult): void;
  /** Whether it has every result that it wants. Nothing may be drawn after this or `finalists`. */
  isComplete(): boolean;
  /** Its most promising configurations so far. */
  finalists(count: number): Params[];
}

/** What the sources of one run share. */
export interface SourceContext {
  store: Store;
  plan: Plan;
  instances: StoredInstance[];
  results: ResultReader;
  limitedResults: LimitedResults;
  requests: RequestWriter;
}

export function baseOf({ problem, objective, entries }: Plan, lane: LaneInStage): ConfigurationBase {
  return { problem, objective, solver: entries[lane.entry]!.solver, budget: lane.budget };
}

/** One for each solver entry and budget. */
export const lanesOf = ({ entries, budgets }: Plan): LaneInStage[] =>
  entries.flatMap((_, entry) => budgets.map((budget) => ({ entry, budget })));

export function countDone(tally: Tally, result: TrialResult): void {
  tally.done++;
  if (isFailure(result)) tally.failed++;
  if (result.status === "pruned") tally.pruned++;
}
