// A thread inside each of the service's processes. It keeps running while SQLite blocks the main thread.
import { workerData } from "node:worker_threads";

const { parent, memoryBytes } = workerData as { parent: number; memoryBytes: number };

setInterval(() => {
  // The process leads its own group, so this also ends what it started.
  if (process.ppid !== parent || process.memoryUsage.rss() > memoryBytes) process.kill(-process.pid, "SIGKILL");
}, 100);
