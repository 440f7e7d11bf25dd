// The main program of the process that `inspectModule` starts. Most of its time is start-up, so it imports little.
import { readFileSync } from "node:fs";
import { API_GLOBAL, importSolver } from "./import.ts";

export type Report = { declared: unknown } | { error: string };

/** `loadApi` gives what a module gets when it imports "sweeplab". */
export async function reportDeclaration(loadApi: () => Promise<object>): Promise<void> {
  const bundle = process.argv[2]!;
  const api = readFileSync(bundle).includes(API_GLOBAL) ? await loadApi() : {};
  const report: Report = await importSolver(bundle, api).then(
    ({ parameters, deterministic }) => ({ declared: { parameters, deterministic } }),
    async (error: unknown) => ({ error: (await import("@sweeplab/processes")).stackOf(error) }),
  );
  process.send?.({ report }, () => process.exit());
}
