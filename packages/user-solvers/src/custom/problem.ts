import type { GivenInstance, Problem, Solver } from "@sweeplab/core";
import { decode, type Entry, encode, entrySchema, instancesOf } from "./instance.ts";
import { scoreAnswer } from "./score.ts";

/** Any problem at all: its solvers report their own score. */
export const custom: Problem<GivenInstance, Entry> = {
  name: "custom",
  version: 1,
  defaultObjective: "value",
  entrySchema,
  defaultEntries: ["default"],
  instances: instancesOf,
  encode,
  decode,
  give: (instance) => instance,
  keepsFiles: true,
  async runTrial(solver: Solver<GivenInstance>, setting) {
    return scoreAnswer((await solver.solve(setting)) ?? setting.running?.lastMetrics, setting.objective);
  },
};
