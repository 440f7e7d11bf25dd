// Whole searches by us or a peer, and the curves that they leave.
import { createStrategy, type SearchSettings } from "@sweeplab/search";
import type { Entrant } from "./contest.ts";
import { type Curve, improvements } from "./curves.ts";
import { PeerTuner, type PythonSettings } from "./peer-tuner.ts";
import { type Simulation, simulate, type Tuner } from "./simulate.ts";
import type { Task } from "./task.ts";

export type Effort = Omit<Simulation, "seed">;

/**
 * Improvements among the trials that ran in full, by work on one slot and by seconds on several. A task with a
 * held-out cost gives that of the search's winner instead.
 */
export async function searchCurve(task: Task, tuner: Tuner, simulation: Simulation): Promise<Curve> {
  const points: Curve = [];
  let end = 0;
  for await (const { seen, costs, spent, endsAt } of simulate(task, tuner, simulation)) {
    end = simulation.slots ? endsAt : spent;
    if (!seen.isCut) points.push([end, ...costs]);
  }
  if (task.heldOutCost) return [[simulation.work, await task.heldOutCost((await tuner.finalists(1))[0]!)], [end]];
  return [...improvements(points), [end]];
}

/** SWEEPLAB_STRATEGY puts another of our strategies in the contests. */
export const OUR_STRATEGY = (process.env.SWEEPLAB_STRATEGY ?? "auto") as SearchSettings["strategy"];

export function ownCurve(task: Task, simulation: Simulation, strategy = OUR_STRATEGY): Promise<Curve> {
  const { work, seed, slots = 1 } = simulation;
  return searchCurve(task, createStrategy({ strategy, seed, trials: work + slots - 1 }, task.scope), simulation);
}

function pythonEntrant(settings: PythonSettings, taskOf: (name: string) => Task, effort: Effort): Entrant {
  return {
    settings: { ...settings, ...effort },
    async record(name, seed) {
      const task = taskOf(name);
      const tuner = await PeerTuner.start(settings, task, seed, effort.work);
      const curve = await searchCurve(task, tuner, { ...effort, seed });
      return { version: tuner.version, cpuSeconds: tuner.cpuSeconds, curve };
    },
  };
}

export const pythonEntrants = (
  peers: Record<string, PythonSettings>,
  taskOf: (name: string) => Task,
  effort: Effort,
): Record<string, Entrant> =>
  Object.fromEntries(Object.entries(peers).map(([name, settings]) => [name, pythonEntrant(settings, taskOf, effort)]));
