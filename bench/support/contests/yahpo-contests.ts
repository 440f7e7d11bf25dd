import type { Contest } from "./contest.ts";
import { optunaGp, optunaTpe, smacForest } from "./peer-settings.ts";
import { pythonEntrants } from "./searches.ts";
import { yahpoNames, yahpoTask } from "./yahpo.ts";

const oneObjectivePeers = { "optuna-gp": optunaGp, "optuna-tpe": optunaTpe, smac: smacForest };

export const suite: Contest = {
  name: "suite",
  tasks: () => yahpoNames("suite"),
  peers: pythonEntrants(oneObjectivePeers, yahpoTask, { work: 100 }),
};
