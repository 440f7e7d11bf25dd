import { runInvitedWorker, runWorker, type WorkOptions } from "@sweeplab/library/work";
import { exitAfter, interruption } from "../exit.ts";
import { outliveOutput } from "../terminal/closed-output.ts";
import { tell } from "../terminal/tell.ts";

export default async function worker(flags: WorkOptions & { invitation?: string; label?: string }): Promise<void> {
  outliveOutput();
  const signal = interruption();
  const options = { ...flags, signal, log: tell };
  await (flags.invitation === undefined ? runWorker(options) : runInvitedWorker(flags.invitation, options));
  process.exitCode = exitAfter(signal);
}
