import gammaln from "@stdlib/math-base-special-gammaln";
import betaQuantile from "@stdlib/stats-base-dists-beta-quantile";
import binomialCdf from "@stdlib/stats-base-dists-binomial-cdf";
import normalQuantile from "@stdlib/stats-base-dists-normal-quantile";
import { type Interval, square } from "./descriptive.ts";

export interface Proportion {
  successes: number;
  total: number;
}

/** The two-sided p of the exact sign test. Ties are left out by the caller. */
export function signTest(wins: number, losses: number): number {
  return wins === losses ? 1 : Math.min(1, 2 * binomialCdf(Math.min(wins, losses), wins + losses, 0.5));
}

export function clopperPearson({ successes, total }: Proportion, level = 0.95): Interval {
  const tail = (1 - level) / 2;
  return {
    low: successes === 0 ? 0 : betaQuantile(tail, successes, total - successes + 1),
    high: successes === total ? 1 : betaQuantile(1 - tail, successes + 1, total - successes),
  };
}

export const logChoose = (n: number, k: number): number => gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1);

/** The two-sided p of Fisher's exact test: the chance of every table no likelier than the one observed. */
export function fisherExact(a: Proportion, b: Proportion): number {
  const successes = a.successes + b.successes;
  const chanceOf = (k: number): number =>
    Math.exp(logChoose(a.total, k) + logChoose(b.total, successes - k) - logChoose(a.total + b.total, successes));
  // The slack keeps equally likely tables together despite rounding.
  const limit = chanceOf(a.successes) * (1 + 1e-7);
  let p = 0;
  for (let k = Math.max(0, successes - b.total); k <= Math.min(a.total, successes); k++) {
    const chance = chanceOf(k);
    if (chance <= limit) p += chance;
  }
  return Math.min(1, p);
}

/** The interval for rate a − rate b built from Wilson's intervals (Newcombe 1998, method 10). */
export function newcombe(a: Proportion, b: Proportion, level = 0.95): Interval {
  const [rateA, rateB] = [a.successes / a.total, b.successes / b.total];
  const [rangeA, rangeB] = [wilson(a, level), wilson(b, level)];
  return {
    low: rateA - rateB - Math.hypot(rateA - rangeA.low, rangeB.high - rateB),
    high: rateA - rateB + Math.hypot(rangeA.high - rateA, rateB - rangeB.low),
  };
}

function wilson({ successes, total }: Proportion, level: number): Interval {
  const z = normalQuantile((1 + level) / 2, 0, 1);
  const centre = (successes + square(z) / 2) / (total + square(z));
  const reach = (z * Math.sqrt((successes * (total - successes)) / total + square(z) / 4)) / (total + square(z));
  return { low: centre - reach, high: centre + reach };
}
