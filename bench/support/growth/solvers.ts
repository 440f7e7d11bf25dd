import { type Params, resolveObjective } from "@sweeplab/core";
import {
  type Instance,
  lowerBound,
  metricDirections,
  refuseObjective,
  ScheduleError,
  type SchedulingSolver,
} from "@sweeplab/scheduling";
import { solvers } from "@sweeplab/solvers";
import { trial } from "../../../packages/solvers/src/testing/trial.ts";
import type { Figure } from "../../figure.ts";
import { Footprints, type Job } from "./footprint.ts";
import { KINDS } from "./instances.ts";

const RULE_SIZE = 1000;
const SEARCH_SIZE = 200;
const EVALUATIONS = 100;

const OBJECTIVES = [...Object.keys(metricDirections), { weights: { makespan: 1, mean_completion: 1, cost: 0.2 } }];
type Written = (typeof OBJECTIVES)[number];

/** Every solver on every kind of instance and objective, as the instance grows tenfold under one budget. */
export async function solverGrowth(): Promise<Figure[]> {
  const rules = new Footprints(`rules and policies from ${RULE_SIZE} tasks`, "minor");
  const searches = new Footprints(`${EVALUATIONS} evaluations from ${SEARCH_SIZE} tasks`, "minor");
  const bounds = new Footprints(`lower bounds from ${RULE_SIZE} tasks`);
  for (const [kind, make] of Object.entries(KINDS)) {
    const forRules = [make(RULE_SIZE), make(10 * RULE_SIZE)] as const;
    const forSearches = [make(SEARCH_SIZE), make(10 * SEARCH_SIZE)] as const;
    await bounds.add(
      kind,
      () => lowerBound(forRules[0]),
      () => lowerBound(forRules[1]),
    );
    for (const solver of solvers) {
      const isRule = buildsOneSchedule(solver);
      const [usual, large] = isRule ? forRules : forSearches;
      for (const objective of isRule ? ["makespan"] : OBJECTIVES) {
        if (isRefused(solver, usual, objective) || isRefused(solver, large, objective)) continue;
        const name = `${solver.name}, ${kind}, ${typeof objective === "string" ? objective : "weighted"}`;
        await (isRule ? rules : searches).add(name, job(solver, usual, objective), job(solver, large, objective));
      }
    }
  }
  return [...rules.figures(), ...searches.figures(), ...bounds.figures()];
}

/** A rule or a policy never looks at the objective, and its one schedule is scored by every metric. */
const buildsOneSchedule = ({ deterministic, name }: SchedulingSolver): boolean => deterministic || name === "bp";

function isRefused(solver: SchedulingSolver, instance: Instance, written: Written): boolean {
  const objective = resolveObjective(written, metricDirections);
  return Boolean(refuseObjective(instance, objective) ?? solver.refuses?.(instance, objective));
}

function job(solver: SchedulingSolver, instance: Instance, objective: Written): Job {
  const params: Params = solver.name === "random" ? { samples: EVALUATIONS } : {};
  return () =>
    trial(solver, instance, { params, objective, budget: { evaluations: EVALUATIONS } }).catch((error: unknown) => {
      // A schedule that leaves a machine idle has no load_ratio, and has cost its time all the same.
      if (!(error instanceof ScheduleError && objective === "load_ratio")) throw error;
    });
}
