// What a solver module gets when it imports "sweeplab": the part of the public API that solvers are written with.
export { type Budget, type Objective, type Parameters, type Params, Random } from "@sweeplab/core";
export {
  type Answer,
  type Cursor,
  defaultOrder,
  defineSolver,
  type Evaluator,
  type Instance,
  type Schedule,
  type SchedulingSolver,
  type SolverContext,
} from "@sweeplab/scheduling";
export { type CustomAnswer, type CustomContext, defineCustomSolver } from "@sweeplab/user-solvers";
export { builtInSolvers, solverNamed } from "./built-in.ts";
