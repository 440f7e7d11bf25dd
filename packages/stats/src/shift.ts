import type { Interval } from "./descriptive.ts";

/** A Hodges–Lehmann estimate. The interval holds the shifts that its test accepts; null when it accepts all. */
export interface Shift {
  estimate: number;
  interval: Interval | null;
}

/** The sums a[i] + b[j] of two ascending lists; when `triangular`, only those with i ≤ j. */
export class PairSums {
  readonly count: number;

  constructor(
    private readonly a: Float64Array,
    private readonly b: Float64Array,
    private readonly triangular: boolean,
  ) {
    this.count = triangular ? (a.length * (a.length + 1)) / 2 : a.length * b.length;
  }

  /** Their median, and the range left when `critical` sums are cut from each end. */
  shift(critical: number): Shift {
    const middle = (this.count - 1) / 2;
    return {
      estimate: (this.at(Math.floor(middle)) + this.at(Math.ceil(middle))) / 2,
      interval: critical < 0 ? null : { low: this.at(critical), high: this.at(this.count - 1 - critical) },
    };
  }

  /** The sum at a place in ascending order. Bisection finds it without listing quadratically many sums. */
  private at(place: number): number {
    let low = this.a[0]! + this.b[0]!;
    let high = this.a.at(-1)! + this.b.at(-1)!;
    while (low < high) {
      const middle = low + (high - low) / 2;
      const { count, below, above } = this.split(middle < high ? middle : low);
      if (count > place) high = below;
      else low = above;
    }
    return low;
  }

  /** How many sums are at most `limit`, and the nearest sum on each side of it. */
  private split(limit: number): { count: number; below: number; above: number } {
    const { a, b } = this;
    let count = 0;
    let below = -Infinity;
    let above = Infinity;
    for (let i = 0, end = b.length; i < a.length; i++) {
      while (end > 0 && a[i]! + b[end - 1]! > limit) end--;
      count += this.triangular ? Math.max(0, end - i) : end;
      if (end > 0) below = Math.max(below, a[i]! + b[end - 1]!);
      if (end < b.length) above = Math.min(above, a[i]! + b[end]!);
    }
    return { count, below, above };
  }
}
