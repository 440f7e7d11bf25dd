import type { RunOptions, RunSummary } from "@sweeplab/library";
import { counted, duration, whole } from "@sweeplab/reporter/progress";
import { type Backend, type BackendFlags, backendFor } from "../backends/backend.ts";
import { EXIT, interruption } from "../exit.ts";
import { describeKept } from "./artifacts.ts";
import { continueWithoutOutput } from "./closed-output.ts";
import { ProgressDisplay } from "./progress.ts";
import { AFTER_SHARD, withShard } from "./shards.ts";
import { describeFailures } from "./status.ts";
import { print, tell } from "./tell.ts";

export interface RunFlags extends RunOptions, BackendFlags {
  json?: boolean;
}

/** Shows a run's progress, then its outcome, and sets the exit status. */
export async function followRun(
  start: (backend: Backend, options: RunOptions) => Promise<RunSummary>,
  flags: RunFlags,
): Promise<void> {
  continueWithoutOutput();
  const backend = await backendFor(flags);
  const display = new ProgressDisplay();
  const options = { ...flags, signal: interruption(), onProgress: display.update, log: display.log };
  const summary = await start(backend, options).finally(() => display.close());
  const { sweep, shard, state, planned, reused, ran, failed, pruned, postponed, seconds, givenUp } = summary;
  const revision = `${sweep}@${summary.revision}`;
  const missing = planned - reused - ran - postponed;

  const counts = [
    `ran ${whole(ran)}`,
    `reused ${whole(reused)}`,
    failed > 0 && `${whole(failed)} failed`,
    pruned > 0 && `${whole(pruned)} pruned`,
    postponed > 0 && `${whole(postponed)} left for a later run`,
    missing > 0 && `${whole(missing)} missing`,
  ];
  tell(
    `${withShard(sweep, shard)}: ${counted(planned, "trial")} (${counts.filter(Boolean).join(", ")}) in ${duration(seconds)}`,
  );
  if (flags.json)
    print(JSON.stringify({ sweep, shard, planned, reused, ran, failed, ...(pruned > 0 && { pruned }), seconds }));
  if (state !== "finished") {
    tell(backend.leftOff(state));
    process.exitCode = EXIT.interrupted;
    return;
  }
  for (const line of givenUp) tell(line);
  if (failed > 0) {
    const [status] = await backend.status(revision);
    tell(`${describeFailures(status!.failures)}\nrun again with --retry-failed to retry them, or use sweeplab retry`);
  }
  process.exitCode = failed > 0 || missing > 0 ? EXIT.trialsFailed : EXIT.done;
  if (shard) return tell(postponed > 0 ? "the same command runs the rest of this shard" : AFTER_SHARD);
  if (!flags.json) await (await import("./ranking.ts")).printRanking(backend, revision);
  for (const line of describeKept(sweep, await backend.listArtifacts(revision), flags)) tell(line);
}
