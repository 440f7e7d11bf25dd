import { Worker as Thread } from "node:worker_threads";
import workerpool from "workerpool";
import type { Methods } from "./pool.ts";

/** Makes this process one of a `ProcessPool`. It ends when it outgrows its memory or outlives the service. */
export function answerCalls(methods: Methods): void {
  const [parent, memoryBytes] = process.argv.slice(2).map(Number);
  new Thread(new URL("./job-watchdog.js", import.meta.url), { workerData: { parent, memoryBytes } }).unref();
  workerpool.worker(methods as Parameters<typeof workerpool.worker>[0]);
}
