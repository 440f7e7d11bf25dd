import { type Catalog, InputError, type Problem, ServiceError, type Solver, suggest, versionTag } from "@sweeplab/core";
import { scheduling } from "@sweeplab/scheduling";
import { solvers } from "@sweeplab/solvers";

const builtIn = (problem: Problem): readonly Solver[] => (problem === scheduling ? solvers : []);

/** A built-in solver by its name or alias, in any letter case. */
export function solverNamed(name: string, among: readonly Solver[] = solvers): Solver {
  const namesOf = (solver: Solver): string[] => [solver.name, ...(solver.aliases ?? [])];
  const found = among.find((solver) => namesOf(solver).includes(name.toLowerCase()));
  if (found) return found;
  throw new InputError(`there is no built-in solver "${name}"; ${suggest(name, among.flatMap(namesOf))}`, ["solver"]);
}

/** The one place that tells the coordinator and the workers which problems and solvers exist. */
export const catalog: Catalog = {
  problems: [scheduling],
  builtIn,

  async prepare(entry, { problem }) {
    const { name, version, parameters, deterministic, refuses } = solverNamed(entry.solver, builtIn(problem));
    const ref = { name, version: String(version) };
    return { name: entry.name ?? entry.solver, ref, parameters, deterministic, refuses, blobs: new Map() };
  },

  async load(ref, problem) {
    const solver = builtIn(problem).find((known) => versionTag(known) === versionTag(ref));
    if (!solver) throw new ServiceError(`it does not have the solver ${versionTag(ref)}`);
    return solver;
  },
};

export function problemNamed(name: string): Problem {
  return catalog.problems.find((problem) => problem.name === name)!;
}

export function builtInSolvers(): readonly Solver[] {
  return solvers;
}
