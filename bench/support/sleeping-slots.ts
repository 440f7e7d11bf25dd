// Usage: sleeping-slots.ts REDIS_URL WORKERS SLOTS CLI. Real workers, in one process, whose slots sleep for a trial's `ms`
// in place of starting a solver process. A thousand of those do not fit on one small host.
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { type Attempt, versionsOf } from "@sweeplab/core";
import { catalog, openBroker } from "@sweeplab/library/internal";
import { SolverProcess, Worker } from "@sweeplab/worker";

type Seen = NonNullable<ReturnType<SolverProcess["look"]>>;

const SHOWN_AFTER_MS = 200;
const NO_OUTPUT = { passages: [], unfinished: "" };
const SILENT = { seconds: 0, reports: [], stdout: NO_OUTPUT, stderr: NO_OUTPUT };

const running = new Map<SolverProcess, Seen>();
const runInProcess = SolverProcess.prototype.run;

SolverProcess.prototype.run = async function (batch, control) {
  // The run's look at a worker's surroundings is left as it is.
  if (batch.solver.name !== "module") return runInProcess.call(this, batch, control);
  const attempts: Attempt[] = [];
  for (const { configuration, instance, seeds, params } of batch.cells) {
    for (const seed of seeds) {
      const startedAt = performance.now();
      const trial = { configuration, instance, seed, fullSteps: undefined };
      running.set(this, { ...trial, watched: { ...SILENT, execution: startedAt } as unknown as Seen["watched"] });
      const value = await setTimeout(Number(params.ms), Number(params.ms));
      const seconds = (performance.now() - startedAt) / 1000;
      attempts.push({ configuration, instance, seed, status: "ok", seconds, value });
    }
  }
  running.delete(this);
  return { attempts };
};

// The coordinator hears of running trials too, as it would from real slots.
SolverProcess.prototype.look = function () {
  const seen = running.get(this);
  return seen && performance.now() - seen.watched.execution > SHOWN_AFTER_MS ? seen : undefined;
};

const [url, workers, cores, cli] = process.argv.slice(2);
const settings = { script: join(dirname(cli!), "solver-process.js"), versions: versionsOf(catalog), allowCode: true };
for (let count = 0; count < Number(workers); count++) {
  const queue = (await openBroker(url)).openWork();
  void new Worker({ ...settings, queue, cores: Number(cores), log: () => {} }).run();
}
console.log("ready");
