import {
  type Budget,
  configurationHasher,
  gridPoints,
  gridSeeds,
  hashData,
  type Params,
  type PlanEntry,
  paramsToJson,
  Random,
  type Stage,
  searchInstanceCount,
} from "@sweeplab/core";
import { createStrategy } from "@sweeplab/search";
import {
  AttemptReader,
  findInstanceId,
  type LaneInStage,
  latestRevision,
  StageReader,
  type Store,
  tallyLane,
} from "@sweeplab/store";
import { answersUnder, baseOf } from "../sources/source.ts";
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
export function previewLanes(draft: Draft, store: Store | undefined, retryFailed: boolean): LanePreview[] {
  const { plan } = draft;
  const latest = store && latestRevision(store, draft.name);
  // Trials that are chosen from results are known only where this very revision has chosen them already.
  const revision = latest?.hash === hashData(plan) ? latest.id : undefined;
  const chosenIn = (stage: Stage): ((lane: LaneInStage) => number) => {
    if (!store || revision === undefined) return () => 0;
    const reader = new StageReader(store, revision, stage);
    return (lane) => {
      const { done, failed } = tallyLane(store, { ...lane, revision, stage }, reader.requestedBy(lane));
      return retryFailed ? done - failed : done;
    };
  };
  const [searchedIn, confirmedIn] = [chosenIn("search"), chosenIn("confirm")];
  return plan.entries.flatMap((entry, position) =>
    plan.budgets.map((budget): LanePreview => {
      const lane = { entry: position, budget };
      const confirming = plan.confirm ? confirmTrials(plan, entry, plan.confirm) : 0;
      const confirmed = plan.confirm ? confirmedIn(lane) : 0;
      if (plan.search.strategy !== "grid") {
        const strategy = createStrategy(plan.search, scopeOf(plan, entry));
        const sample = Array.from({ length: SAMPLE_SIZE }, () => strategy.ask()).flatMap((asked) =>
          asked ? [asked.params] : [],
        );
        const planned = plan.search.trials + confirming;
        return { entry, budget, planned, stored: searchedIn(lane) + confirmed, sample };
      }
      const points = [...gridPoints(entry.space)];
      const perPoint = searchInstanceCount(plan) * gridSeeds(plan, entry);
      const stored = store ? countStored(store, draft, lane, points, retryFailed) : points.map(() => 0);
      const unfinished = points.filter((_, index) => stored[index]! < perPoint);
      const sample = Random.of("preview")
        .shuffle(unfinished.length > 0 ? unfinished : points)
        .slice(0, SAMPLE_SIZE);
      const total = stored.reduce((sum, count) => sum + count, confirmed);
      return { entry, budget, planned: points.length * perPoint + confirming, stored: total, sample };
    }),
  );
}

/** For each point. */
function countStored(
  store: Store,
  { plan }: Draft,
  lane: { entry: number; budget: Budget },
  points: Params[],
  retryFailed: boolean,
): number[] {
  const attempts = new AttemptReader(store);
  const answers = answersUnder(plan.timeout, retryFailed ? Infinity : 0);
  const instances = plan.instances.flatMap(({ hash, heldOut }) => (heldOut ? [] : (findInstanceId(store, hash) ?? [])));
  const lastSeed = gridSeeds(plan, plan.entries[lane.entry]!);
  const hashOf = configurationHasher(baseOf(plan, lane));
  return points.map((params) => {
    const configuration = attempts.configurationId(hashOf(paramsToJson(params)));
    if (configuration === undefined) return 0;
    return instances.reduce((sum, instance) => {
      const cell = { configuration, instance, firstSeed: 1, lastSeed };
      return sum + (attempts.succeededIn(cell) === lastSeed ? lastSeed : attempts.ofCell(cell).filter(answers).length);
    }, 0);
  });
}
