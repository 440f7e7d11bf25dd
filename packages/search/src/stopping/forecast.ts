import { clamp } from "@sweeplab/core";
import { mean, square, sum } from "@sweeplab/stats";
import type { Run } from "./step-counter.ts";

/** How much a curve may still gain, in multiples of what it gained since the rung before. */
const CARRIES = [0, 0.25, 0.5, 1, 2, 4, 8];

/**
 * What is believed before any curve has ended: a carry, and an error for each halving. It weighs as much as two curves.
 */
const PRIOR = { carry: 0.5, error: 0.2, curves: 2 };

/** A rung is unreliable once the variance of its errors is this share of what it predicts. */
const MAX_ERROR_SHARE = 0.3;

/**
 * Says where a curve will end, from its cost at one rung and how fast that was falling. It is a line on the warped
 * scale, fitted to the curves that did end. Where early costs have misled, the line goes flat and its error variance
 * grows.
 */
export class Forecast {
  readonly errorVariance: number;
  private readonly fit: Line & { carry: number };

  /** `share` is how far the rung lies, from 0 to 1. */
  constructor(
    ended: readonly Run[],
    private readonly rung: number,
    share: number,
    private readonly warp: (cost: number) => number,
  ) {
    const known = ended.filter(({ costs, cost }) => Number.isFinite(costs[rung]) && cost < Infinity);
    const finals = known.map(({ cost }) => warp(cost));
    const priorVariance = square(PRIOR.error * Math.log2(share));
    const fits = CARRIES.map((carry) => {
      const line = fitLine(
        known.map(({ costs }) => warp(carried(costs, rung, carry))),
        finals,
      );
      const surprise = square(Math.log2((carry + CARRIES[1]!) / (PRIOR.carry + CARRIES[1]!)) / 2);
      return { ...line, carry, misfit: line.misfit + priorVariance * surprise };
    });
    this.fit = fits.reduce((least, fit) => (fit.misfit < least.misfit ? fit : least));
    this.errorVariance =
      (this.fit.misfit + PRIOR.curves * priorVariance) / (Math.max(0, known.length - 1) + PRIOR.curves);
  }

  /** Whether costs at this rung say enough to stop trials by. */
  get isReliable(): boolean {
    return this.errorVariance <= MAX_ERROR_SHARE * square(this.fit.slope);
  }

  /** The warped final cost of a curve that has reached the rung. */
  of(costs: readonly number[]): number {
    const { carry, offset, slope } = this.fit;
    const cost = carried(costs, this.rung, carry);
    return cost === Infinity ? this.warp(cost) : offset + slope * this.warp(cost);
  }
}

function carried(costs: readonly number[], rung: number, carry: number): number {
  const gain = (costs[rung - 1] ?? -Infinity) - costs[rung]!;
  return costs[rung]! - (gain > 0 && gain < Infinity ? carry * gain : 0);
}

type Line = Record<"offset" | "slope" | "misfit", number>;

/** Least squares, with the slope drawn towards 1 and kept from 0 to 2. */
function fitLine(xs: readonly number[], ys: readonly number[]): Line {
  if (xs.length === 0) return { offset: 0, slope: 1, misfit: 0 };
  const [meanX, meanY] = [mean(xs), mean(ys)];
  const across = sum(xs.map((x, index) => (x - meanX) * (ys[index]! - meanY)));
  const slope = clamp((1 + across) / (1 + sum(xs.map((x) => square(x - meanX)))), 0, 2);
  const offset = meanY - slope * meanX;
  const errors = xs.map((x, index) => square(ys[index]! - offset - slope * x));
  return { offset, slope, misfit: sum(errors) + square(slope - 1) };
}
