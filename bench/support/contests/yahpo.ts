// Tuning tasks from YAHPO Gym. A task's name is its scenario and OpenML number, such as "lcbench/167168".
import { type Params, Random } from "@sweeplab/core";
import { mean } from "@sweeplab/stats";
import { type Scenario, times } from "../tuning/scenario.ts";
import { curvesFile, readLines } from "./curves.ts";
import { steppedTrial } from "./stepped.ts";
import { fullTrial, type Task } from "./task.ts";
import { type Prediction, SCENARIOS, type ScenarioName, type YahpoModel, yahpoModel } from "./yahpo-model.ts";

/** `design` has the tasks of neither suite. */
export function yahpoNames(set: "suite" | "twoObjectiveSuite" | "design" | "all", scenario?: ScenarioName): string[] {
  return (scenario ? [scenario] : SCENARIOS).flatMap((one) => {
    const { tasks, suite, twoObjectiveSuite } = yahpoModel(one).file;
    const all = Object.keys(tasks);
    const design = all.filter((task) => ![...suite, ...twoObjectiveSuite.tasks].includes(task));
    return { suite, twoObjectiveSuite: twoObjectiveSuite.tasks, design, all }[set].map((task) => `${one}/${task}`);
  });
}

export const modelOf = (name: string): YahpoModel => yahpoModel(name.split("/")[0] as ScenarioName);

export const predict = (name: string, configurations: readonly Params[]): Promise<Prediction[]> =>
  modelOf(name).predict(name.split("/")[1]!, configurations);

export function yahpoTask(name: string, objectives: 1 | 2 = 1): Task {
  return {
    name,
    scope: {
      space: modelOf(name).space,
      instances: 1,
      seeds: undefined,
      deterministic: true,
      ...(objectives > 1 && { objectives }),
    },
    objectives,
    async run({ params }) {
      const { error, second, seconds } = (await predict(name, [params]))[0]!;
      return fullTrial([error, second].slice(0, objectives), seconds);
    },
  };
}

/** An `lcbench` task whose trials report each epoch, and obey their limits. */
export function steppedTask(name: string, checkpoints: boolean): Task {
  const { scope } = yahpoTask(name);
  const steps = modelOf(name).file.fidelity.max;
  return {
    name,
    scope: { ...scope, steps, checkpoints },
    objectives: 1,
    async run({ params, limit = {} }) {
      const epochs = times(Math.min(steps, limit.lastStep ?? steps), (index) => ({ ...params, epoch: index + 1 }));
      const predictions = await predict(name, epochs);
      const outcome = steppedTrial(
        predictions.map(({ error }) => error),
        steps,
        limit,
      );
      return { ...outcome, seconds: predictions[outcome.seen.step! - 1]!.seconds };
    },
  };
}

/** For each objective of a task: the best cost known, and the median cost of random configurations. */
export type Scales = [task: string, objectives: [best: number, median: number][]];
export const SCALES_FILE = curvesFile("yahpo-scales");
let scales: Map<string, Scales[1]> | undefined;

/** 0 at the best cost known, and 1 at the median of random configurations. */
export function regret(name: string, cost: number, objective = 0): number {
  scales ??= new Map(readLines(SCALES_FILE) as Scales[]);
  const [best, median] = scales.get(name)![objective]!;
  return (cost - best) / (median - best);
}

/**
 * One configuration for all of a scenario's tasks: half of them are instances, and the rest score the winner. Costs
 * are regrets, so that every task weighs the same. Split 0 is the one that is reported; design on others.
 */
export function manyTasks(scenario: ScenarioName, split = 0): Scenario {
  const names = yahpoNames("all", scenario);
  Random.of("split", split).shuffle(names);
  const instances = Math.floor(names.length / 2);
  const cost = async (params: Params, name: string): Promise<number> =>
    regret(name, (await predict(name, [params]))[0]!.error);
  return {
    name: scenario,
    space: yahpoModel(scenario).space,
    instances,
    deterministic: true,
    cost: (params, instance) => cost(params, names[instance]!),
    heldOutCost: async (params) => mean(await Promise.all(names.slice(instances).map((name) => cost(params, name)))),
  };
}
