import { join } from "node:path";
import { type BackendFlags, backendFor } from "../backends/backend.ts";
import { describeFiles } from "../terminal/artifacts.ts";
import { print, tell } from "../terminal/tell.ts";

export default async function artifacts(sweep: string, flags: BackendFlags & { out: string }): Promise<void> {
  const { configurations, notes } = await (await backendFor(flags)).saveArtifacts(sweep, flags.out);
  for (const { folder, solver, params, files } of configurations) {
    print(`${join(flags.out, folder)}: ${describeFiles(files)} of ${solver} ${params}`);
  }
  for (const note of notes) tell(note);
}
