// The main program of the process that `inspectModule` starts. Most of its time is start-up, so it imports little.
import { importSolver } from "./import.ts";

export type Report = { declared: unknown } | { error: string };

/** `loadApi` gives what a module gets when it imports "sweeplab". */
export async function reportDeclaration(loadApi: () => Promise<object>): Promise<void> {
  const [bundle, usesApi] = process.argv.slice(2) as [string, string];
  const api = usesApi === "true" ? await loadApi() : {};
  const report: Report = await importSolver(bundle, api).then(
    ({ parameters, deterministic }) => ({ declared: { parameters, deterministic } }),
    async (error: unknown) => ({ error: (await import("@sweeplab/processes")).stackOf(error) }),
  );
  process.send?.({ report }, () => process.exit());
}
