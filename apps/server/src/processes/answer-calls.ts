import { Worker as Thread } from "node:worker_threads";
import { type Call, encodeError, type Methods, type Reply } from "./messages.ts";

/** Makes this process one of a `ProcessPool`. It ends when it outgrows its memory or outlives the service. */
export function answerCalls(methods: Methods): void {
  const [parent, memoryBytes] = process.argv.slice(2).map(Number);
  new Thread(new URL("./job-watchdog.js", import.meta.url), { workerData: { parent, memoryBytes } }).unref();
  // These are the service's own streams. A write to one that has been closed must not end the process.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  const reply = (message: Reply): void => void process.send!(message);
  process.on("message", async ({ name, args }: Call) => {
    try {
      reply({ value: await methods[name]!(...(args as never[])) });
    } catch (error) {
      reply({ error: encodeError(error) });
    }
  });
  // When the service ends, so does this process group, which includes any solvers.
  process.on("disconnect", () => process.kill(-process.pid, "SIGKILL"));
}
