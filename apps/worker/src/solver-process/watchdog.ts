// A thread inside each solver process. It keeps running while a solver blocks the main thread.
import { workerData } from "node:worker_threads";
import { OutputMeter, ProcessTree, STANDARD_ERROR, STANDARD_OUTPUT } from "@sweeplab/processes";
import { abandon, giveUp, OUT_OF_MEMORY, TOO_MUCH_OUTPUT } from "./give-up.ts";
import type { WatchdogData } from "./messages.ts";

const { parent, memoryBytes, mark, scratch, userTrials } = workerData as WatchdogData;
const tree = new ProcessTree(process.pid, mark);
let watched = { trial: 0, meters: [] as OutputMeter[] };

function hasOutgrownMemory(): boolean {
  const room = memoryBytes - process.memoryUsage.rss();
  // Built-in solvers start no processes.
  return room < 0 || (watched.trial !== 0 && tree.descendantsExceed(room));
}

setInterval(() => {
  if (process.ppid !== parent) abandon(tree, scratch);
  const trial = Atomics.load(userTrials, 0);
  if (trial !== watched.trial) {
    watched = { trial, meters: [STANDARD_OUTPUT, STANDARD_ERROR].map((file) => new OutputMeter(file)) };
  }
  if (hasOutgrownMemory()) {
    giveUp(tree, `${OUT_OF_MEMORY}: a solver and what it starts may use ${Math.round(memoryBytes / 1e6)} MB`);
  }
  if (watched.meters.some((meter) => meter.overflow() !== undefined)) giveUp(tree, TOO_MUCH_OUTPUT);
}, 100);
