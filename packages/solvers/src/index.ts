import type { SchedulingSolver } from "@sweeplab/scheduling";
import { random } from "./random.ts";

/** Every built-in solver, in the order in which they are listed. */
export const solvers: readonly SchedulingSolver[] = [
  // Metaheuristics
  random,
];
