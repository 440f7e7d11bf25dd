import type { Random } from "@sweeplab/core";
import { RATES } from "../fields.ts";
import type { InstanceParts } from "../parts.ts";

/** The same tasks and machines, with the machines listed in a random order. Each keeps its own prices, site and load. */
export function shuffleMachines(parts: InstanceParts, machines: number, random: Random): InstanceParts {
  const order = random.shuffle(Array.from({ length: machines }, (_, machine) => machine));
  const reorder = <Item>(items: ArrayLike<Item>): Item[] => order.map((machine) => items[machine]!);
  const { work, site, load } = parts;
  const shuffled: InstanceParts = {
    ...parts,
    work:
      "mips" in work
        ? { length: work.length, mips: reorder(work.mips) }
        : { machines, times: reorderColumns(work.times, order) },
    site: site && reorder(site),
    load: load && reorder(load),
  };
  for (const key of RATES) shuffled[key] = parts[key] && reorder(parts[key]);
  return shuffled;
}

function reorderColumns(times: ArrayLike<number>, order: number[]): Float64Array {
  const reordered = new Float64Array(times.length);
  for (let row = 0; row < times.length; row += order.length) {
    for (let column = 0; column < order.length; column++) reordered[row + column] = times[row + order[column]!]!;
  }
  return reordered;
}
