import { join } from "node:path";
import type { Artifact } from "@sweeplab/library";
import { type BackendFlags, backendFor } from "../backends/backend.ts";
import { describeFiles } from "../terminal/artifacts.ts";
import { print, tell } from "../terminal/tell.ts";

/** The best of several seeds scores above the configuration's mean, which is what reports give. */
function describeSeeds(files: Artifact[]): string {
  const seeds = new Set(files.flatMap(({ instance, seed }) => (instance === files[0]!.instance ? seed : []))).size;
  return seeds > 1 ? `, the best of ${seeds} seeds` : "";
}

export default async function artifacts(sweep: string, flags: BackendFlags & { out: string }): Promise<void> {
  const { configurations, notes } = await (await backendFor(flags)).saveArtifacts(sweep, flags.out);
  for (const { folder, solver, params, files } of configurations) {
    print(`${join(flags.out, folder)}: ${describeFiles(files)} of ${solver} ${params}`);
    const [best] = files;
    if (best)
      print(
        `  ${best.path} is from trial ${best.trial}, with seed ${best.seed} and the value ${best.value}${describeSeeds(files)}`,
      );
  }
  for (const note of notes) tell(note);
}
