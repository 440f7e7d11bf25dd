// A thread inside each solver process. It keeps running while a solver blocks the main thread, or the worker is
// stopped.
import { parentPort, workerData } from "node:worker_threads";
import { OutputMeter, STANDARD_ERROR, STANDARD_OUTPUT } from "@sweeplab/processes";
import { CutoffClocks } from "./cutoff.ts";
import type { WatchdogData } from "./messages.ts";
import { RunningClock, TICK_MS } from "./running-clock.ts";
import {
  CUTOFF_REACHED,
  OUT_OF_MEMORY,
  SelfTermination,
  TIME_LIMIT_REACHED,
  TOO_MUCH_OUTPUT,
} from "./self-termination.ts";
import { TimeLimit } from "./time-limit.ts";

const RESOURCE_CHECK_MS = 100;

const { settings, userTrials, shared } = workerData as WatchdogData;
const { parent, memoryBytes } = settings;
const clock = new RunningClock(shared.clock);
const timeLimit = new TimeLimit(clock, shared.timeLimit);
const termination = new SelfTermination(settings, shared.termination);
const cutoffs = new CutoffClocks(clock, termination.tree, shared.cutoffs);
let watched = { trial: 0, meters: [] as OutputMeter[] };

function hasOutgrownMemory(): boolean {
  const room = memoryBytes - process.memoryUsage.rss();
  // Built-in solvers start no processes.
  return room < 0 || (watched.trial !== 0 && termination.tree.descendantsExceed(room));
}

setInterval(() => {
  clock.tick();
  if (cutoffs.expireIfDue()) termination.end(CUTOFF_REACHED);
  if (timeLimit.expireIfDue()) termination.end(TIME_LIMIT_REACHED);
}, TICK_MS);

setInterval(() => {
  if (process.ppid !== parent) termination.endAndCleanUp();
  const trial = Atomics.load(userTrials, 0);
  if (trial !== watched.trial) {
    watched = { trial, meters: [STANDARD_OUTPUT, STANDARD_ERROR].map((file) => new OutputMeter(file)) };
  }
  if (hasOutgrownMemory()) {
    termination.end(`${OUT_OF_MEMORY}: a solver and what it starts may use ${Math.round(memoryBytes / 1e6)} MB`);
  }
  if (watched.meters.some((meter) => meter.overflow() !== undefined)) termination.end(TOO_MUCH_OUTPUT);
}, RESOURCE_CHECK_MS);

clock.tick();
parentPort?.postMessage("watching");
