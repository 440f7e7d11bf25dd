import type { Problem } from "@sweeplab/core";
import * as z from "zod";
import { lowerBound } from "./bounds/index.ts";
import { chartOf } from "./chart.ts";
import { decodeInstance, encodeInstance } from "./encoding.ts";
import { giveInstance, receiveAnswer } from "./exchange.ts";
import { readEntry } from "./formats/index.ts";
import { fileEntrySchema } from "./formats/reader.ts";
import { generateEntry, generatorEntrySchema } from "./generators/index.ts";
import { runTrial } from "./harness.ts";
import type { Instance, Schedule } from "./instance.ts";
import { metricDirections, refuseObjective } from "./scoring/metrics.ts";

const entrySchema = z.union([fileEntrySchema, generatorEntrySchema], {
  error: ({ input }) =>
    typeof input === "object" && input !== null && !("file" in input || "generate" in input)
      ? "give file: with a path, or generate: with a generator such as cloud"
      : undefined,
});

export const scheduling: Problem<Instance, z.infer<typeof entrySchema>> = {
  name: "scheduling",
  version: 2,
  metrics: metricDirections,
  defaultObjective: "makespan",
  entrySchema,
  async *instances(entry, { files, heldOut }) {
    yield* "file" in entry ? readEntry(entry, files) : generateEntry(entry, heldOut);
  },
  encode: encodeInstance,
  decode: decodeInstance,
  give: giveInstance,
  receive: receiveAnswer,
  features: ({ tasks, machines }) => ({ tasks, machines }),
  boundedMetric: "makespan",
  lowerBound,
  refuses: refuseObjective,
  runTrial,
  chart: (instance, solution) => chartOf(instance, solution as Schedule),
};
