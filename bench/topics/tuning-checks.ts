import type { Figure } from "../figure.ts";
import { functionTasks, modelTasks } from "../support/contests/checks.ts";
import { compare, recordedPeers } from "../support/contests/compare.ts";
import type { Contest } from "../support/contests/contest.ts";
import { CHECK_TRIALS, functions, models } from "../support/contests/contests.ts";
import { finalCost } from "../support/contests/curves.ts";
import { ownCurve } from "../support/contests/searches.ts";
import type { Task } from "../support/contests/task.ts";
import { withModules } from "../support/python.ts";

async function check(
  contest: Contest,
  tasks: Task[],
  unit: string,
  score: (cost: number) => number,
): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const task of tasks) {
    const figure = await compare({
      name: `${task.name}, all at ${CHECK_TRIALS} trials`,
      unit,
      peers: recordedPeers(contest),
      tasks: [task.name],
      ours: async (_, seed) => score(finalCost(await ownCurve(task, { seed, work: CHECK_TRIALS }))),
      theirs: (curve) => score(finalCost(curve)),
      hasTarget: false,
    });
    figures.push(figure);
  }
  return figures;
}

export default async (): Promise<Figure[]> => [
  ...(await check(functions, functionTasks, "log10 of the excess", Math.log10)),
  ...(await withModules("sklearn", () => check(models, modelTasks, "loss", (loss) => loss))),
];
