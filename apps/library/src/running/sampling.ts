// Runs a few of a sweep's trials to time them, storing nothing.
import type { Draft, LanePreview } from "@sweeplab/coordinator";
import { type Attempt, type Batch, hashData, Random } from "@sweeplab/core";
import { type HostGpus, memoryShare, SolverProcess } from "@sweeplab/worker";
import { SOLVER_SCRIPT } from "./local-worker.ts";

const SAMPLING_MS = 8000;
const SAMPLES_PER_LANE = 60;

/** Starting a process and loading a solver say nothing about trials, and on a busy host they can take this much more. */
const STARTING_MS = 20_000;

/** How often a running trial's time is looked at. */
const WATCH_MS = 20;

export interface Sampling {
  lane: LanePreview;
  attempts: Attempt[];
  /** What each attempt would take on a core of its own, as far as that is known. */
  seconds: number[];
  /** How long an unfinished trial had run when it was stopped, without starting and loading. */
  cutShort: number;
  spentMs: number;
  /** Why this host cannot run its trials. */
  fault?: string | undefined;
}

/** Always samples the lane that has had the least time, so that a slow solver cannot crowd out the others. */
export async function sampleLanes(
  draft: Draft,
  lanes: LanePreview[],
  gpus: HostGpus,
  interruption: AbortSignal | undefined,
): Promise<Sampling[]> {
  const samplings = lanes.map((lane): Sampling => ({ lane, attempts: [], seconds: [], cutShort: 0, spentMs: 0 }));
  const contents = new Map([
    ...draft.solverFiles,
    ...draft.instances.map(({ hash, content }) => [hash, content] as const),
  ]);
  const blobs = async (hash: string): Promise<Uint8Array> => contents.get(hash)!;
  const solver = new SolverProcess(SOLVER_SCRIPT, gpus);
  const deadline = AbortSignal.timeout(SAMPLING_MS + STARTING_MS);
  const ending = AbortSignal.any([deadline, ...(interruption ? [interruption] : [])]);
  let open = samplings;
  for (let leftMs = SAMPLING_MS; open.length > 0 && leftMs > 0 && !ending.aborted; ) {
    const sampling = open.reduce((least, other) => (other.spentMs < least.spentMs ? other : least));
    const allowedMs = leftMs / Math.max(1, open.filter(({ spentMs }) => spentMs === 0).length);
    const startedAt = performance.now();
    const overrun = new AbortController();
    let solvingSeconds = 0;
    const watch = setInterval(() => {
      if (solver.isSolving) solvingSeconds = solver.current.seconds;
      if (1000 * solvingSeconds > allowedMs) overrun.abort();
    }, WATCH_MS);
    const control = { blobs, signal: AbortSignal.any([ending, overrun.signal]), gpuWaitMs: Math.ceil(allowedMs) };
    const { attempts, fault, cpuSeconds } = await solver
      .run(batchOf(draft, sampling), { ...control, memoryBytes: memoryShare(1, 1) })
      .finally(() => clearInterval(watch));

    const [attempt] = attempts;
    if (attempt) {
      sampling.attempts.push(attempt);
      sampling.seconds.push(withoutWaiting(sampling.lane, attempt, cpuSeconds));
    } else sampling.cutShort = solvingSeconds;
    sampling.fault = fault;
    // Only a lane's first trial has to start and load.
    const solvingMs = Math.max(1, 1000 * (attempt?.seconds ?? solvingSeconds));
    const spentMs = sampling.spentMs === 0 ? solvingMs : performance.now() - startedAt;
    sampling.spentMs += spentMs;
    leftMs -= spentMs;
    const enough = Math.min(SAMPLES_PER_LANE, sampling.lane.planned - sampling.lane.stored);
    if (!attempt || sampling.attempts.length >= enough) open = open.filter((other) => other !== sampling);
  }
  solver.close();
  return samplings;
}

/** A built-in solver only computes, so its time beyond the CPU time went to other programs. Others may sleep or start programs. */
function withoutWaiting({ entry, budget }: LanePreview, { seconds }: Attempt, cpuSeconds = Infinity): number {
  return entry.solver.code || budget.seconds !== undefined ? seconds : Math.min(seconds, cpuSeconds);
}

function batchOf({ plan }: Draft, { lane, attempts }: Sampling): Batch {
  const { entry, budget, sample } = lane;
  const params = sample[attempts.length % sample.length]!;
  const instances = Random.of("estimate").shuffle(plan.instances.filter(({ heldOut }) => !heldOut));
  const instance = instances[attempts.length % instances.length]!.hash;
  const seeds = [entry.deterministic ? 1 : attempts.length + 1];
  const cell = { configuration: hashData(params), params, instance, seeds, expectedSeconds: 0 };
  const { problem, objective, timeout } = plan;
  return {
    id: "sample",
    run: hashData("sample"),
    problem,
    objective,
    timeout,
    budget,
    solver: entry.solver,
    cores: 1,
    gpus: entry.gpus,
    cells: [cell],
  };
}
