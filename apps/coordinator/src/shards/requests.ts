// A shard requests only the configurations that it needs. The first unsharded run afterwards requests the rest.

import { gridSize, InputError, type Plan, searchInstanceCount } from "@sweeplab/core";
import { STRATEGY_VERSIONS } from "@sweeplab/search";
import {
  countRequests,
  freshSearchesOf,
  RequestWriter,
  type Revision,
  runsOf,
  type Store,
  type StoredConfiguration,
} from "@sweeplab/store";
import { seedsOf } from "../planning/counts.ts";
import { baseOf, lanesOf } from "../sources/source.ts";
import { affordedBy, type LaneShare, Share } from "./share.ts";

/** Whether its requests are those that its plan alone leads to, as a shard's are. A continued search has others. */
function followsFromPlan(store: Store, { id, plan }: Revision): boolean {
  const { strategy } = plan.search;
  return strategy === "grid" || freshSearchesOf(store, id, STRATEGY_VERSIONS[strategy]) === lanesOf(plan).length;
}

export function checkShardFits(store: Store, revision: Revision): void {
  if (followsFromPlan(store, revision)) return;
  throw new InputError(
    `"${revision.sweep}" in ${store.path} continues an earlier search, whose trials the other shards cannot know; ` +
      "give the shard a new database with --db",
  );
}

/** Stores a lane's requests as an unsharded run would, and gives a configuration for each point. Call it in a write. */
export function requestShare(
  writer: RequestWriter,
  { id, plan }: Pick<Revision, "id" | "plan">,
  share: Share,
  own: LaneShare,
): StoredConfiguration[] {
  const add = writer.forLane({ ...own.lane, revision: id, stage: "search" }, baseOf(plan, own.lane));
  const instances = searchInstanceCount(plan);
  const whole = { firstInstance: 0, lastInstance: instances - 1, firstSeed: 1, lastSeed: own.seeds };
  return own.points.map((point) => {
    if (plan.search.strategy === "grid") return add(point.params, whole);
    let configuration: StoredConfiguration | undefined;
    for (const { instance, seed } of share.blocksOf(own, point)) {
      // A search gives every instance its turn before any has another seed.
      const position = (point.place * own.seeds + seed - 1) * instances + instance + 1;
      const extent = { firstInstance: instance, lastInstance: instance, firstSeed: seed, lastSeed: seed };
      configuration = add(point.params, extent, { position, heard: [] });
    }
    return configuration!;
  });
}

/** Adds the requests of the shards that a revision lacks, if shards have run for it. Hold the sweep's lock. */
export function completeRequests(store: Store, revision: Revision): void {
  const { id, plan } = revision;
  if (runsOf(store, id).every(({ shard }) => shard === null)) return;
  if (countRequests(store, id, "search") >= mostRequestsOf(plan) || !followsFromPlan(store, revision)) return;
  const share = new Share(plan, [], { index: 1, count: 1 });
  const writer = new RequestWriter(store);
  for (const own of share.lanes) store.writeLazily(() => requestShare(writer, revision, share, own));
}

function mostRequestsOf(plan: Plan): number {
  const { search, entries, budgets } = plan;
  const counts = entries.map((entry) => {
    if (search.strategy === "grid") return gridSize(entry.space);
    const configurations = Math.min(gridSize(entry.space), affordedBy(search.trials, plan, entry));
    return configurations * searchInstanceCount(plan) * seedsOf(plan, entry);
  });
  return budgets.length * counts.reduce((sum, count) => sum + count, 0);
}
