import { runWorker, type WorkOptions } from "@sweeplab/library";
import { EXIT, interruption } from "../exit.ts";
import { tell } from "../terminal/tell.ts";

export default async function worker(flags: WorkOptions): Promise<void> {
  const signal = interruption();
  await runWorker({ ...flags, signal, log: tell });
  // SIGTERM is how schedulers and service managers ask a worker to leave, and it has.
  process.exitCode = signal.reason === "SIGINT" ? EXIT.interrupted : EXIT.done;
}
