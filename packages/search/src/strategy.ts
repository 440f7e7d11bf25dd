import type { Params, Space } from "@sweeplab/core";

/** One trial that a strategy wants run. */
export interface Proposal {
  params: Params;
  /** An index among the sweep's training instances. */
  instance: number;
  /** From 1; always 1 for a deterministic solver. */
  seed: number;
}

/**
 * Picks one solver entry's trials. Call `ask` until it gives undefined, `tell` the cost of the oldest untold
 * proposal, and repeat; the search is over when `ask` gives undefined and nothing is untold. That sequence is the
 * same in whatever order results arrive, so replaying it over stored results resumes a search exactly.
 */
export interface Strategy {
  /** Never the same trial twice, and at most `trials` in all. */
  ask(): Proposal | undefined;
  /** Lower is better; Infinity is a failure. */
  tell(cost: number): void;
  /** Up to `count` configurations that have run, the most promising first. */
  finalists(count: number): Params[];
}

export interface SearchSettings {
  strategy: "random" | "race" | "tpe";
  trials: number;
  seed: number;
  /** How many slots `race` and `tpe` are to keep busy. */
  parallel: number;
}

export interface Limits {
  trials: number;
  /** How many proposals may be untold at once. */
  untold: number;
}

export interface SearchScope {
  space: Space;
  /** How many training instances there are. */
  instances: number;
  /** The sweep file's `seeds:`, if it has one. */
  seeds: number | undefined;
  deterministic: boolean;
}
