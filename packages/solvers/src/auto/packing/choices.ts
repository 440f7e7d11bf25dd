import type { Random } from "@sweeplab/core";
import type { Instance } from "@sweeplab/scheduling";
import { ROUNDING } from "../../operators/constants.ts";

/** Some of an instance's machines, to be refilled with the tasks that they hold now so that none passes `target`. */
export interface Packing {
  instance: Instance;
  /** Per machine of the instance: its dual weight. A task's cost on a machine is weight × time. */
  weights: Float64Array;
  assignment: Int32Array;
  machines: Int32Array;
  /** Seconds. */
  target: number;
}

export interface Option {
  /** An index into the packing's `machines`. */
  machine: number;
  seconds: number;
  /** The cost above the task's cheapest, in units of `Choices.unit`. */
  regret: number;
  /** How likely the task is to end up here in a schedule that meets the target. */
  chance: number;
}

/** A task that is worth trying on several machines. The first option is its cheapest. */
export interface Choice {
  task: number;
  options: Option[];
}

export interface Choices {
  open: Choice[];
  /** The assignment with each task of the packing on its cheapest machine. */
  cheapest: Int32Array;
  /** Per machine of the packing: seconds from its load under `cheapest` to the target. May be negative. */
  room: Float64Array;
  /** The cost that makes an option e times less likely. */
  unit: number;
}

/** Costs this close, as a ratio, are a tie, which the task's present machine wins. */
const TIE = 1 - ROUNDING;
const MAX_REGRET = 8;
const MAX_OPTIONS = 6;
const MAX_OPEN_PER_MACHINE = 64;

/**
 * In any schedule, the regrets of the tasks and the weighted idle time of the machines add up to the gap between
 * makespan and bound. A tight target therefore fixes most tasks, and leaves the others two or three options.
 * `sharpness` is that gap in units per machine. Gives nothing if these machines cannot meet the target.
 */
export function choicesOf(packing: Packing, sharpness: number, random: Random): Choices | undefined {
  const { instance, weights, assignment, machines, target } = packing;
  const isPacked = new Uint8Array(instance.machines);
  for (const machine of machines) isPacked[machine] = 1;
  const cheapest = assignment.slice();
  const loads = new Float64Array(instance.machines);
  const margins: { task: number; margin: number }[] = [];
  for (let task = 0; task < instance.tasks; task++) {
    if (!isPacked[assignment[task]!]) continue;
    margins.push({ task, margin: moveToCheapest(packing, task, cheapest) });
    loads[cheapest[task]!]! += instance.times[task * instance.machines + cheapest[task]!]!;
  }
  const room = Float64Array.from(machines, (machine) => target - loads[machine]!);
  const spare = room.reduce((total, seconds, index) => total + seconds * weights[machines[index]!]!, 0);
  if (!(spare > 0)) return undefined;

  const unit = spare / (sharpness * machines.length);
  const open = random
    .shuffle(margins.filter(({ margin }) => margin < MAX_REGRET * unit))
    .sort((a, b) => a.margin - b.margin)
    .slice(0, MAX_OPEN_PER_MACHINE * machines.length)
    .map(({ task }) => ({ task, options: optionsOf(packing, task, cheapest[task]!, unit, random) }))
    .filter(({ options }) => options.length > 1);
  return { open, cheapest, room, unit };
}

/**
 * A first guess at the gap between the bound and the best makespan, in seconds: the fewer tasks have a second machine
 * that is nearly as cheap, the wider. On random matrices of most classes and sizes it is right within a factor of two.
 */
export function likelyGap(packing: Packing): number {
  const { instance, machines } = packing;
  const cheapest = packing.assignment.slice();
  const margins = Float64Array.from(packing.assignment, (_, task) => moveToCheapest(packing, task, cheapest)).sort();
  return machines.length * margins[Math.min(8 * machines.length, instance.tasks >> 2)]!;
}

/** Puts the task on its cheapest machine, and returns how much dearer the next one is. */
function moveToCheapest({ instance, weights, machines, target }: Packing, task: number, cheapest: Int32Array): number {
  const { times } = instance;
  const row = task * instance.machines;
  const present = cheapest[task]!;
  let least = Infinity;
  let second = Infinity;
  for (let index = 0; index < machines.length; index++) {
    const machine = machines[index]!;
    const cost = weights[machine]! * times[row + machine]! * (machine === present ? TIE : 1);
    if (cost >= second || times[row + machine]! > target) continue;
    second = Math.max(cost, least);
    if (cost >= least) continue;
    least = cost;
    cheapest[task] = machine;
  }
  return least > 0 ? second - least : Infinity;
}

function optionsOf(packing: Packing, task: number, home: number, unit: number, random: Random): Option[] {
  const { instance, weights, machines, target } = packing;
  const row = task * instance.machines;
  const least = weights[home]! * instance.times[row + home]!;
  const ranked: { option: Option; rank: number }[] = [];
  machines.forEach((machine, index) => {
    const seconds = instance.times[row + machine]!;
    const regret = (weights[machine]! * seconds - least) / unit;
    if (machine !== home && (regret > MAX_REGRET || seconds > target)) return;
    const option = { machine: index, seconds, regret, chance: Math.exp(-regret) };
    // A little noise varies which of many equal machines make the cut.
    ranked.push({ option, rank: machine === home ? -1 : regret + random.float() / 2 });
  });
  const options = ranked
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_OPTIONS)
    .map(({ option }) => option);
  const total = options.reduce((sum, { chance }) => sum + chance, 0);
  for (const option of options) option.chance /= total;
  return options;
}
