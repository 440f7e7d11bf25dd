import { readFileSync } from "node:fs";
import { buildInstance, type Instance } from "@sweeplab/scheduling";
import { dataPath } from "./reference-data.ts";

interface Example {
  tasks: { cost: number[] }[];
  edges: { from: string; to: string; cost: number }[];
  expected: Record<"heft" | "cpop", { schedule: { task: string; processor: string; start: number }[] }>;
}

/** The ten-task example of Topcuoglu, Hariri and Wu (2002), from the reference data. */
export const topcuogluExample = (): Example =>
  JSON.parse(readFileSync(dataPath("workflows", "topcuoglu-2002-example.json"), "utf8"));

/** Of a task or processor, such as "n1". */
export const indexOf = (id: string): number => Number(id.slice(1)) - 1;

export function topcuogluInstance(): Instance {
  const { tasks, edges } = topcuogluExample();
  return buildInstance({
    work: { times: tasks.flatMap(({ cost }) => cost), machines: 3 },
    edges: edges.map(({ from, to, cost }) => ({ from: indexOf(from), to: indexOf(to), cost })),
  });
}
