import { oneOrMore, type Random } from "@sweeplab/core";
import * as z from "zod";
import { amount, positive } from "../fields.ts";
import type { Edge, InstanceParts } from "../parts.ts";
import { commonFields, distinct, type Family, parentsField, pickParents, type Size } from "./generator.ts";

const MEAN_SECONDS = 100;

/** After the random graphs of Topcuoglu, Hariri and Wu (2002). */
export const layeredSchema = z.strictObject({
  generate: z.literal("layered").describe("Random task graphs, in which each layer waits for the one before"),
  ...commonFields,
  machines: commonFields.machines.default(8),
  shape: positive.default(1).describe("A layer has shape × √tasks tasks on average"),
  parents: parentsField.min(1).default(3),
  ccr: oneOrMore(amount).default(1).describe("Mean edge cost / mean run time; a list gives instances of each"),
  heterogeneity: z.number().min(0).max(2).default(0.5).describe("The range of a task's times, as a share of its mean"),
});
type Entry = z.infer<typeof layeredSchema>;

export function layered(entry: Entry): Family[] {
  return distinct(entry.ccr).map((ccr) => ({
    variant: `ccr${ccr}`,
    machines: entry.machines,
    edgesPerTask: entry.parents,
    parts: (size, random) => ({ work: matrix(entry, size, random), edges: edges(entry, ccr, size.tasks, random) }),
  }));
}

function matrix({ heterogeneity }: Entry, { tasks, machines }: Size, random: Random): InstanceParts["work"] {
  const times = new Float64Array(tasks * machines);
  for (let task = 0; task < tasks; task++) {
    const mean = random.between(0, 2 * MEAN_SECONDS);
    for (let cell = task * machines; cell < (task + 1) * machines; cell++) {
      times[cell] = mean * random.between(1 - heterogeneity / 2, 1 + heterogeneity / 2);
    }
  }
  return { times, machines };
}

function edges({ shape, parents }: Entry, ccr: number, tasks: number, random: Random): Edge[] {
  const widest = Math.max(1, Math.round(2 * shape * Math.sqrt(tasks)) - 1);
  const found: Edge[] = [];
  for (let above = 0, start = 0; start < tasks; ) {
    const end = Math.min(tasks, start + 1 + random.below(widest));
    for (let to = start; to < end; to++) {
      for (const from of pickParents(parents, above, start, random)) {
        found.push({ from, to, cost: random.between(0, 2 * ccr * MEAN_SECONDS) });
      }
    }
    [above, start] = [start, end];
  }
  return found;
}
