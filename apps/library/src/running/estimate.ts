import { existsSync } from "node:fs";
import { type Draft, type LanePreview, previewLanes } from "@sweeplab/coordinator";
import { type Attempt, type Batch, budgetOn, hashData, isFailure, Random, trialsOnDevices } from "@sweeplab/core";
import { mean, sum } from "@sweeplab/stats";
import { findInstanceId, Store } from "@sweeplab/store";
import { checkPrograms } from "@sweeplab/user-solvers";
import { HostGpus, memoryShare, SolverProcess } from "@sweeplab/worker";
import { DEFAULT_DATABASE, defaultCores } from "../defaults.ts";
import { checkData } from "../reuse/identity/data.ts";
import { identify } from "../reuse/identity/identify.ts";
import { previewReview } from "../reuse/review/reuse-check.ts";
import { checkGpus } from "./gpus.ts";
import { SOLVER_SCRIPT } from "./local-worker.ts";
import { checkResources } from "./options.ts";
import type { RunOptions } from "./run.ts";
import { draftOf, type Sweep } from "./source.ts";

const SAMPLING_MS = 8000;
const SAMPLES_PER_LANE = 60;

/** A stored trial without trace, solution or error, its index entry included; and what storing one takes. */
const ROW_BYTES = 170;
const STORING_SECONDS = 30e-6;

export interface Estimate {
  sweep: string;
  planned: number;
  stored: number;
  cores: number;
  /** For the missing trials, on `cores` cores like this host's. */
  seconds: number;
  /** Whether a solver finished no trial while sampling, so that `seconds` is only a lower limit. */
  atLeast: boolean;
  bytes: number;
  sampled: number;
  /** Solvers whose sampled trials failed, each with an error. */
  failures: string[];
}

interface Sampling {
  lane: LanePreview;
  attempts: Attempt[];
  /** How long an unfinished trial had run when sampling ended. */
  cutShort: number;
  spentMs: number;
  /** Why this host cannot run its trials. */
  fault?: string | undefined;
}

/** Counts a sweep's trials and times a random few of them. Nothing is written. */
export async function estimateSweep(sweep: Sweep, options: RunOptions = {}): Promise<Estimate> {
  const { db = DEFAULT_DATABASE, retryFailed = false } = options;
  checkResources(options, 0);
  const draft = await draftOf(sweep);
  const cores = options.cores || (draft.cores ?? defaultCores());
  if (options.cores !== 0) checkPrograms(draft.plan.entries);
  checkGpus(draft.plan.entries, options);
  checkData(draft.plan.entries, options);
  const gpus = new HostGpus(options.gpus);
  for (const note of draft.notes) options.log?.(note);
  const store = existsSync(db) ? Store.open(db) : undefined;
  let lanes: LanePreview[];
  let bytes = 0;
  try {
    const own = await identify(draft, store, options);
    if (store && options.cores !== 0 && !options.reuse) await previewReview(store, draft, own, options.log);
    lanes = previewLanes(draft, store, retryFailed);
    for (const { hash, content } of draft.instances) bytes += store && findInstanceId(store, hash) ? 0 : content.length;
  } finally {
    store?.close();
  }

  const samplings: Sampling[] = lanes.flatMap((lane) =>
    lane.stored < lane.planned ? { lane, attempts: [], cutShort: 0, spentMs: 0 } : [],
  );
  await sample(draft, samplings, gpus, options.signal);
  let seconds = 0;
  for (const { lane, attempts, cutShort } of samplings) {
    const missing = lane.planned - lane.stored;
    // The first trial also pays for warming up.
    const warm = attempts.length > 2 ? attempts.slice(1) : attempts;
    const allowed = mean(draft.instances.map(({ features }) => budgetOn(lane.budget, features).seconds ?? 0));
    const each = warm.length > 0 ? mean(warm.map((attempt) => attempt.seconds)) : Math.max(cutShort, allowed);
    // Where this host has too few GPUs, one trial at a time is assumed.
    const onGpus = lane.entry.gpus ? Math.max(1, trialsOnDevices(gpus.pool.ids.length, lane.entry.gpus)) : Infinity;
    seconds += (missing * (each + STORING_SECONDS)) / Math.min(onGpus, cores / Math.min(lane.entry.cores, cores));
    bytes += missing * (ROW_BYTES + (attempts.length > 0 ? mean(attempts.map(extraBytes)) : 0));
  }
  return {
    sweep: draft.name,
    planned: sum(lanes.map(({ planned }) => planned)),
    stored: sum(lanes.map(({ stored }) => stored)),
    cores,
    seconds,
    atLeast: samplings.some(({ attempts }) => attempts.length === 0),
    bytes: Math.round(bytes),
    sampled: sum(samplings.map(({ attempts }) => attempts.length)),
    failures: samplings.flatMap(describeFailures),
  };
}

/** Always samples the lane that has had the least time, so that a slow solver cannot crowd out the others. */
async function sample(
  draft: Draft,
  samplings: Sampling[],
  gpus: HostGpus,
  interruption: AbortSignal | undefined,
): Promise<void> {
  const contents = new Map([
    ...draft.solverFiles,
    ...draft.instances.map(({ hash, content }) => [hash, content] as const),
  ]);
  const blobs = async (hash: string): Promise<Uint8Array> => contents.get(hash)!;
  const solver = new SolverProcess(SOLVER_SCRIPT, gpus);
  const endsAt = performance.now() + SAMPLING_MS;
  let open = samplings;
  while (open.length > 0 && performance.now() < endsAt && !interruption?.aborted) {
    const sampling = open.reduce((least, other) => (other.spentMs < least.spentMs ? other : least));
    const startedAt = performance.now();
    const untried = open.filter(({ spentMs }) => spentMs === 0).length;
    const timeout = AbortSignal.timeout(Math.ceil((endsAt - startedAt) / Math.max(1, untried)));
    const signal = AbortSignal.any([timeout, ...(interruption ? [interruption] : [])]);
    const { attempts, fault } = await solver.run(batchOf(draft, sampling), {
      blobs,
      signal,
      memoryBytes: memoryShare(1, 1),
    });
    sampling.attempts.push(...attempts);
    sampling.fault = fault;
    sampling.spentMs += performance.now() - startedAt;
    if (attempts.length === 0) sampling.cutShort = solver.current.seconds;
    const enough = Math.min(SAMPLES_PER_LANE, sampling.lane.planned - sampling.lane.stored);
    if (attempts.length === 0 || sampling.attempts.length >= enough) open = open.filter((other) => other !== sampling);
  }
  solver.close();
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

function describeFailures({ lane, attempts, fault }: Sampling): string[] {
  if (fault) return [`${lane.entry.name} could not be timed here: ${fault}`];
  const failed = attempts.filter(isFailure);
  if (failed.length === 0) return [];
  return [`${lane.entry.name} failed ${failed.length} of ${attempts.length} sampled trials: ${failed[0]?.error}`];
}

function extraBytes({ trace = [], solution = "", reported = "", error = "" }: Attempt): number {
  return 8 * trace.length + solution.length + reported.length + error.length;
}
