import type { Workload } from "../meter.ts";
import * as grids from "./grids.ts";
import * as many from "./many.ts";
import * as ownSolvers from "./own-solvers.ts";
import * as searches from "./searches.ts";
import * as tables from "./tables.ts";
import * as training from "./training.ts";

/** Each is named for what grows in it, and needs no other. */
export const WORKLOADS: Record<string, Workload> = {
  ...grids,
  ...tables,
  ...searches,
  ...training,
  ...ownSolvers,
  ...many,
};
