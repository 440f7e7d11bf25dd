import { InputError } from "@sweeplab/library";
import { type BackendFlags, backendFor } from "../backends/backend.ts";
import { writeOutput } from "../terminal/output.ts";

interface Flags extends BackendFlags {
  format: "csv" | "sqlite";
  traces?: boolean;
  loads?: boolean;
  out?: string;
}

export default async function exportSweep(sweep: string, flags: Flags): Promise<void> {
  const backend = await backendFor(flags);
  const content = flags.traces ? "traces" : flags.loads ? "loads" : "results";
  if (flags.format === "csv") return writeOutput(flags.out, (out) => backend.exportCsv(sweep, content, out));
  if (flags.loads) throw new InputError("--loads writes CSV; leave out --format sqlite");
  if (flags.out === undefined) throw new InputError("--format sqlite writes a file; name it with --out PATH");
  return backend.exportDatabase(sweep, flags.out);
}
