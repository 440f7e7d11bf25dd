// A thread inside each solver process. It keeps running while a solver blocks the main thread.
import { writeSync } from "node:fs";
import { workerData } from "node:worker_threads";
import { OUT_OF_MEMORY } from "./messages.ts";

const { parent, memoryBytes } = workerData as { parent: number; memoryBytes: number };

setInterval(() => {
  const isOrphan = process.ppid !== parent;
  if (!isOrphan && process.memoryUsage.rss() <= memoryBytes) return;
  if (!isOrphan) writeSync(2, `\n${OUT_OF_MEMORY}\n`);
  // The solver process leads its own group, so this also ends whatever it started.
  process.kill(-process.pid, "SIGKILL");
}, 100);
