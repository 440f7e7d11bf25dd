import { type Instance, scheduling } from "@sweeplab/scheduling";
import type { Replayable, Revision } from "@sweeplab/store";
import { solutionFor } from "../replay.ts";
import { loadsOf, type MachineLoad } from "./describe.ts";

/** All that it takes to find some trials' loads, without the database. */
export interface LoadsChunk {
  revision: Revision;
  trials: Replayable[];
  /** By hash. */
  instances: Map<string, Uint8Array>;
}

export async function loadsOfChunk({ revision, trials, instances }: LoadsChunk): Promise<MachineLoad[][]> {
  const loads: MachineLoad[][] = [];
  let last: { hash: string; instance: Instance } | undefined;
  for (const trial of trials) {
    const hash = trial.instanceHash;
    if (last?.hash !== hash) last = { hash, instance: scheduling.decode(instances.get(hash)!) };
    const { solution } = await solutionFor(trial, revision, last.instance);
    loads.push(loadsOf(scheduling.chart!(last.instance, solution)));
  }
  return loads;
}
