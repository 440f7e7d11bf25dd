// Where the other tools are on this host.
import { fileURLToPath } from "node:url";

export const PYTHON = process.env.SWEEPLAB_OPTUNA_PYTHON ?? "python3";
export const HIGHS_PYTHON = process.env.SWEEPLAB_HIGHS_PYTHON ?? "python3";
export const RSCRIPT = process.env.SWEEPLAB_RSCRIPT ?? "Rscript";

/** Keeps a peer's numerical libraries to one core per process. */
export const ONE_THREAD = { OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", MKL_NUM_THREADS: "1" };

export const driverPath = (name: string): string => fileURLToPath(new URL(`../peers/${name}`, import.meta.url));
