import { InputError, type Solver, suggest } from "@sweeplab/core";
import { solvers } from "@sweeplab/solvers";

export function builtInSolvers(): readonly Solver[] {
  return solvers;
}

/** A built-in solver by its name or alias, in any letter case. */
export function solverNamed(name: string): Solver {
  const namesOf = (solver: Solver): string[] => [solver.name, ...(solver.aliases ?? [])];
  const found = solvers.find((solver) => namesOf(solver).includes(name.toLowerCase()));
  if (found) return found;
  throw new InputError(`there is no built-in solver "${name}"; ${suggest(name, solvers.flatMap(namesOf))}`, ["solver"]);
}
