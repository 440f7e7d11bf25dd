import { hypervolume } from "@sweeplab/stats";
import { compare, recordedPeers, remembered, withYahpo } from "../support/contests/compare.ts";
import { twoObjectives } from "../support/contests/contests.ts";
import { type Curve, foundBy } from "../support/contests/curves.ts";
import { ownCurve } from "../support/contests/searches.ts";
import { regret, yahpoTask } from "../support/contests/yahpo.ts";

const OURS = 50;

/** Of the two regrets, so 1 takes a configuration that is the best known on both. */
function volumeBy(curve: Curve, task: string, work: number): number {
  const points = foundBy(curve, work).map((costs) => costs.map((cost, objective) => regret(task, cost, objective)));
  return hypervolume(points, [1, 1], Math.random).volume;
}

export default withYahpo(async () => {
  const search = remembered((task, seed) => ownCurve(yahpoTask(task, 2), { seed, work: OURS }));
  const against = (peerWork: number) =>
    compare({
      name: `YAHPO's two-objective suite at ${OURS} trials against the best peer at ${peerWork}`,
      unit: "hypervolume",
      isHigherBetter: true,
      peers: recordedPeers(twoObjectives),
      tasks: twoObjectives.tasks(),
      ours: async (task, seed) => volumeBy(await search(task, seed), task, OURS),
      theirs: (curve, task) => volumeBy(curve, task, peerWork),
      hasTarget: peerWork > OURS,
    });
  return [await against(2 * OURS), await against(OURS)];
});
