import { availableParallelism } from "node:os";

export const DEFAULT_DATABASE = "sweeplab.db";

/** The CPUs allotted to this process, which under a scheduler or in a container may be fewer than the host has. */
export const defaultCores = (): number => availableParallelism();
