import type { LoadedSolver, Problem } from "@sweeplab/core";
import type { WorkingFolder } from "./working-folder.ts";

/** What loading any kind of user's solver starts from. */
export interface Loading {
  problem: Problem;
  workingFolder: WorkingFolder;
  scratch: string;
}

/** Fills in the descriptive part of a solver, which only planning and listings read. */
export function loadedSolver(
  working: Pick<LoadedSolver, "warmUp" | "solve" | "call" | "close" | "deterministic" | "isInProcess">,
): LoadedSolver {
  return { name: "the solver", version: 1, description: "", parameters: {}, ...working };
}
