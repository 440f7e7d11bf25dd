// A continued search may rank its earlier winner lower, on fewer results than confirming gave it. It stays a finalist.
import { confirmGroups } from "@sweeplab/core";
import {
  hasStage,
  type LaneInStage,
  numberedRevision,
  type Revision,
  StageReader,
  type Store,
  type StoredConfiguration,
} from "@sweeplab/store";

/** A lane's winners in the search's last confirmation, on the instances at `positions` or else in every group. */
export type EarlierWinners = (lane: LaneInStage, positions?: number[]) => StoredConfiguration[];

export function earlierWinnersOf(store: Store, revision: Revision): EarlierWinners {
  const earlier = lastConfirmed(store, revision);
  if (!earlier) return () => [];
  const { plan } = revision;
  const confirmed = new StageReader(store, earlier.id, "confirm");
  const searched = new StageReader(store, revision.id, "search");
  const earlierPositions = new Map(earlier.plan.instances.map(({ hash }, position) => [hash, position]));

  const winnersOn = ({ budget }: LaneInStage, positions: number[]): StoredConfiguration[] => {
    const shared = positions.flatMap((position) => earlierPositions.get(plan.instances[position]!.hash) ?? []);
    if (shared.length === 0) return [];
    // Entries may have been renamed or reordered. A configuration's id tells whose it is.
    return earlier.plan.entries.flatMap((_, entry) => confirmed.leadersOf({ entry, budget }, 1, shared));
  };

  return (lane, positions) => {
    // Confirming then only repeats the search's own trials.
    if (plan.entries[lane.entry]!.deterministic && !plan.instances.some(({ heldOut }) => heldOut)) return [];
    const own = new Set(searched.requestedBy(lane).map(({ id }) => id));
    const groups = positions ? [positions] : confirmGroups(plan);
    return groups.flatMap((group) => winnersOn(lane, group)).filter(({ id }) => own.has(id));
  };
}

/** None for a grid, whose results follow from its sweep file alone, or for a front, which has no winner. */
function lastConfirmed(store: Store, { sweep, number, plan: { search, objective } }: Revision): Revision | undefined {
  if (search.strategy === "grid" || objective.others) return undefined;
  for (let before = number - 1; before > 0; before--) {
    const earlier = numberedRevision(store, sweep, before);
    const isSameSearch = earlier?.plan.search.strategy === search.strategy && earlier.plan.search.seed === search.seed;
    if (isSameSearch && hasStage(store, earlier.id, "confirm")) return earlier;
  }
  return undefined;
}
