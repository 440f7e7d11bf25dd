import type { Estimate } from "@sweeplab/library";
import { counted, duration, whole } from "@sweeplab/reporter/progress";
import prettyBytes from "pretty-bytes";
import { backendFor } from "../backends/backend.ts";
import { followRun, type RunFlags } from "../terminal/follow-run.ts";
import { print, tell } from "../terminal/tell.ts";

export default async function run(file: string, flags: RunFlags & { dryRun?: boolean }): Promise<void> {
  const backend = await backendFor(flags);
  if (!flags.dryRun) return followRun((options) => backend.run(file, options), flags);
  const estimate = await backend.estimate(file, { ...flags, log: tell });
  print(flags.json ? JSON.stringify(estimate) : describeEstimate(estimate));
}

function describeEstimate({
  sweep,
  planned,
  stored,
  cores,
  seconds,
  atLeast,
  bytes,
  sampled,
  failures,
  caveat,
}: Estimate): string {
  const counts = `${sweep}: ${whole(planned)} trials, ${whole(stored)} already stored, ${whole(planned - stored)} to run`;
  if (stored >= planned) return counts;
  return [
    counts,
    `time: ${atLeast ? "at least" : "about"} ${duration(seconds)} on ${counted(cores, "core")}, from ${whole(sampled)} sampled trials`,
    ...(caveat ? [caveat] : []),
    `disk: about ${prettyBytes(bytes)}`,
    ...failures,
  ].join("\n");
}
