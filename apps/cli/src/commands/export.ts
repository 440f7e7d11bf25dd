import { InputError } from "@sweeplab/core";
import { counted } from "@sweeplab/reporter/numbers";
import { type Backend, type BackendFlags, backendFor } from "../backends/backend.ts";
import { writeOutput } from "../terminal/output.ts";
import { tell } from "../terminal/tell.ts";

interface Flags extends BackendFlags {
  format: "csv" | "json" | "sqlite" | "bundle";
  traces?: boolean;
  steps?: boolean;
  loads?: boolean;
  out?: string;
}

export default async function exportSweep(sweep: string, flags: Flags): Promise<void> {
  const backend = await backendFor(flags);
  const content = (["traces", "steps", "loads"] as const).find((name) => flags[name]) ?? "results";
  const { format } = flags;
  if (format === "csv" || format === "json")
    return writeOutput(flags.out, (out) => backend.exportRows(sweep, format, content, out));
  if (flags.loads) throw new InputError(`--loads writes CSV; leave out --format ${flags.format}`);
  if (flags.format === "bundle") return exportBundle(backend, sweep, flags.out);
  if (flags.out === undefined) throw new InputError("--format sqlite writes a file; name it with --out PATH");
  return backend.exportDatabase(sweep, flags.out);
}

async function exportBundle(backend: Backend, sweep: string, folder: string | undefined): Promise<void> {
  if (folder === undefined || folder === "-")
    throw new InputError("--format bundle writes a folder; name it with --out FOLDER");
  const bundle = await backend.exportBundle(sweep, folder);
  const { describeOmissions } = await import("@sweeplab/library/bundle");
  for (const line of describeOmissions(bundle)) tell(`not bundled: ${line}`);
  for (const need of bundle.needs) tell(`a reviewer needs ${need}`);
  for (const caveat of bundle.caveats) tell(`about its sweep file: ${caveat}`);
  tell(
    `wrote ${folder}, with ${counted(bundle.files.length, "file")} of solvers and instances; look through it before you publish it`,
  );
}
