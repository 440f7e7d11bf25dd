import { instancesNeeded } from "@sweeplab/stats";
import { counted } from "../wording/numbers.ts";
import { pairsAmong, seedFloor } from "./comparison.ts";

/** What a sweep's final comparison will have to work with. */
export interface PlannedComparison {
  contenders: number;
  instances: number;
  /** Null when every solver is deterministic. */
  seeds: number | null;
  anyDeterministic: boolean;
  /** The keys of the sweep file that set those two numbers. */
  keys: { instances: string; seeds: string };
}

/** What to say before running a sweep that is too small to show any difference. */
export function sizeWarnings({ contenders, instances, seeds, anyDeterministic, keys }: PlannedComparison): string[] {
  const family = pairsAmong(contenders);
  const needed = instancesNeeded(family);
  if (family === 0 || instances >= needed) return [];
  const among = `among ${contenders} configurations`;
  const tooFew = `${counted(instances, "instance")} cannot show a difference ${among} that carries over to other instances; \`${keys.instances}\` needs at least ${needed}`;
  const seedsNeeded = seedFloor(family, instances, anyDeterministic);
  if (seeds === null || seeds >= seedsNeeded) return [tooFew];
  const scope = instances === 1 ? "this instance" : "these instances";
  return [
    tooFew,
    `${counted(seeds, "seed")} cannot show one even on ${scope}; \`${keys.seeds}\` needs at least ${seedsNeeded}`,
  ];
}
