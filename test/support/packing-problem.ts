import { z } from "zod";

/**
 * A small second problem: items of size 1 go into bins that hold `capacity`. A solver answers with how many it puts
 * into each. One of its metrics shares its name with one of scheduling's.
 */
export const packing = {
  name: "packing",
  version: 1,
  metrics: { bins: "minimize", fill: "maximize", cost: "minimize" },
  defaultObjective: "bins",
  entrySchema: z.strictObject({ items: z.int(), capacity: z.int() }),
  async *instances(entry) {
    yield { name: `${entry.items}-into-${entry.capacity}`, instance: entry };
  },
  encode: (instance) => Buffer.from(JSON.stringify(instance)),
  decode: (content) => JSON.parse(Buffer.from(content).toString()),
  give: (instance) => JSON.stringify(instance),
  features: (instance) => instance,
  boundedMetric: "bins",
  lowerBound: ({ items, capacity }) => Math.ceil(items / capacity),
  async runTrial(solver, setting) {
    const { items, capacity } = setting.instance;
    const bins = Math.ceil(items / Math.min(capacity, await solver.solve(setting)));
    const metrics = { bins, fill: items / (bins * capacity), cost: 7 * bins };
    return { value: metrics[Object.keys(setting.objective.weights)[0]], stopped: "finished", metrics };
  },
};
