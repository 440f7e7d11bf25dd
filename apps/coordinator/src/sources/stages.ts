import {
  type Confirmation,
  canonicalJson,
  confirmGroups,
  FIRST_CONFIRM_SEED,
  gridPoints,
  gridSeeds,
  type Params,
  searchInstanceCount,
} from "@sweeplab/core";
import { type Lane, type Revision, StageReader, searchHistoriesOf } from "@sweeplab/store";
import { confirmSeeds } from "../planning/counts.ts";
import { earlierWinnersOf } from "./earlier-winners.ts";
import { GridSource } from "./grid.ts";
import { SearchSource } from "./search.ts";
import { lanesOf, type SourceContext, type TrialSource } from "./source.ts";

/** One source for each solver entry and budget. */
export function searchSources(context: SourceContext, revision: number): TrialSource[] {
  const { plan } = context;
  const { search } = plan;
  const stage = new StageReader(context.store, revision, "search");
  const lanes = lanesOf(plan).map((lane): Lane => ({ ...lane, revision, stage: "search" }));
  if (search.strategy !== "grid") {
    const historyOf = searchHistoriesOf(context.store, revision);
    return lanes.map((lane) => new SearchSource(context, stage, lane, search, historyOf(lane)));
  }
  const instances = Array.from({ length: searchInstanceCount(plan) }, (_, position) => position);
  return lanes.map((lane) => {
    const entry = plan.entries[lane.entry]!;
    const firstSeed = entry.deterministic ? 1 : (plan.firstSeed ?? 1);
    const seeds = { firstSeed, lastSeed: firstSeed + gridSeeds(plan, entry) - 1 };
    return new GridSource(context, stage, lane, seeds, [{ instances, points: () => gridPoints(entry.space) }]);
  });
}

/** Each group's finalists of each search, on its instances with fresh seeds. A deterministic solver keeps its one seed. */
export function confirmSources(
  context: SourceContext,
  revision: Revision,
  searches: TrialSource[],
  confirmation: Confirmation,
): TrialSource[] {
  const { plan } = context;
  const stage = new StageReader(context.store, revision.id, "confirm");
  const searchStage = new StageReader(context.store, revision.id, "search");
  const earlierWinners = earlierWinnersOf(context.store, revision);
  const groups = confirmGroups(plan);
  const count = confirmation.finalists;
  return searches.map((searched) => {
    const entry = plan.entries[searched.lane.entry]!;
    const firstSeed = entry.deterministic ? 1 : FIRST_CONFIRM_SEED;
    const lastSeed = firstSeed + confirmSeeds(entry, confirmation) - 1;
    const lane: Lane = { ...searched.lane, stage: "confirm" };
    let overall: Params[] | undefined;
    const finalistsOn = (instances: number[]): Params[] => {
      if (plan.objective.others)
        return frontFinalists(
          searchStage,
          lane,
          count,
          groups.length > 1 ? instances.filter((at) => !plan.instances[at]!.heldOut) : [],
        );
      const own = groups.length > 1 ? searchStage.leadersOf(lane, count, instances).map(({ params }) => params) : [];
      if (own.length === count) return own;
      // The search may have tried too few configurations on this group, or none if its instances are all held out.
      overall ??= searched.finalists(count);
      return distinct([...own, ...overall]).slice(0, count);
    };
    const parts = groups.map((instances) => ({
      instances,
      points: () =>
        distinct([...finalistsOn(instances), ...earlierWinners(lane, instances).map(({ params }) => params)]),
    }));
    return new GridSource(context, stage, lane, { firstSeed, lastSeed }, parts);
  });
}

const distinct = (points: Params[]): Params[] => [...new Map(points.map((one) => [canonicalJson(one), one])).values()];

/** The lane's part of the front on the instances at `positions`, or on all if the search ran on none of those. */
function frontFinalists(stage: StageReader, lane: Lane, count: number, positions: number[]): Params[] {
  return stage.frontOf(lane, count, positions.length > 0 ? positions : undefined).map(({ params }) => params);
}
