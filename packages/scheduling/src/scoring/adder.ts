import type { Instance } from "../instance.ts";
import { indexError } from "./schedule-check.ts";

/** The kinds of array that are scored as they are, without a copy. */
export type DirectAssignment = Int32Array | Uint8Array;

/**
 * Adds up each machine's busy time: the hottest loop of most sweeps.
 * Four tasks in a row add to four separate banks, so that no addition waits for the one before.
 */
export class Adder {
  private readonly banks: Float64Array;
  private viewed: { bytes: Uint8Array; view: DataView } | undefined;

  constructor(private readonly instance: Instance) {
    this.banks = new Float64Array(4 * instance.machines);
  }

  /** Fills in `busy`, as if no machine had background load. */
  add(assignment: DirectAssignment, busy: Float64Array): void {
    const { banks } = this;
    const { tasks, machines, times } = this.instance;
    for (let slot = 0; slot < banks.length; slot++) banks[slot] = 0;
    const added =
      assignment instanceof Int32Array
        ? addWords(assignment, times, machines, banks)
        : addBytes(this.viewOf(assignment), tasks, times, machines, banks);
    for (let task = added; task < tasks; task++) {
      const machine = assignment[task]!;
      if (machine >>> 0 >= machines) throw indexError(`assignment[${task}]`, machine, machines);
      banks[machine]! += times[task * machines + machine]!;
    }
    for (let machine = 0; machine < machines; machine++) {
      busy[machine] =
        banks[machine]! + banks[machine + machines]! + banks[machine + 2 * machines]! + banks[machine + 3 * machines]!;
    }
  }

  private viewOf(bytes: Uint8Array): DataView {
    if (this.viewed?.bytes !== bytes)
      this.viewed = { bytes, view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length) };
    return this.viewed.view;
  }
}

/** Adds four tasks whose times start at `row`, unless one of their machines does not exist. */
function addFour(
  a: number,
  b: number,
  c: number,
  d: number,
  row: number,
  times: Float64Array,
  machines: number,
  banks: Float64Array,
): boolean {
  if (a >>> 0 >= machines || b >>> 0 >= machines || c >>> 0 >= machines || d >>> 0 >= machines) return false;
  const second = (b + machines) | 0;
  const third = (c + machines + machines) | 0;
  const fourth = (d + machines + machines + machines) | 0;
  banks[a]! += times[(row + a) | 0]!;
  banks[second]! += times[(row + second) | 0]!;
  banks[third]! += times[(row + third) | 0]!;
  banks[fourth]! += times[(row + fourth) | 0]!;
  return true;
}

/** Returns how many tasks it added. */
function addWords(words: Int32Array, times: Float64Array, machines: number, banks: Float64Array): number {
  const last = words.length - 4;
  let task = 0;
  for (; task <= last; task = (task + 4) | 0) {
    const row = Math.imul(task, machines);
    if (!addFour(words[task]!, words[task | 1]!, words[task | 2]!, words[task | 3]!, row, times, machines, banks))
      break;
  }
  return task;
}

function addBytes(bytes: DataView, tasks: number, times: Float64Array, machines: number, banks: Float64Array): number {
  const last = tasks - 4;
  let task = 0;
  for (; task <= last; task = (task + 4) | 0) {
    const row = Math.imul(task, machines);
    const four = bytes.getInt32(task, true);
    if (!addFour(four & 255, (four >> 8) & 255, (four >> 16) & 255, four >>> 24, row, times, machines, banks)) break;
  }
  return task;
}
