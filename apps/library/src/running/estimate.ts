import { existsSync } from "node:fs";
import { type Draft, fewestPaidFor, type LanePreview, previewLanes } from "@sweeplab/coordinator";
import { type Attempt, budgetOn, isFailure, isScenario, type Plan, shardText, trialsOnDevices } from "@sweeplab/core";
import { counted, duration } from "@sweeplab/reporter/progress";
import { mean, sum } from "@sweeplab/stats";
import { findInstanceId, Store } from "@sweeplab/store";
import { HostGpus } from "@sweeplab/worker";
import { workerSourcesOf } from "../borrowing/sources.ts";
import { DEFAULT_DATABASE } from "../defaults.ts";
import { identify } from "../reuse/identity/identify.ts";
import { previewReview } from "../reuse/review/reuse-check.ts";
import { checkPlanCanRun } from "./check-plan.ts";
import { usualCores } from "./cores.ts";
import { checkResources } from "./options.ts";
import type { RunOptions } from "./run.ts";
import { type Sampling, sampleLanes } from "./sampling.ts";
import { shardOf } from "./shard.ts";
import { draftOf, type Sweep } from "./source.ts";

/** The size of a stored trial with its index entry, without trace, solution or error; and the time to store one. */
const ROW_BYTES = 170;
const STORING_SECONDS = 30e-6;

export interface Estimate {
  sweep: string;
  /** "I/N" when it is of one shard. */
  shard?: string;
  planned: number;
  /** Whether `planned` is only the fewest trials that a `spend` pays for. */
  mayPlanMore?: boolean;
  stored: number;
  cores: number;
  /** For the missing trials, on `cores` cores like this host's. */
  seconds: number;
  /** Whether `seconds` is a lower limit: with `mayPlanMore`, or if a solver finished no trial while sampling. */
  atLeast: boolean;
  bytes: number;
  sampled: number;
  /** Solvers whose sampled trials failed, each with an error. */
  failures: string[];
  /** Why the run may take longer: a solver could not be timed, or the search goes by `spend`. */
  caveat?: string;
}

/** Counts a sweep's trials and times a random few of them. Nothing is written. */
export async function estimateSweep(sweep: Sweep, options: RunOptions = {}): Promise<Estimate> {
  const { db = DEFAULT_DATABASE, retryFailed = false } = options;
  checkResources(options, 0);
  // This starts nothing, and refuses the options that the run would refuse.
  await workerSourcesOf(options);
  const draft = await draftOf(sweep);
  const shard = shardOf(draft.plan, options);
  checkPlanCanRun(draft.plan, options);
  const cores = options.cores || usualCores(draft.plan, options.log);
  const gpus = new HostGpus(options.gpus);
  for (const note of draft.notes) options.log?.(note);
  const store = existsSync(db) ? Store.open(db) : undefined;
  let lanes: LanePreview[];
  let bytes = 0;
  try {
    const own = await identify(draft, store, options);
    if (store && options.cores !== 0 && !options.reuse) await previewReview(store, draft, own, options.log);
    lanes = previewLanes(draft, store, retryFailed, shard);
    for (const { hash, content } of draft.instances) bytes += store && findInstanceId(store, hash) ? 0 : content.length;
  } finally {
    store?.close();
  }

  const unfinished = lanes.filter(({ stored, planned }) => stored < planned);
  const samplings = await sampleLanes(draft, unfinished, gpus, options.signal);
  let [projected, longest] = [0, 0];
  const untimed = new Set<string>();
  for (const sampling of samplings) {
    const { lane, attempts, cutShort } = sampling;
    const missing = lane.planned - lane.stored;
    const timed = secondsPerTrial(sampling, draft);
    if (timed === undefined) untimed.add(lane.entry.name);
    const each = timed ?? cutShort;
    // Where this host has too few GPUs, one trial at a time is assumed.
    const onGpus = lane.entry.gpus ? Math.max(1, trialsOnDevices(gpus.pool.ids.length, lane.entry.gpus)) : Infinity;
    projected += (missing * (each + STORING_SECONDS)) / Math.min(onGpus, cores / Math.min(lane.entry.cores, cores));
    longest = Math.max(longest, each);
    bytes += missing * (ROW_BYTES + (attempts.length > 0 ? mean(attempts.map(extraBytes)) : 0));
  }
  // One trial cannot be shared among cores.
  projected = Math.max(projected, longest);
  const mayPlanMore = fewestPaidFor(draft.plan) !== undefined;
  const caveats = [
    ...(untimed.size > 0 ? [describeUntimed([...untimed], projected, cores)] : []),
    ...describeSpend(draft.plan),
  ];
  return {
    sweep: draft.name,
    ...(shard && { shard: shardText(shard) }),
    planned: sum(lanes.map(({ planned }) => planned)),
    ...(mayPlanMore && { mayPlanMore }),
    stored: sum(lanes.map(({ stored }) => stored)),
    cores,
    // A trial that was cut short says nothing certain about the others, whose parameters and instances differ.
    seconds: untimed.size > 0 ? Math.max(...samplings.map(({ cutShort }) => cutShort)) : projected,
    atLeast: untimed.size > 0 || mayPlanMore,
    bytes: Math.round(bytes),
    sampled: sum(samplings.map(({ attempts }) => attempts.length)),
    failures: samplings.flatMap(describeFailures),
    ...(caveats.length > 0 && { caveat: caveats.join("; ") }),
  };
}

/** Undefined if no trial finished, and the budget does not say either. */
function secondsPerTrial({ lane, seconds, cutShort }: Sampling, { instances }: Draft): number | undefined {
  // The first trial also pays for warming up.
  const warm = seconds.length > 2 ? seconds.slice(1) : seconds;
  // Leaving out the trial that was cut short would favour the quick ones.
  if (warm.length > 0) return (sum(warm) + cutShort) / warm.length;
  const allowed = mean(instances.map(({ features }) => budgetOn(lane.budget, features).seconds ?? 0));
  return allowed > 0 && allowed >= cutShort ? allowed : undefined;
}

const describeUntimed = (solvers: string[], projected: number, cores: number): string =>
  `no trial of ${solvers.join(", ")} finished while sampling; if the others are as slow as the one that was tried, ` +
  `the run takes over ${duration(projected)} on ${counted(cores, "core")}`;

function describeSpend(plan: Plan): string[] {
  const { search } = plan;
  if (search.strategy === "grid" || search.spend === undefined) return [];
  const limit = isScenario(plan) ? `maxTime = ${search.spend}` : `spend: ${search.spend}`;
  const count =
    fewestPaidFor(plan) === undefined ? "the number of trials is a guess" : "quick trials make for many more";
  return [`the search goes on until it has used ${limit}, so ${count}`];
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
