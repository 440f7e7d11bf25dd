import { confirmGroups, gridSeeds, gridSize, isOneTask, type Plan, searchInstanceCount } from "@sweeplab/core";
import { instancesNeeded } from "@sweeplab/stats";
import { counted } from "../wording/numbers.ts";
import { contenderCount } from "./contenders.ts";
import { pairsAmong, seedFloor } from "./family.ts";

/** The fewest instances on which a group's finalists are tested: its held-out ones, where it has any. */
function smallestSample(plan: Plan): { instances: number; heldOut: boolean } {
  const samples = confirmGroups(plan).map((positions) => {
    const heldOut = positions.filter((position) => plan.instances[position]!.heldOut).length;
    return { instances: heldOut || positions.length, heldOut: heldOut > 0 };
  });
  return samples.reduce((least, other) => (other.instances < least.instances ? other : least));
}

/** What to say before running a sweep whose final comparison is too small to show any difference. */
export function sizeWarnings(plan: Plan): string[] {
  const { confirm, entries, search, objective } = plan;
  // A front is described, and not tested.
  if (objective.others) return [];
  const pools = entries.map(({ space }) => gridSize(space));
  const contenders = confirm
    ? pools.reduce((total, size) => total + Math.min(size, confirm.finalists), 0)
    : contenderCount(pools, search.strategy !== "grid");
  const { instances, heldOut } = confirm
    ? smallestSample(plan)
    : { instances: searchInstanceCount(plan), heldOut: false };
  const family = pairsAmong(contenders);
  const needed = instancesNeeded(family);
  if (family === 0 || instances >= needed) return [];

  const warnings = isOneTask(plan)
    ? []
    : [
        `warning: ${counted(instances, heldOut ? "held-out instance" : "instance")}${confirm?.by ? " in a group" : ""} cannot show a difference in general among ` +
          `${contenders} configurations; at least ${needed} are needed`,
      ];
  const stochastic = entries.find(({ deterministic }) => !deterministic);
  const seeds = stochastic && (confirm?.seeds ?? gridSeeds(plan, stochastic));
  const seedsNeeded = seedFloor(
    family,
    instances,
    entries.some(({ deterministic }) => deterministic),
  );
  if (seeds !== undefined && seeds < seedsNeeded) {
    const what = isOneTask(plan)
      ? "a difference"
      : `one even on ${instances === 1 ? "this instance" : "these instances"}`;
    warnings.push(
      `warning: ${counted(seeds, confirm ? "confirmation seed" : "seed")} cannot show ${what}; at least ${seedsNeeded} are needed`,
    );
  }
  return warnings;
}
