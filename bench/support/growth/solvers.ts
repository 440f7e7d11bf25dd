import { resolveObjective } from "@sweeplab/core";
import { generateInstances, type Instance, lowerBound, metricDirections } from "@sweeplab/scheduling";
import { solvers } from "@sweeplab/solvers";
import { trial } from "../../../packages/solvers/src/testing/trial.ts";
import type { Figure } from "../../figure.ts";
import { cpuSeconds } from "../stopwatch.ts";
import { type Growth, growthOf, worstOf } from "./growth.ts";

const RULE_TASKS = 1000;
const SEARCH_TASKS = 200;
const EVALUATIONS = 300;
const FLOOR_SECONDS = 0.004;

const COMMON = { machines: 12, price: { min: 1, max: 3 }, busyPower: 200, idlePower: 70 };

const KINDS = {
  speeds: { generate: "cloud", mips: { min: 500, max: 5000 } },
  matrix: { generate: "braun", class: "u_i_hihi" },
  "consistent matrix": { generate: "braun", class: "u_c_hihi" },
  "sparse graph": { generate: "grid" },
  "layered graph": { generate: "layered" },
  arrivals: { generate: "online" },
} as const;

/** Every solver on every kind of instance and objective, as the tasks grow tenfold under one budget. */
export async function solverGrowth(): Promise<Figure[]> {
  const cases: Record<"rules" | "searches" | "bounds", Growth[]> = { rules: [], searches: [], bounds: [] };
  for (const [kind, entry] of Object.entries(KINDS)) {
    const sizes = [RULE_TASKS, SEARCH_TASKS].flatMap((tasks) => [tasks, 10 * tasks]);
    const instances = new Map<number, Instance>(
      generateInstances({ ...entry, ...COMMON, tasks: sizes }).map(({ instance }) => [instance.tasks, instance]),
    );
    cases.bounds.push(await growthOf(kind, RULE_TASKS, (tasks) => cpuSeconds(() => lowerBound(instances.get(tasks)!))));
    for (const solver of solvers) {
      const sample = instances.get(SEARCH_TASKS)!;
      if (solver.refuses?.(sample, resolveObjective("makespan", metricDirections))) continue;
      // A rule or a policy scores one schedule, which is the same for every objective.
      const isRule = (await trial(solver, sample, { budget: { evaluations: 2 } })).evaluations === 1;
      for (const objective of isRule ? ["makespan"] : Object.keys(metricDirections)) {
        const options = { objective, budget: { evaluations: EVALUATIONS } };
        cases[isRule ? "rules" : "searches"].push(
          await growthOf(`${solver.name}, ${kind}, ${objective}`, isRule ? RULE_TASKS : SEARCH_TASKS, (tasks) =>
            cpuSeconds(() => trial(solver, instances.get(tasks)!, options)),
          ),
        );
      }
    }
  }
  return [
    ...worstOf(`rules and policies from ${RULE_TASKS} tasks`, cases.rules, "s", FLOOR_SECONDS),
    ...worstOf(`${EVALUATIONS} evaluations from ${SEARCH_TASKS} tasks`, cases.searches, "s", FLOOR_SECONDS),
    ...worstOf(`lower bounds from ${RULE_TASKS} tasks`, cases.bounds, "s", FLOOR_SECONDS),
  ];
}
