import { type Instance, perInstance } from "@sweeplab/scheduling";

/** Each task's machines from the best suited to the worst, so that near ranks mean similar machines. */
export interface MachineRanks {
  /** Per machine: 1 / its time for all tasks, which makes seconds on a fast and on a slow machine comparable. */
  readonly weights: Float64Array;
  /** `machineAt[task * machines + rank]`, by time × weight. */
  readonly machineAt: Uint16Array;
}

/** Per machine: its time for all tasks. */
export function machineTotals({ machines, times }: Instance): Float64Array {
  const totals = new Float64Array(machines);
  for (let row = 0; row < times.length; row += machines) {
    for (let machine = 0; machine < machines; machine++) totals[machine]! += times[row + machine]!;
  }
  return totals;
}

export const machineRanks = perInstance((instance): MachineRanks => {
  const { tasks, machines, times } = instance;
  const weights = machineTotals(instance).map((total) => (Number.isFinite(1 / total) ? 1 / total : 1));

  // A key holds the share of the machine's total in its high digits and the machine in its low ones, for a native sort.
  // Rounding the share also makes machines that differ only in speed tie, so that they keep their own order.
  const keys = new Float64Array(machines);
  const machineAt = new Uint16Array(tasks * machines);
  for (let row = 0; row < times.length; row += machines) {
    for (let machine = 0; machine < machines; machine++) {
      keys[machine] = Math.round(times[row + machine]! * weights[machine]! * 1e11) * 0x10000 + machine;
    }
    keys.sort();
    for (let rank = 0; rank < machines; rank++) machineAt[row + rank] = keys[rank]!;
  }
  return { weights, machineAt };
});
