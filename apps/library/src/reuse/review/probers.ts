// Runs single trials outside any run, here or on a worker. Their results are handed back, and never stored.
import { randomBytes } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { manifestOf } from "@sweeplab/coordinator";
import { type Attempt, type Batch, hashBytes, hashData, type Plan, type SolverRef } from "@sweeplab/core";
import { type Broker, type RunQueue, unlessUnavailable } from "@sweeplab/queue";
import type { Store } from "@sweeplab/store";
import { dataOf } from "@sweeplab/user-solvers";
import { type HostGpus, memoryShare, SolverProcess } from "@sweeplab/worker";
import { SOLVER_SCRIPT } from "../../running/local-worker.ts";
import { type OwnEntry, type ReadBlob, writerOf } from "../evidence.ts";
import type { Expected } from "../surroundings/agreement.ts";
import type { WatchList } from "../watching/input-watch.ts";

export type Probe = Omit<Batch, "id" | "run">;

export interface Prober {
  readonly isLocal: boolean;
  /** Undefined if it could not be run. `extra` is content that only this probe needs, by hash. */
  run(probe: Probe, signal: AbortSignal, extra?: ReadonlyMap<string, Uint8Array>): Promise<Attempt | undefined>;
  close(): Promise<void>;
}

/** Long enough for a worker that was started together with the run. */
export const WORKER_WAIT_MS = 5000;

/** A GPU may be busy for hours. Results that cannot be probed are judged by their surroundings. */
const GPU_WAIT_MS = 10_000;

const newToken = (): string => randomBytes(16).toString("hex");

export class LocalProber implements Prober {
  readonly isLocal = true;
  private readonly process: SolverProcess;
  private readonly token = newToken();

  constructor(
    private readonly read: ReadBlob,
    gpus: HostGpus,
    private readonly memoryBytes = memoryShare(1, 1),
  ) {
    this.process = new SolverProcess(SOLVER_SCRIPT, gpus);
  }

  async run(probe: Probe, signal: AbortSignal): Promise<Attempt | undefined> {
    const control = {
      blobs: async (hash: string) => this.read(hash),
      signal,
      memoryBytes: this.memoryBytes,
      gpuWaitMs: GPU_WAIT_MS,
    };
    return (await this.process.run({ ...probe, id: "probe", run: this.token }, control)).attempts[0];
  }

  async close(): Promise<void> {
    this.process.close();
  }
}

/** Lets only workers with the entry's data and the expected surroundings run its probes. */
export function onAgreeingWorkers(prober: Prober, own: OwnEntry, expected: Expected | undefined): Prober {
  const { inputs, outputs } = own.evidence;
  const paths = inputs.filter(({ data }) => data !== undefined);
  if (prober.isLocal || (!expected && paths.length === 0)) return prober;
  const data = { dataFolders: dataOf(own.entry.solver).folders, since: Date.now() };
  const list: WatchList = { paths, outputs, writer: writerOf(own), otherWriters: [], host: "", expected, ...data };
  const content = Buffer.from(JSON.stringify(list));
  const watch = hashBytes(content);
  return {
    isLocal: false,
    run: (probe, signal, extra = new Map()) =>
      prober.run({ ...probe, solver: withWatch(probe.solver, watch) }, signal, new Map([...extra, [watch, content]])),
    close: () => prober.close(),
  };
}

/** `watch` is the hash of a `WatchList`. */
export const withWatch = (solver: SolverRef, watch: string): SolverRef => ({
  ...solver,
  code: { ...solver.code!, blobs: [...solver.code!.blobs, watch], watch },
});

export const probeQueueOf = (runQueue: string): string => hashData([runQueue, "probes"]);

const POLL_MS = 250;

/** A probe that is neither queued nor held in this many surveys in a row was lost with its worker, or by Redis. */
const SURVEYS_UNTIL_LOST = 8;

/** Sends probes to workers, through a queue of its own. No database holds its token, so workers send the results back instead of storing them. */
export class RemoteProber implements Prober {
  readonly isLocal = false;
  /** As of the latest look at the queue: whether any worker would take it, and why the others would not. */
  fleet = { isServed: false, refusals: [] as string[] };
  private readonly token = newToken();
  private readonly name: string;
  private readonly queue: RunQueue;
  private extra: ReadonlyMap<string, Uint8Array> | undefined;
  private sent = 0;

  constructor(broker: Broker, store: Store, revision: { sweep: string; plan: Plan }, read: ReadBlob) {
    const manifest = manifestOf(store, revision, this.token);
    this.name = probeQueueOf(manifest.queue);
    // A survey takes no GPU.
    const gpus = manifest.gpus && [...new Set([0, ...manifest.gpus])];
    this.queue = broker.openRun({ ...manifest, queue: this.name, gpus }, (hash) => [
      this.extra?.get(hash) ?? read(hash),
    ]);
  }

  /** Whether a worker that can run the probes turned up before `signal` aborted. */
  async waitForWorker(signal: AbortSignal): Promise<boolean> {
    while (!signal.aborted) {
      const survey = await this.queue.survey().catch(unlessUnavailable);
      if (survey?.workers.some(({ serves }) => serves.includes(this.name))) return true;
      await setTimeout(POLL_MS / 5);
    }
    return false;
  }

  async run(probe: Probe, signal: AbortSignal, extra?: ReadonlyMap<string, Uint8Array>): Promise<Attempt | undefined> {
    this.extra = extra;
    let id = "";
    let missed = SURVEYS_UNTIL_LOST;
    let answer: Attempt | undefined;
    while (!answer && !signal.aborted) {
      try {
        const { workers, waiting } = await this.queue.survey();
        this.fleet = {
          isServed: workers.some(({ serves }) => serves.includes(this.name)),
          refusals: workers.flatMap(({ name, refusals }) =>
            refusals[this.name] ? `${name}: ${refusals[this.name]}` : [],
          ),
        };
        // Only workers without its GPUs are there, and the entries that need none must not wait for this probe.
        if (probe.gpus && !workers.some(({ gpus }) => (gpus?.ids.length ?? 0) >= probe.gpus!)) return undefined;
        const isHeld = workers.some(({ holds }) => holds.some(({ batch }) => batch === id));
        missed = isHeld || waiting.has(id) ? 0 : missed + 1;
        if (missed > SURVEYS_UNTIL_LOST) {
          id = `probe-${this.token}-${++this.sent}`;
          await this.queue.add([{ ...probe, id, run: this.token }]);
          missed = 0;
        }
        await this.queue.receive((receipts) => {
          const receipt = receipts.find(({ batch }) => batch === id);
          if (receipt && "attempts" in receipt) answer = receipt.attempts[0];
          // If it was handed back, it goes out again at once.
          if (receipt) [id, missed] = ["", SURVEYS_UNTIL_LOST];
        }, POLL_MS);
      } catch (error) {
        unlessUnavailable(error);
        await setTimeout(POLL_MS);
      }
    }
    return answer;
  }

  async close(): Promise<void> {
    await this.queue.destroy().catch(unlessUnavailable);
  }
}
