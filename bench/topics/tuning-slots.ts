import { compare, recordedPeers, regretBy, remembered, withYahpo } from "../support/contests/compare.ts";
import { SIXTEEN_SLOTS, slots } from "../support/contests/contests.ts";
import { endOf } from "../support/contests/curves.ts";
import { ownCurve } from "../support/contests/searches.ts";
import { yahpoTask } from "../support/contests/yahpo.ts";

export default withYahpo(async () => {
  const peers = recordedPeers(slots);
  /** The peers' time: until the first of them has all its results. */
  const seconds = (task: string, seed: number): number =>
    Math.min(...peers.flatMap((peer) => peer.find(task, seed) ?? []).map(({ curve }) => endOf(curve)));
  const search = remembered((task, seed) => ownCurve(yahpoTask(task), { ...SIXTEEN_SLOTS, seed }));
  const inShare = (share: number, words: string) =>
    compare({
      name: `YAHPO's suite on 16 slots, in ${words}`,
      unit: "regret",
      peers,
      tasks: slots.tasks(),
      ours: async (task, seed) => regretBy(await search(task, seed), task, share * seconds(task, seed)),
      theirs: (curve, task, seed) => regretBy(curve, task, seconds(task, seed)),
      hasTarget: share < 1,
    });
  return [await inShare(0.5, "half the peers' time"), await inShare(1, "the peers' time")];
});
