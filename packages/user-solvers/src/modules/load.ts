import { isMarked, type LoadedSolver, plainParams, plainValue, type TrialSetting } from "@sweeplab/core";
import { handOver } from "../instance-files.ts";
import { type Loading, loadedSolver } from "../loading.ts";
import { importSolver } from "./import.ts";
import { StepContext } from "./steps.ts";

export interface ModuleStart {
  bundle: string;
  deterministic?: boolean;
}

/** `api` is what the module gets when it imports "sweeplab". */
export async function loadModule(start: ModuleStart, loading: Loading, api: object): Promise<LoadedSolver> {
  const { problem, workingFolder, scratch } = loading;
  process.chdir(workingFolder.path);
  const solver = await importSolver(workingFolder.pathOf(start.bundle), api);
  // Where the problem scores the solution, the module gets a copy, so that it cannot change what it is scored on.
  const instanceOf = (instance: unknown): unknown =>
    problem.metrics ? structuredClone(instance) : plainValue(handOver(problem, instance, scratch));

  return loadedSolver({
    isInProcess: true,
    deterministic: start.deterministic ?? solver.deterministic ?? false,
    solve(context: TrialSetting<unknown>) {
      if (workingFolder.restore() || process.cwd() !== workingFolder.path) process.chdir(workingFolder.path);
      // A batch's trials share these, and a module might change them.
      const budget = { ...context.budget };
      const objective = { ...context.objective, weights: { ...context.objective.weights } };
      if (objective.others) objective.others = structuredClone(objective.others);
      const refusal = solver.refuses?.(context.instance, objective);
      if (refusal) throw new Error(`the solver refuses this instance: ${refusal}`);
      const params = Object.values(context.params).some(isMarked) ? plainParams(context.params) : context.params;
      const own = { params, budget, objective, instance: instanceOf(context.instance), running: undefined };
      return solver.solve(Object.assign(context.running ? new StepContext(context.running) : {}, context, own));
    },
    call({ params, instance, seed }) {
      const given = { params: plainParams(params), instance: problem.metrics ? undefined : instanceOf(instance), seed };
      return `${start.bundle.replace(/\.bundle\.mjs$/, "")}(${JSON.stringify(given)})`;
    },
    close: () => workingFolder.close(),
  });
}
