import { once } from "node:events";
import { type Attempt, type Catalog, charactersIn, messageOf, ServiceError } from "@sweeplab/core";
import { ownCpuMs } from "@sweeplab/processes";
import { CellLoader } from "./cell-loader.ts";
import { Guard } from "./guard.ts";
import {
  type Activity,
  type Assignment,
  type FromSolverProcess,
  SAFETY_FACTOR,
  type ToSolverProcess,
} from "./messages.ts";
import { repeatIfPaused } from "./repeat-if-paused.ts";

/** A report wakes the worker, which on a busy host takes the core away for a while. So quick trials share one. */
const REPORT_MS = 100;

/** A batch that has run this long was predicted to be quicker: its other trials go back, for other workers to share. */
const OVERRUN_MS = 750;

/** A batch whose logs have reached this size hands its other trials back too, since a receipt is one message. */
const LOG_CHARACTERS_PER_BATCH = 2_000_000;

/** The main program of a solver process: runs the batches that its worker sends, one at a time. */
export async function serveBatches(catalog: Catalog): Promise<never> {
  const guard = new Guard(JSON.parse(process.argv[2]!));
  guard.start();
  const channel = new Channel();
  const loader = new CellLoader(
    catalog,
    { blobs: (hash) => channel.fetch(hash), fileOf: (hash) => channel.fetchFile(hash) },
    guard,
  );
  for (;;) {
    const assignment: Assignment = JSON.parse(((await channel.next()) as { assignment: string }).assignment);
    const cpuMsBefore = ownCpuMs();
    const done = await runAssignment(assignment, loader, channel, guard);
    const cpuSeconds = (ownCpuMs() - cpuMsBefore) / 1000;
    // The output may be what fills the disk.
    if (done.fault) guard.clearOutput();
    await channel.report({ ...done, needsRestart: loader.needsRestart, cpuSeconds });
  }
}

async function runAssignment(
  assignment: Assignment,
  loader: CellLoader,
  channel: Channel,
  guard: Guard,
): Promise<Activity & { kind: "done" }> {
  const { batch, reportsEachTrial, deadline } = assignment;
  const { budget, solver } = batch;
  const keepsOwnTime = solver.code !== undefined && budget.seconds !== undefined;
  let { skip } = assignment;
  let startedAt: number | undefined;
  let index = skip;
  let logCharacters = 0;
  try {
    for (const cell of batch.cells) {
      const seeds = cell.seeds.slice(skip);
      skip = Math.max(0, skip - cell.seeds.length);
      if (seeds.length === 0) continue;
      if (!loader.isLoaded(batch, cell)) await channel.report({ kind: "loading" });
      const runner = await loader.load(batch, cell, assignment.handOver);
      const announce = (seed: number): Promise<unknown> =>
        channel.report({ kind: "solving", call: reportsEachTrial ? runner.call(seed) : undefined });
      const runOnce = (seed: number): Promise<Attempt> =>
        solver.code ? guard.withLog(index, () => runner.run(seed)) : runner.run(seed);
      const runUnpaused = (seed: number): Promise<Attempt> =>
        repeatIfPaused(
          runner.budget.seconds!,
          () => runOnce(seed),
          () => announce(seed),
        );
      const run = keepsOwnTime ? runUnpaused : runOnce;
      for (const seed of seeds) {
        const now = performance.now();
        startedAt ??= now;
        if (now - startedAt > OVERRUN_MS || logCharacters > LOG_CHARACTERS_PER_BATCH) return { kind: "done" };
        if (Date.now() + SAFETY_FACTOR * 1000 * cell.expectedSeconds > (deadline ?? Infinity))
          return { kind: "done", outOfTime: true };
        if (reportsEachTrial || !channel.isSolving || now - channel.reportedAt > REPORT_MS) await announce(seed);
        let attempt = await run(seed);
        while (solver.code && (await runner.mustRepeat())) {
          await announce(seed);
          attempt = await run(seed);
        }
        channel.attempts.push(attempt);
        index++;
        if (attempt.log) logCharacters += charactersIn(attempt.log.stdout) + charactersIn(attempt.log.stderr);
      }
    }
    return { kind: "done" };
  } catch (error) {
    if (!(error instanceof ServiceError)) throw error;
    return { kind: "done", fault: messageOf(error) };
  }
}

/** The solver process's end of the link with its worker. */
class Channel {
  attempts: Attempt[] = [];
  reportedAt = 0;
  isSolving = false;

  /** Resolves once the message has left, since the solver that follows may block this thread for hours. */
  report(activity: Activity): Promise<unknown> {
    const message: FromSolverProcess = { attempts: JSON.stringify(this.attempts), activity };
    this.attempts = [];
    this.reportedAt = performance.now();
    this.isSolving = activity.kind === "solving";
    return new Promise((resolve) => process.send?.(message, resolve));
  }

  /** Only this keeps the process alive, so a solver whose promise can never settle ends it instead of hanging. */
  async next(): Promise<ToSolverProcess> {
    process.channel?.ref();
    const [message] = await once(process, "message");
    process.channel?.unref();
    return message as ToSolverProcess;
  }

  async fetch(hash: string): Promise<Uint8Array> {
    const [reply] = await Promise.all([this.next(), this.report({ kind: "needing", hash })]);
    return (reply as { blob: Uint8Array }).blob;
  }

  async fetchFile(hash: string): Promise<string> {
    const [reply] = await Promise.all([this.next(), this.report({ kind: "needing", hash, asFile: true })]);
    return (reply as { file: string }).file;
  }
}
