import { instancesNeeded, seedsNeeded } from "@sweeplab/stats";
import type { Contender } from "./contenders.ts";

/** The size of the family of tests. */
export const pairsAmong = (contenders: number): number => (contenders * (contenders - 1)) / 2;

/** A pair shares its place in the family with all the pairs that might have been picked instead. */
export function weightOf({ pool: a }: Contender, { pool: b }: Contender): number {
  if (a && a === b) return pairsAmong(a.picked) / pairsAmong(a.size);
  return (a ? a.picked / a.size : 1) * (b ? b.picked / b.size : 1);
}

/** In a larger family, only the leader's pairs are listed and get bootstrap intervals. */
export const MAX_DETAILED_FAMILY = 66;

/** Against a deterministic solver the sign test counts runs, and needs more of them than a rank-sum test. */
export function seedFloor(family: number, instances: number, anyDeterministic: boolean): number {
  const forSigns = anyDeterministic ? Math.ceil(instancesNeeded(family) / instances) : 0;
  return Math.max(forSigns, seedsNeeded(family, instances));
}
