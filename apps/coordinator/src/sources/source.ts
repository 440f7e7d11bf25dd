import type { Budget, ConfigurationBase, Params, Plan, Tally } from "@sweeplab/core";
import type {
  Attempt,
  AttemptReader,
  Lane,
  RequestWriter,
  Store,
  StoredConfiguration,
  StoredInstance,
} from "@sweeplab/store";

export interface Trial {
  configuration: StoredConfiguration;
  instance: StoredInstance;
  seed: number;
}

/** Yields the trials of one lane that are requested and not stored, a few at a time. */
export interface TrialSource {
  readonly lane: Lane;
  readonly tally: Tally;
  /** Whether every trial that it will ever want is known in advance, rather than chosen from results. */
  readonly isFixed: boolean;
  /** Takes a moment at most. Empty means "ask again"; undefined, that it has nothing until a trial settles. */
  draw(): Trial[] | undefined;
  /** Called once for each drawn trial, when its result is stored. */
  settle(trial: Trial, attempt: Attempt): void;
  /** Its most promising configurations. Only for a source that is done. */
  finalists(count: number): Params[];
  /** Counts in the database, for a source whose `tally` misses what another entry or sweep stored for it meanwhile. */
  recount?(): Tally;
}

/** What the sources of one run share. */
export interface SourceContext {
  store: Store;
  plan: Plan;
  instances: StoredInstance[];
  attempts: AttemptReader;
  requests: RequestWriter;
  retryFailed: boolean;
  /** Whether a stored attempt is this run's answer for its trial, so that the trial need not run. */
  answers(attempt: Attempt): boolean;
}

export function baseOf(
  { problem, objective, entries }: Plan,
  lane: { entry: number; budget: Budget },
): ConfigurationBase {
  return { problem, objective, solver: entries[lane.entry]!.solver, budget: lane.budget };
}

export function countDone(tally: Tally, attempt: Attempt): void {
  tally.done++;
  if (attempt.status !== "ok") tally.failed++;
}

/** `ok` is final. A failure stands unless its id is `retryThrough` or less, and a timeout only under no longer a limit. */
export function answersUnder(timeout: number | null, retryThrough: number): (attempt: Attempt) => boolean {
  return ({ id, status, timeLimit }) =>
    status === "ok" || (id > retryThrough && (status === "failed" || (timeout ?? Infinity) <= (timeLimit ?? 0)));
}
