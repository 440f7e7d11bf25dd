import { compare, compareByScenario, recordedPeers, remembered, withYahpo } from "../support/contests/compare.ts";
import { acrossTasks, manyTasksOf } from "../support/contests/contests.ts";
import { finalCost } from "../support/contests/curves.ts";
import { ownCurve } from "../support/contests/searches.ts";

export default withYahpo(async () => {
  const search = remembered((scenario, seed) => ownCurve(manyTasksOf(scenario), { seed, work: 500 }));
  const comparison = {
    name: "one configuration for many tasks, at 500 trials against the better peer at 2,000",
    unit: "held-out regret",
    peers: recordedPeers(acrossTasks),
    tasks: acrossTasks.tasks(),
    ours: async (scenario: string, seed: number) => finalCost(await search(scenario, seed)),
    theirs: finalCost,
  };
  return [await compare(comparison), ...(await compareByScenario(comparison))];
});
