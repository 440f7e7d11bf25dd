import { pathToFileURL } from "node:url";
import type { Solver } from "@sweeplab/core";

const API_KEY = "sweeplab";

/** The expression through which a bundle reaches the "sweeplab" of the host that runs it. */
export const API_GLOBAL = `globalThis[Symbol.for("${API_KEY}")]`;

/** What a module's default export may say. */
export type ModuleSolver = Pick<Solver, "solve"> & Partial<Pick<Solver, "parameters" | "deterministic" | "refuses">>;

/** Runs a user's bundle, with `api` as its "sweeplab". */
export async function importSolver(bundle: string, api: object): Promise<ModuleSolver> {
  Object.assign(globalThis, { [Symbol.for(API_KEY)]: api });
  process.setSourceMapsEnabled(true);
  const exports = await import(pathToFileURL(bundle).href);
  // Compiled CommonJS has its default export one level down.
  const solver = exports.default?.default ?? exports.default;
  if (typeof solver === "function") return { solve: solver };
  if (typeof solver?.solve === "function") return solver;
  const names = Object.keys(exports).filter((name) => name !== "default");
  throw new Error(
    `its default export is no solver${names.length > 0 ? ` (it exports ${names.join(", ")} by name)` : ""}; ` +
      "write export default ({ params, instance, seed }) => ..., or export default defineSolver({ ... })",
  );
}
