import type { Trial } from "./history.ts";
import type { Observation } from "./strategy.ts";

/** The accounts of a search whose trials may be cut, and which therefore counts their work rather than their number. */
export interface Ledger {
  /** The share of all work that is spent or set aside, from 0 to 1. */
  readonly used: number;
  /** How many more trials the rest is likely to pay for. 0 when no trial can be asked for. */
  readonly trialsLeft: number;
  /** Sets aside the most that a trial can take. An adopted one is started and finished like any other. */
  start(trial: Trial): void;
  /** Gives the cost that the trial is to have in the history, which is an estimate if it was cut. */
  finish(trial: Trial, seen: Observation): number;
}
