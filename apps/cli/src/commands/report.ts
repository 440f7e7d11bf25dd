import { type ReadOptions, type ReportOptions, reportSweep } from "@sweeplab/library";
import { type OutputFlags, writeReport } from "../terminal/write-report.ts";

export default function report(
  sweep: string,
  flags: ReadOptions & Omit<ReportOptions, "figures"> & OutputFlags,
): Promise<void> {
  return writeReport((figures) => reportSweep(sweep, { ...flags, figures }), flags);
}
