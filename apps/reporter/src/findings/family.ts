import { instancesNeeded, seedsNeeded } from "@sweeplab/stats";

/** The size of the family of tests. */
export const pairsAmong = (contenders: number): number => (contenders * (contenders - 1)) / 2;

/** In a larger family, only the leader's pairs are listed and get bootstrap intervals. */
export const MAX_DETAILED_FAMILY = 66;

/** Against a deterministic solver the sign test counts runs, and needs more of them than a rank-sum test. */
export function seedFloor(family: number, instances: number, anyDeterministic: boolean): number {
  const forSigns = anyDeterministic ? Math.ceil(instancesNeeded(family) / instances) : 0;
  return Math.max(forSigns, seedsNeeded(family, instances));
}
