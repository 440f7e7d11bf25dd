import type { CurvePoint, Limit, Params, RunTime, Space } from "@sweeplab/core";

/** One configuration on one instance with one seed. */
export interface SearchTrial {
  params: Params;
  /** An index among the sweep's training instances. */
  instance: number;
  /** From 1; always 1 for a deterministic solver. */
  seed: number;
}

/** A trial that a strategy wants run. */
export interface Proposal extends SearchTrial {
  /** Counts the strategy's own proposals, from 0. */
  id: number;
  /** Proposing a trial that was cut once more, with a wider limit or none, promotes it. */
  limit?: Limit;
}

/** What came of a trial. */
export interface Observation {
  /** Lower is better; Infinity is a failure. For a trial that was cut: the last on its curve, or else its cutoff. */
  cost: number;
  /** With several objectives: the costs of those after the first, or none after a failure. */
  otherCosts?: readonly number[];
  /** Whether its limit stopped it. */
  isCut?: boolean;
  /** For a search that spends another metric than its objective: that metric. */
  spent?: number;
  /** For a solver with `steps`: those that have a value, from the first up to where it ended or was cut. */
  curve?: readonly CurvePoint[];
  /** For a solver with `steps`: the last that it reported, or where it was cut. */
  step?: number;
}

/** An earlier trial of the same search. Its params lie in the space. */
export interface Evidence extends SearchTrial, Observation {}

/** Another sweep's result. Its params may lack or add parameters, or lie outside the space. */
export interface Hint extends Observation {
  params: Params;
  /** Costs are compared only among hints with the same text here. */
  block: string;
}

/** A proposal as it was made, after `heard` had been told, in that order, since the one before. */
export interface AskedTrial extends SearchTrial {
  limit?: Limit;
  heard: readonly (readonly [id: number, seen: Observation])[];
}

/**
 * What a search starts from. `asked` needs the same hints and adopted trials, in the same order, as when it was made.
 */
export interface SearchPast {
  /** They guide every strategy but `random`, and do not count towards `trials`. */
  hints?: readonly Hint[];
  /** As for `Strategy.adopt`. */
  adopted?: readonly Evidence[];
  /** Puts the strategy in exactly the state that it had after the last of these proposals. */
  asked?: readonly AskedTrial[];
}

/**
 * Picks one solver entry's trials. Its choices follow from its settings and the sequence of calls alone. The caller
 * decides how many proposals may be untold, and in which order to tell them.
 */
export interface Strategy {
  /**
   * Never the same trial twice, except to promote it, and at most the work of `trials` in all. Undefined means that
   * the work or the space is used up, and changes no state. Only a result that was cut can free some work again.
   */
  ask(): Proposal | undefined;
  tell(id: number, seen: Observation): void;
  /** Only for a strategy that counts work rather than trials: the share that it has spent or set aside, 0 to 1. */
  readonly used?: number;
  /** Takes over trials that it did not ask for. They count towards `trials`, and can be finalists. */
  adopt(earlier: Iterable<Evidence>): void;
  /** Up to `count` configurations that have run, the most promising first. Asking changes no later proposal. */
  finalists(count: number): Params[];
}

export interface SearchSettings {
  strategy: "auto" | "random" | "race" | "tpe";
  trials: number;
  /** The run time to spend, which makes `trials` a first guess. */
  spend?: number;
  seed: number;
}

export interface SearchScope {
  space: Space;
  /** How many training instances there are. */
  instances: number;
  /** The sweep file's `seeds:`, if it has one. */
  seeds: number | undefined;
  deterministic: boolean;
  /** The entry's, if it has them. */
  steps?: number;
  checkpoints?: boolean;
  /** When the objective is a run time. */
  runtime?: RunTime;
  /** How many there are, if there are several. */
  objectives?: number;
  /** Absent to go by ranks. A geometric mean needs values above zero. */
  aggregate?: "mean" | "geomean";
}
