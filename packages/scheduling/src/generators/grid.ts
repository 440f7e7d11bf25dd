import type { Random } from "@sweeplab/core";
import * as z from "zod";
import { amount, draw, type Range, rangeOf } from "../fields.ts";
import type { Edge } from "../parts.ts";
import { commonFields, type Family, parentsField, pickParents } from "./generator.ts";

/** The model of the IGA paper. It states no ranges, so the defaults are ours. */
export const gridSchema = z.strictObject({
  generate: z.literal("grid").describe("A uniform matrix of run times, where tasks may wait for earlier ones"),
  ...commonFields,
  machines: commonFields.machines.default(8),
  times: rangeOf(amount).default({ min: 1, max: 5 }).describe("Seconds that a task takes on a machine"),
  parents: parentsField.default(0.5),
  cost: rangeOf(amount).default({ min: 0, max: 0.5 }).describe("Seconds that an edge costs between machines"),
});

export function grid(entry: z.infer<typeof gridSchema>): Family {
  return {
    machines: entry.machines,
    parts: ({ tasks, machines }, random) => ({
      work: { times: draw(entry.times, tasks * machines, random), machines },
      edges: edgesToEarlier(tasks, entry.parents, entry.cost, random),
    }),
    edgesPerTask: entry.parents,
  };
}

function edgesToEarlier(tasks: number, parents: number, cost: Range, random: Random): Edge[] {
  return Array.from({ length: tasks }, (_, to) =>
    pickParents(parents, 0, to, random).map((from) => ({ from, to, cost: random.between(cost.min, cost.max) })),
  ).flat();
}
