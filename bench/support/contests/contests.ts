// Who competes on what, and with which settings. docs/benchmarks.md says why.
import { CUTOFF, cadicalTask, PENALTY } from "./cadical.ts";
import { functionTasks, modelTasks } from "./checks.ts";
import type { Contest } from "./contest.ts";
import { iraceEntrant } from "./irace.ts";
import { fullGrid, mqhoaTask } from "./mqhoa.ts";
import type { PythonSettings } from "./peer-tuner.ts";
import { pythonEntrants } from "./searches.ts";
import { scenarioTask, type Task } from "./task.ts";
import { manyTasks, steppedTask, yahpoNames, yahpoTask } from "./yahpo.ts";
import { SCENARIOS, type ScenarioName } from "./yahpo-model.ts";

export const gp = { library: "optuna", sampler: "GPSampler" } satisfies PythonSettings;
const tpe: PythonSettings = {
  library: "optuna",
  sampler: "TPESampler",
  options: { multivariate: true, group: true, constant_liar: true },
};
const smac: PythonSettings = {
  library: "smac",
  facade: "HyperparameterOptimizationFacade",
  retrainAfter: 8,
  initial: 10,
};
const smacOnInstances: PythonSettings = { library: "smac", facade: "AlgorithmConfigurationFacade", retrainAfter: 8 };

export const suite: Contest = {
  name: "suite",
  tasks: () => yahpoNames("suite"),
  peers: pythonEntrants({ "optuna-gp": gp, "optuna-tpe": tpe, smac }, yahpoTask, { work: 100 }),
};

export const SIXTEEN_SLOTS = { work: 100, slots: 16 };
export const slots: Contest = {
  name: "slots",
  tasks: suite.tasks,
  peers: pythonEntrants({ "optuna-gp": gp, "optuna-tpe": tpe, smac }, yahpoTask, SIXTEEN_SLOTS),
};

/** Without pruning, the peers' runs are those of `suite`. Checkpoints matter to SMAC3 alone, which promotes trials. */
export const steps: Contest = {
  name: "steps",
  tasks: () => yahpoNames("suite", "lcbench"),
  peers: pythonEntrants(
    {
      "optuna-tpe-hyperband": {
        ...tpe,
        pruner: "HyperbandPruner",
        prunerOptions: { min_resource: 2, max_resource: 52 },
      },
      "optuna-tpe-median": { ...tpe, pruner: "MedianPruner", prunerOptions: { n_warmup_steps: 6 } },
      "optuna-gp-median": { ...gp, pruner: "MedianPruner", prunerOptions: { n_warmup_steps: 18 }, tellsLastCost: true },
      "smac-hyperband": { ...smac, facade: "MultiFidelityFacade", minStep: 5 },
    },
    (name) => steppedTask(name, true),
    { work: 50 },
  ),
};

export const twoObjectives: Contest = {
  name: "two-objectives",
  tasks: () => yahpoNames("twoObjectiveSuite"),
  peers: pythonEntrants(
    {
      "optuna-gp": gp,
      "optuna-tpe": tpe,
      // Its usual population of 50 would leave it one generation.
      "optuna-nsga2": { library: "optuna", sampler: "NSGAIISampler", options: { population_size: 12 } },
      "smac-parego": smac,
    },
    (name) => yahpoTask(name, 2),
    { work: 100 },
  ),
};

export const manyTasksOf = (scenario: string): Task => scenarioTask(manyTasks(scenario as ScenarioName));
export const acrossTasks: Contest = {
  name: "many-tasks",
  tasks: () => [...SCENARIOS],
  peers: {
    irace: iraceEntrant({ testType: "t-test", firstTest: 3 }, manyTasksOf, 2000),
    ...pythonEntrants({ smac: smacOnInstances }, manyTasksOf, { work: 2000 }),
  },
};

/** In conflicts. */
export const PEER_SPEND = 400_000;
export const cadical: Contest = {
  name: "cadical",
  tasks: () => [cadicalTask.name],
  peers: {
    irace: iraceEntrant({ capping: true, boundMax: CUTOFF, boundPar: PENALTY }, () => cadicalTask, PEER_SPEND),
    ...pythonEntrants({ smac: { ...smacOnInstances, logCosts: true } }, () => cadicalTask, { work: PEER_SPEND }),
  },
};

export const mqhoaGrid: Contest = { name: "mqhoa", tasks: () => [mqhoaTask.name], peers: { grid: fullGrid } };

export const CHECK_TRIALS = 40;
function check(name: string, tasks: Task[]): Contest {
  const taskOf = (wanted: string): Task => tasks.find((task) => task.name === wanted)!;
  return {
    name,
    tasks: () => tasks.map((task) => task.name),
    peers: pythonEntrants({ "optuna-gp": gp, "optuna-tpe": tpe }, taskOf, { work: CHECK_TRIALS }),
  };
}
export const functions = check("functions", functionTasks);
export const models = check("models", modelTasks);

export const CONTESTS = [suite, slots, steps, twoObjectives, acrossTasks, cadical, mqhoaGrid, functions, models];
