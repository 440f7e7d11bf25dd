import {
  compare,
  compareByScenario,
  recordedPeers,
  regretBy,
  remembered,
  withYahpo,
} from "../support/contests/compare.ts";
import { suite } from "../support/contests/contests.ts";
import type { Curve } from "../support/contests/curves.ts";
import { ownCurve } from "../support/contests/searches.ts";
import { yahpoTask } from "../support/contests/yahpo.ts";

/** A strategy plans by its number of trials, so each budget has searches of its own. */
function regrets(work: number, peerWork: number) {
  const search = remembered((task, seed) => ownCurve(yahpoTask(task), { seed, work }));
  return {
    name: `YAHPO's suite at ${work} trials against the best peer at ${peerWork}`,
    unit: "regret",
    peers: recordedPeers(suite),
    tasks: suite.tasks(),
    ours: async (task: string, seed: number) => regretBy(await search(task, seed), task, work),
    theirs: (curve: Curve, task: string) => regretBy(curve, task, peerWork),
  };
}

export default withYahpo(async () => [
  await compare(regrets(50, 100)),
  ...(await compareByScenario(regrets(25, 25))),
  ...(await compareByScenario(regrets(50, 50))),
  ...(await compareByScenario(regrets(100, 100))),
]);
