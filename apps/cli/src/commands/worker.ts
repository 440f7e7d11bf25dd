import { runWorker, type WorkOptions } from "@sweeplab/library/work";
import { exitAfter, interruption } from "../exit.ts";
import { outliveOutput } from "../terminal/closed-output.ts";
import { tell } from "../terminal/tell.ts";

export default async function worker(flags: WorkOptions): Promise<void> {
  outliveOutput();
  const signal = interruption();
  await runWorker({ ...flags, signal, log: tell });
  process.exitCode = exitAfter(signal);
}
