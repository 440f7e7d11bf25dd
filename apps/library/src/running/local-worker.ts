import { fileURLToPath } from "node:url";
import { versionsOf } from "@sweeplab/core";
import type { Broker } from "@sweeplab/queue";
import { Worker, type WorkerOptions } from "@sweeplab/worker";
import { catalog } from "../catalog.ts";

/** The build puts every entry point in one folder. */
export const SOLVER_SCRIPT = fileURLToPath(new URL("./solver-process.js", import.meta.url));

export const megabytesToBytes = (megabytes: number | undefined): number | undefined => megabytes && megabytes * 1e6;

/** A worker in this process, with this build's problems and solvers. */
export function createWorker(broker: Broker, options: Omit<WorkerOptions, "queue" | "script" | "versions">): Worker {
  return new Worker({ ...options, queue: broker.openWork(), script: SOLVER_SCRIPT, versions: versionsOf(catalog) });
}
