import type { Trial } from "./history.ts";
import type { Observation } from "./strategy.ts";

/** Counts the steps or seconds that trials take, for a search that may cut them short and so cannot count trials. */
export interface WorkCounter {
  /** The share of all work that is spent or set aside, from 0 to 1. */
  readonly used: number;
  /** How many more trials the rest is likely to pay for. 0 when no trial can be asked for. */
  readonly trialsLeft: number;
  /** Sets aside the most that a trial can take. An adopted one is started and finished like any other. */
  start(trial: Trial): void;
  /** Gives the cost that the trial is to have in the history, which is an estimate if it was cut. */
  finish(trial: Trial, seen: Observation): number;
}
