import {
  type Budget,
  configurationHasher,
  gridPoints,
  gridSeeds,
  type Params,
  type Plan,
  type PlanEntry,
  paramsToJson,
  Random,
  type Shard,
  searchInstanceCount,
} from "@sweeplab/core";
import { createStrategy } from "@sweeplab/search";
import {
  findInstanceId,
  hasPlan,
  type LaneInStage,
  latestRevision,
  limitsOf,
  newestAttempt,
  ResultReader,
  StageReader,
  type Store,
  tallyLane,
} from "@sweeplab/store";
import { Share } from "../shards/share.ts";
import { baseOf, lanesOf } from "../sources/source.ts";
import { continuationsOf, isSampled } from "./continuation.ts";
import { confirmTrials, scopeOf } from "./counts.ts";
import type { Draft } from "./draft.ts";

/** What running one solver entry under one budget would take. */
export interface LanePreview {
  entry: PlanEntry;
  budget: Budget;
  planned: number;
  stored: number;
  /** Configurations like those that would run, in random order. */
  sample: Params[];
}

const SAMPLE_SIZE = 200;

/** Counts a draft's trials, and those of them that `store` has, without writing anything. */
export function previewLanes(
  draft: Draft,
  store: Store | undefined,
  retryFailed: boolean,
  shard?: Shard,
): LanePreview[] {
  const { name, plan } = draft;
  const latest = store && latestRevision(store, name);
  const same = latest && hasPlan(latest, plan) ? latest : undefined;
  const fresh = {
    ...limitsOf(plan),
    id: latest?.id,
    beganAfter: store ? newestAttempt(store) : 0,
    retries: retryFailed,
  };
  const rule = same && !retryFailed ? same : fresh;
  const results = store && new ResultReader(store, rule);
  if (shard) return previewShare(draft, shard, store, results);
  const confirmedIn = store && same && !same.confirmedEarly ? confirmedCounter(store, same.id, retryFailed) : () => 0;
  const continuations = store && isSampled(plan) ? continuationsOf(store, name, plan, rule) : [];
  return lanesOf(plan).map((lane, index): LanePreview => {
    const { budget } = lane;
    const entry = plan.entries[lane.entry]!;
    const confirming = plan.confirm ? confirmTrials(plan, entry, plan.confirm) : 0;
    const confirmed = plan.confirm ? confirmedIn(lane) : 0;
    if (isSampled(plan)) {
      const strategy = createStrategy(plan.search, scopeOf(plan, entry));
      const sample = Array.from({ length: SAMPLE_SIZE }, () => strategy.ask()).flatMap((asked) =>
        asked ? [asked.params] : [],
      );
      const earlier = continuations[index]?.trials.filter(({ isPromotion }) => !isPromotion) ?? [];
      const planned = Math.max(fewestPaidFor(plan) ?? plan.search.trials, earlier.length) + confirming;
      return { entry, budget, planned, stored: earlier.filter(({ result }) => result).length + confirmed, sample };
    }
    const points = [...gridPoints(entry.space)];
    const perPoint = searchInstanceCount(plan) * gridSeeds(plan, entry);
    const stored = store && results ? countStored(store, results, plan, lane, points) : points.map(() => 0);
    const unfinished = points.filter((_, at) => stored[at]! < perPoint);
    const sample = sampleOf(unfinished.length > 0 ? unfinished : points);
    const total = stored.reduce((sum, count) => sum + count, confirmed);
    return { entry, budget, planned: points.length * perPoint + confirming, stored: total, sample };
  });
}

/** The trials that a `spend` pays for if all run to the cutoff. Undefined without both. */
export function fewestPaidFor({ search, objective: { runtime } }: Plan): number | undefined {
  if (search.strategy === "grid" || search.spend === undefined || !runtime) return undefined;
  return Math.min(Math.floor(search.spend / runtime.cutoff), search.trials);
}

function previewShare(draft: Draft, shard: Shard, store?: Store, results?: ResultReader): LanePreview[] {
  const { plan } = draft;
  const share = new Share(plan, draft.instances, shard);
  const instances = plan.instances.map(({ hash }) => store && findInstanceId(store, hash));
  return share.lanes.map((own) => {
    const hashOf = configurationHasher(baseOf(plan, own.lane));
    let stored = 0;
    for (const point of results ? own.points : []) {
      const configuration = results!.configurationId(hashOf(paramsToJson(point.params)));
      if (configuration === undefined) continue;
      for (const { instance, seed } of share.blocksOf(own, point)) {
        const id = instances[instance];
        if (id !== undefined && results!.ofTrial(configuration, id, seed)) stored++;
      }
    }
    const sample = sampleOf(own.points.map(({ params }) => params));
    return { entry: plan.entries[own.lane.entry]!, budget: own.lane.budget, planned: own.trials, stored, sample };
  });
}

const sampleOf = (points: Params[]): Params[] => Random.of("preview").shuffle(points).slice(0, SAMPLE_SIZE);

/** Finalists are chosen from results, so their trials are known only where this very revision has chosen them. */
function confirmedCounter(store: Store, revision: number, retryFailed: boolean): (lane: LaneInStage) => number {
  const reader = new StageReader(store, revision, "confirm");
  return (lane) => {
    const { done, failed } = tallyLane(store, { ...lane, revision, stage: "confirm" }, reader.requestedBy(lane));
    return retryFailed ? done - failed : done;
  };
}

/** For each point. */
function countStored(store: Store, results: ResultReader, plan: Plan, lane: LaneInStage, points: Params[]): number[] {
  const instances = plan.instances.flatMap(({ hash, heldOut }) => (heldOut ? [] : (findInstanceId(store, hash) ?? [])));
  const lastSeed = gridSeeds(plan, plan.entries[lane.entry]!);
  const hashOf = configurationHasher(baseOf(plan, lane));
  return points.map((params) => {
    const configuration = results.configurationId(hashOf(paramsToJson(params)));
    if (configuration === undefined) return 0;
    return instances.reduce(
      (sum, instance) => sum + results.countIn({ configuration, instance, firstSeed: 1, lastSeed }),
      0,
    );
  });
}
