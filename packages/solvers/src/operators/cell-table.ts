import type { Random } from "@sweeplab/core";
import { pickWeighted } from "./draws.ts";

const SHARED = -1;

/**
 * Turns a few random bits into a draw from a discrete distribution. Each value gets as many whole cells as its chance
 * fills. The few cells left over lead to a second draw among the remainders, which keeps every chance, however small.
 */
export class CellTable {
  /** A value below 2^15, or a negative number where `settle` has to decide. */
  readonly cells: Int16Array;
  private readonly remainders: Float64Array;

  constructor(
    size: number,
    private readonly values: Int32Array,
  ) {
    this.cells = new Int16Array(size);
    this.remainders = new Float64Array(values.length);
  }

  /** `chances` go with the values, and add up to 1. */
  fill(chances: Float64Array): void {
    const { cells, values, remainders } = this;
    let filled = 0;
    let remainder = 0;
    for (let index = 0; index < values.length; index++) {
      const share = chances[index]! * cells.length;
      const whole = Math.floor(share);
      if (whole > 0) cells.fill(values[index]!, filled, filled + whole);
      filled += whole;
      remainder += share - whole;
      remainders[index] = remainder;
    }
    cells.fill(SHARED, filled);
  }

  /** The value that the low end of `bits` draws. */
  settle(bits: number, random: Random): number {
    const cell = this.cells[bits & (this.cells.length - 1)]!;
    return cell === SHARED ? this.values[pickWeighted(random, this.remainders)]! : cell;
  }
}
