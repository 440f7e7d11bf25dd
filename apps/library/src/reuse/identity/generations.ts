import type { Draft } from "@sweeplab/coordinator";
import type { SolverRef } from "@sweeplab/core";
import { entriesWithSolver, type Store } from "@sweeplab/store";
import { continuedRunner } from "@sweeplab/user-solvers";
import type { ReadBlob } from "../evidence.ts";
import { continuedDespiteSweepFiles } from "../strays/sweep-files.ts";

/**
 * Gives each solver the generation to run in: with `fresh` one that has no results, and otherwise the sweep's own.
 * A sweep that is new to a solver takes its latest.
 */
export function assignGenerations(store: Store, draft: Draft, fresh: boolean, read: ReadBlob): void {
  const { name: sweep, plan, definition } = draft;
  for (const [position, entry] of plan.entries.entries()) {
    const candidates = entry.solver.name === "irace" ? entriesWithSolver(store, "irace") : [];
    const inTurn = [...candidates.filter((one) => one.sweep === sweep), ...candidates];
    const solver: SolverRef = continuedRunner(
      continuedDespiteSweepFiles(store, entry, { definition, position }, read),
      inTurn.map((one) => one.solver),
      read,
    );
    const earlier = entriesWithSolver(store, solver.name, solver.version);
    const latest = earlier.reduce((most, one) => Math.max(most, one.solver.generation ?? 0), -1);
    const own = earlier.find((one) => one.sweep === sweep);
    const generation = fresh ? latest + 1 : own ? (own.solver.generation ?? 0) : latest;
    entry.solver = generation > 0 ? { ...solver, generation } : solver;
  }
}
