import { InputError } from "@sweeplab/core";
import type { Estimate } from "@sweeplab/library";
import { counted, duration, whole } from "@sweeplab/reporter/progress";
import prettyBytes from "pretty-bytes";
import { backendFor } from "../backends/backend.ts";
import { followRun, type RunFlags } from "../terminal/follow-run.ts";
import { withShard } from "../terminal/shards.ts";
import { print, tell } from "../terminal/tell.ts";

export default async function run(file: string, flags: RunFlags & { dryRun?: boolean }): Promise<void> {
  if (flags.shard !== undefined && flags.server !== undefined) {
    throw new InputError("a service shares the work among its workers itself; leave out either --shard or --server");
  }
  if (!flags.dryRun) return followRun((backend, options) => backend.run(file, options), flags);
  const backend = await backendFor(flags);
  const estimate = await backend.estimate(file, { ...flags, log: tell });
  print(flags.json ? JSON.stringify(estimate) : describeEstimate(estimate));
}

function describeEstimate({
  sweep,
  shard,
  planned,
  mayPlanMore,
  stored,
  cores,
  seconds,
  atLeast,
  bytes,
  sampled,
  failures,
  caveat,
}: Estimate): string {
  const least = mayPlanMore ? "at least " : "";
  const counts = `${withShard(sweep, shard)}: ${least}${whole(planned)} trials, ${whole(stored)} already stored, ${least}${whole(planned - stored)} to run`;
  if (stored >= planned) return caveat ? `${counts}\n${caveat}` : counts;
  return [
    counts,
    `time: ${atLeast ? "at least" : "about"} ${duration(seconds)} on ${counted(cores, "core")}, from ${whole(sampled)} sampled trials`,
    ...(caveat ? [caveat] : []),
    `disk: ${mayPlanMore ? "at least" : "about"} ${prettyBytes(bytes)}`,
    ...failures,
  ].join("\n");
}
