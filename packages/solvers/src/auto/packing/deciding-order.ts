import type { Random } from "@sweeplab/core";
import { lowestOf } from "../../operators/lowest.ts";
import type { Choice, Option } from "./choices.ts";

/**
 * The order in which to decide. Long tasks come early, so that short ones can make up for them. A higher `focus` also
 * finishes some machines before others, so that the beam need not get them all right at once.
 */
export function inDecidingOrder(open: Choice[], weights: Float64Array, focus: number, random: Random): Choice[] {
  const turns = machineTurns(open, weights.length, random);
  return open
    .map((choice) => {
      const [first, second] = choice.options as [Option, Option];
      const turn = Math.min(turns[first.machine]!, turns[second.machine]!) / weights.length;
      return { choice, key: focus * turn - Math.log(weights[first.machine]! * first.seconds) - second.regret / 10 };
    })
    .sort((a, b) => a.key - b.key)
    .map(({ choice }) => choice);
}

/** Per pair of machines, at `one * machines + other`: about how many tasks could go to either. */
export function sharedTasks(open: Choice[], machines: number): Float64Array {
  const shared = new Float64Array(machines * machines);
  for (const { options } of open) {
    for (const one of options) {
      for (const other of options) {
        if (one !== other) shared[one.machine * machines + other.machine]! += one.chance * other.chance;
      }
    }
  }
  return shared;
}

/** Per machine: its turn. Next is always the one that shares the fewest tasks with those still to come. */
function machineTurns(open: Choice[], machines: number, random: Random): Int32Array {
  const shared = sharedTasks(open, machines);
  const pending = Float64Array.from({ length: machines }, () => random.float());
  for (let pair = 0; pair < shared.length; pair++) pending[pair % machines]! += shared[pair]!;
  const turns = new Int32Array(machines);
  for (let turn = 0; turn < machines; turn++) {
    const next = lowestOf(machines, (machine) => pending[machine]!);
    turns[next] = turn;
    pending[next] = Infinity;
    for (let machine = 0; machine < machines; machine++) pending[machine]! -= shared[next * machines + machine]!;
  }
  return turns;
}
