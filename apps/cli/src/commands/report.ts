import type { ReportOptions } from "@sweeplab/library";
import { type BackendFlags, backendFor } from "../backends/backend.ts";
import { type OutputFlags, writeReport } from "../terminal/write-report.ts";

export default async function report(
  sweep: string,
  flags: BackendFlags & Omit<ReportOptions, "figures"> & OutputFlags,
): Promise<void> {
  const backend = await backendFor(flags);
  return writeReport((figures) => backend.report(sweep, { ...flags, figures }), flags);
}
