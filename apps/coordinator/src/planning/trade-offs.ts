import { type Objective, type PreparedSolver, type Problem, type WrittenEntry, weightParameters } from "@sweeplab/core";

interface Context {
  problem: Problem;
  objective: Objective;
  isGrid: boolean;
}

/** How many steps a grid takes from 0 to 1: for a single weight, and for each of several, which multiply. */
const GRID_STEPS = { single: 10, several: 4 };

/**
 * Gives a solver the weights of core's trade-off.ts. A built-in one that follows its objective sweeps those that its
 * entry leaves out, since it would otherwise only ever find one end of the front. A user's has those that it names.
 */
export function withTradeOffs(
  written: WrittenEntry,
  solver: PreparedSolver,
  { problem, objective, isGrid }: Context,
): { written: WrittenEntry; solver: PreparedSolver } {
  const isBuiltIn = !solver.ref.code;
  if (!objective.others || !problem.metrics || !solver.parameters || solver.ignoresObjective)
    return { written, solver };
  const params = written.params ?? {};
  const isNamed = (name: string): boolean => params !== "tune" && Object.hasOwn(params, name);
  const weights = Object.entries(weightParameters(objective)).filter(([name]) => isBuiltIn || isNamed(name));
  const added = weights.map(([name]) => name).filter((name) => !isNamed(name));
  const steps = objective.others.length === 1 ? GRID_STEPS.single : GRID_STEPS.several;
  const range = isGrid ? Array.from({ length: steps + 1 }, (_, step) => step / steps) : { min: 0, max: 1 };
  const notes = added.map(
    (name) => `${name} is swept from 0 to 1, to trade the objectives off; set it under params to choose its values`,
  );
  const swept = Object.fromEntries(added.map((name) => [name, range]));
  return {
    written: params === "tune" ? written : { ...written, params: { ...params, ...swept } },
    solver: {
      ...solver,
      parameters: { ...solver.parameters, ...Object.fromEntries(weights) },
      notes: [...(solver.notes ?? []), ...notes],
    },
  };
}
