// How much each step of a path gains, from trials that are paired by instance and seed.
import type { Direction } from "@sweeplab/core";
import { type Interval, mean, meanInterval } from "@sweeplab/stats";

/** "mean scaled" is of values that are scaled from 0 to 1 on each instance. */
export type Average = "mean" | "mean gap" | "geometric mean" | "mean rank" | "mean scaled";

/** A configuration's values, or its gaps: a row per instance, and in it one per seed. */
export type Table = number[][];

/** With its 95% interval, unless there is only one instance and one seed. */
export interface Estimated {
  estimate: number;
  interval: Interval | null;
}

/** What varies for the intervals. */
export type Unit = "instances" | "seeds";

/** Fewer instances say too little about others, so the intervals are then for these very instances. */
const MIN_INSTANCES = 5;

export const unitFor = (instances: number, seeds: number): Unit =>
  instances >= MIN_INSTANCES || seeds === 1 ? "instances" : "seeds";

export class Gains {
  constructor(
    private readonly average: Average,
    private readonly direction: Direction,
    private readonly unit: Unit,
  ) {}

  levelOf(table: Table): number {
    const level = mean(this.termsOf(table));
    return this.average === "geometric mean" ? Math.exp(level) : level;
  }

  /** Above zero when `after` is better. For a geometric mean, the factor by which it is better, so above one. */
  between(before: Table, after: Table): Estimated {
    const shown = (gain: number): number => (this.average === "geometric mean" ? Math.exp(gain) : gain + 0);
    const gains = this.gainsOf(before, after);
    const interval = meanInterval(gains);
    return {
      estimate: shown(mean(gains)),
      interval: interval && { low: shown(interval.low), high: shown(interval.high) },
    };
  }

  /** Whether there is a gain to share out. */
  isGain(before: Table, after: Table): boolean {
    return mean(this.gainsOf(before, after)) > 0;
  }

  /** A step's part of the whole path's gain, which must not be zero. The interval is by the delta method. */
  shareOf(step: [Table, Table], whole: [Table, Table]): Estimated {
    const [own, total] = [this.gainsOf(...step), this.gainsOf(...whole)];
    const scale = mean(total);
    const estimate = mean(own) / scale + 0;
    return {
      estimate,
      interval: meanInterval(own.map((gain, at) => estimate + (gain - estimate * total[at]!) / scale)),
    };
  }

  private gainsOf(before: Table, after: Table): number[] {
    const terms = this.termsOf(after);
    const isHigherBetter = this.direction === "maximize" && this.average !== "mean rank";
    return this.termsOf(before).map((term, at) => (isHigherBetter ? terms[at]! - term : term - terms[at]!));
  }

  /** One for each instance or seed. Their mean is the average over instances, or its logarithm. */
  private termsOf(table: Table): number[] {
    const rows = this.average === "geometric mean" ? table.map(aroundLogOfMean) : table;
    return this.unit === "instances" ? rows.map(mean) : rows[0]!.map((_, seed) => mean(rows.map((row) => row[seed]!)));
  }
}

/** The logarithm's tangent at the mean, so that the seeds keep their spread and average to the log of their mean. */
function aroundLogOfMean(values: number[]): number[] {
  const centre = mean(values);
  return values.map((value) => Math.log(centre) + value / centre - 1);
}
