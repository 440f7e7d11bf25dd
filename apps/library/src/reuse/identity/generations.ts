import type { Draft } from "@sweeplab/coordinator";
import { Memo, type SolverRef } from "@sweeplab/core";
import { entriesWithSolver, type Store } from "@sweeplab/store";
import { continuedRunner } from "@sweeplab/user-solvers";
import type { ReadBlob } from "../evidence.ts";
import { continuedDespiteSweepFiles } from "../left-out/sweep-files.ts";

/**
 * Gives each solver the generation to run in: with `fresh` one that has no results, and otherwise the sweep's own.
 * A sweep that is new to a solver takes its latest.
 */
export function assignGenerations(store: Store, draft: Draft, fresh: boolean, read: ReadBlob): void {
  const { name: sweep, plan, definition } = draft;
  const memo = new Memo();
  function continued(solver: SolverRef, position: number): SolverRef {
    const sameKind = memo.get(["entries", solver.name], () => entriesWithSolver(store, solver.name));
    if (solver.name !== "irace")
      return continuedDespiteSweepFiles(store, solver, sameKind, { definition, position }, read);
    const ownFirst = [...sameKind.filter((one) => one.sweep === sweep), ...sameKind].map((one) => one.solver);
    return continuedRunner(solver, ownFirst, read);
  }
  function withGeneration(solver: SolverRef): SolverRef {
    const earlier = entriesWithSolver(store, solver.name, solver.version);
    const latest = earlier.reduce((most, one) => Math.max(most, one.solver.generation ?? 0), -1);
    const own = earlier.find((one) => one.sweep === sweep);
    const generation = fresh ? latest + 1 : own ? (own.solver.generation ?? 0) : latest;
    return generation > 0 ? { ...solver, generation } : solver;
  }
  for (const [position, entry] of plan.entries.entries()) {
    const { solver } = entry;
    entry.solver = memo.get(["solver", solver], () =>
      withGeneration(solver.code ? continued(solver, position) : solver),
    );
  }
}
