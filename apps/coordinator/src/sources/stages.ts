import { type Confirmation, FIRST_CONFIRM_SEED, gridPoints, gridSeeds, searchInstanceCount } from "@sweeplab/core";
import { type Lane, StageReader, searchHistoriesOf } from "@sweeplab/store";
import { confirmSeeds } from "../planning/counts.ts";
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
  const lastInstance = searchInstanceCount(plan) - 1;
  return lanes.map((lane) => {
    const entry = plan.entries[lane.entry]!;
    const extent = { firstInstance: 0, lastInstance, firstSeed: 1, lastSeed: gridSeeds(plan, entry) };
    return new GridSource(context, stage, lane, extent, () => gridPoints(entry.space));
  });
}

/** Each search's finalists, on every instance with fresh seeds. A deterministic solver keeps its one seed. */
export function confirmSources(
  context: SourceContext,
  revision: number,
  searches: TrialSource[],
  confirmation: Confirmation,
): TrialSource[] {
  const { plan } = context;
  const stage = new StageReader(context.store, revision, "confirm");
  return searches.map((searched) => {
    const entry = plan.entries[searched.lane.entry]!;
    const firstSeed = entry.deterministic ? 1 : FIRST_CONFIRM_SEED;
    const lastSeed = firstSeed + confirmSeeds(entry, confirmation) - 1;
    const extent = { firstInstance: 0, lastInstance: plan.instances.length - 1, firstSeed, lastSeed };
    const lane: Lane = { ...searched.lane, stage: "confirm" };
    return new GridSource(context, stage, lane, extent, () => searched.finalists(confirmation.finalists));
  });
}
