import type { Random } from "@sweeplab/core";

/** Beyond this many temperatures, the chance of acceptance is below the smallest step of a random draw. */
const HOPELESS = 23;

/** Geometric cooling: the value that falls from `start` to `end` by equal factors as `progress` goes from 0 to 1. */
export const cooled = (start: number, end: number, progress: number): number =>
  start * Math.exp(progress * Math.log(end / start));

/** Metropolis' rule: takes any change that is no worse, and one that costs `rise` more with chance e^(−rise / T). */
export function accepts(random: Random, rise: number, temperature: number): boolean {
  if (rise <= 0) return true;
  return rise < HOPELESS * temperature && random.float() < Math.exp(-rise / temperature);
}
