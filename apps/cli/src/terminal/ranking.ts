// In a file of its own, so that a run with --json does not load the reporter.
import { renderSummary } from "@sweeplab/reporter";
import type { Backend } from "../backends/backend.ts";
import { print } from "./tell.ts";

export async function printRanking(backend: Backend, sweep: string): Promise<void> {
  print(renderSummary(await backend.report(sweep, { figures: false, importance: false })));
}
