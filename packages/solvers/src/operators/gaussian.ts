import erfc from "@stdlib/math-base-special-erfc";
import type { Random } from "@sweeplab/core";
import { pickWeighted } from "./draws.ts";

/** A draw from N(0, scale²), rounded, with anything beyond ±`reach` counted as ±`reach`. */
export class RoundedGaussian {
  /** By offset + reach. */
  readonly chances: Float64Array;
  /** The chance of an offset other than 0. */
  moveChance = 0;
  private readonly cumulativeMoves: Float64Array;

  constructor(readonly reach: number) {
    this.chances = new Float64Array(2 * reach + 1);
    this.cumulativeMoves = new Float64Array(2 * reach + 1);
  }

  setScale(scale: number): void {
    const { reach, chances, cumulativeMoves } = this;
    let further = 0;
    for (let distance = reach; distance > 0; distance--) {
      const tail = erfc((distance - 0.5) / (scale * Math.SQRT2)) / 2;
      chances[reach - distance] = chances[reach + distance] = tail - further;
      further = tail;
    }
    this.moveChance = 2 * further;
    chances[reach] = 1 - this.moveChance;
    let total = 0;
    for (let index = 0; index < chances.length; index++) {
      if (index !== reach) total += chances[index]!;
      cumulativeMoves[index] = total;
    }
  }

  /** An offset, given that it is not 0. */
  move(random: Random): number {
    return pickWeighted(random, this.cumulativeMoves) - this.reach;
  }
}
