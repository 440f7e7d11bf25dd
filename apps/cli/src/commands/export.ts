import { exportCsv, exportDatabase, InputError, type ReadOptions } from "@sweeplab/library";
import { writeOutput } from "../terminal/output.ts";

interface Flags extends ReadOptions {
  format: "csv" | "sqlite";
  traces?: boolean;
  loads?: boolean;
  out?: string;
}

export default async function exportSweep(sweep: string, flags: Flags): Promise<void> {
  const content = flags.traces ? "traces" : flags.loads ? "loads" : "results";
  if (flags.format === "csv") return writeOutput(flags.out, (out) => exportCsv(sweep, out, { ...flags, content }));
  if (flags.loads) throw new InputError("--loads writes CSV; leave out --format sqlite");
  if (flags.out === undefined) throw new InputError("--format sqlite writes a file; name it with --out PATH");
  return exportDatabase(sweep, flags.out, flags);
}
