// The keys of a sweep file that refer to what its instances are like: `budget.per` and `confirm.by`.
import {
  type Budget,
  type Confirmation,
  describeGroup,
  featureOfUnit,
  type GroupableInstance,
  groupInstances,
  InputError,
  type PlanInstance,
  quote,
  suggest,
} from "@sweeplab/core";
import type { DraftInstance } from "./instances.ts";

/** Refuses a budget per something that the instances do not count. */
export function checkBudgetUnits(budgets: readonly Budget[], instances: readonly DraftInstance[]): void {
  for (const unit of new Set(budgets.flatMap(({ per }) => per ?? []))) {
    const lacking = instances.find(({ features }) => !features?.[featureOfUnit(unit)]);
    if (!lacking) continue;
    const units = Object.keys(lacking.features ?? {}).map((feature) => feature.replace(/s$/, ""));
    const advice = units.length > 0 ? suggest(unit, units) : "this problem's instances have no size, so leave out per";
    throw new InputError(`received per: ${quote(unit)}; ${advice}`, ["budget"]);
  }
}

/** The instances as the plan lists them, each with the group in which it is confirmed. */
export function planInstances(
  drafted: readonly (PlanInstance & GroupableInstance)[],
  confirmation: Confirmation | null,
): { instances: PlanInstance[]; notes: string[] } {
  const instances = drafted.map(({ name, group, heldOut, hash }): PlanInstance => ({ name, group, heldOut, hash }));
  const notes: string[] = [];
  if (!confirmation?.by) return { instances, notes };
  if (confirmation.by.includes("group") && instances.every(({ group }) => group === null)) {
    throw new InputError("no instance has a group; add group: to the items of instances:");
  }
  for (const [index, { values, positions }] of groupInstances(drafted, confirmation.by).entries()) {
    for (const position of positions) instances[position]!.confirmGroup = index;
    if (positions.every((position) => instances[position]!.heldOut)) {
      notes.push(`${describeGroup(values)} has only held-out instances, so it gets the whole search's finalists`);
    }
  }
  return { instances, notes };
}
