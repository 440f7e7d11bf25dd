import type { CompareOptions } from "@sweeplab/library";
import { compareResults } from "@sweeplab/library/report";
import { type OutputFlags, writeReport } from "../terminal/write-report.ts";

export default function compare(file: string, flags: Omit<CompareOptions, "figures"> & OutputFlags): Promise<void> {
  return writeReport((figures) => compareResults(file, { ...flags, figures }), flags);
}
