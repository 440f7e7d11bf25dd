import { compare, recordedPeers, regretBy, withYahpo } from "../support/contests/compare.ts";
import { steps, suite } from "../support/contests/contests.ts";
import { ownCurve } from "../support/contests/searches.ts";
import { steppedTask } from "../support/contests/yahpo.ts";

const [OURS, THEIRS] = [25, 50];

const stopping = (checkpoints: boolean) =>
  compare({
    name: `lcbench ${checkpoints ? "with" : "without"} checkpoints, for ${OURS} trainings against the best peer's ${THEIRS}`,
    unit: "regret",
    peers: [...recordedPeers(suite), ...recordedPeers(steps)],
    tasks: steps.tasks(),
    ours: async (task, seed) =>
      regretBy(await ownCurve(steppedTask(task, checkpoints), { seed, work: OURS }), task, OURS),
    theirs: (curve, task) => regretBy(curve, task, THEIRS),
  });

export default withYahpo(async () => [await stopping(true), await stopping(false)]);
