import { runWorker, type WorkOptions } from "@sweeplab/library/work";
import { exitAfter, interruption } from "../exit.ts";
import { continueWithoutOutput } from "../terminal/closed-output.ts";
import { tell } from "../terminal/tell.ts";

export default async function worker(flags: WorkOptions): Promise<void> {
  continueWithoutOutput();
  const signal = interruption();
  await runWorker({ ...flags, signal, log: tell });
  process.exitCode = exitAfter(signal);
}
