import type { Instance } from "../instance.ts";
import { indexError } from "./schedule-check.ts";

/** The kinds of array that are scored as they are, without a copy. */
export type DirectAssignment = Int32Array | Uint8Array;

/** Up to this many machines, a byte can name a place in any of the four banks, and bytes are scored fastest. */
export const MAX_BYTE_MACHINES = 64;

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

/** Returns how many tasks it added: whole fours, up to the first with a machine that does not exist. */
function addWords(words: Int32Array, times: Float64Array, machines: number, banks: Float64Array): number {
  const last = words.length - 4;
  let task = 0;
  for (; task <= last; task = (task + 4) | 0) {
    const a = words[task]!;
    let b = words[task | 1]!;
    let c = words[task | 2]!;
    let d = words[task | 3]!;
    if (a >>> 0 >= machines || b >>> 0 >= machines || c >>> 0 >= machines || d >>> 0 >= machines) break;
    b = (b + machines) | 0;
    c = (c + machines + machines) | 0;
    d = (d + machines + machines + machines) | 0;
    addFour(a, b, c, d, Math.imul(task, machines), times, banks);
  }
  return task;
}

/** Like `addWords`, but checks four machines and finds their banks with one addition each. */
function addBytes(bytes: DataView, tasks: number, times: Float64Array, machines: number, banks: Float64Array): number {
  if (machines > MAX_BYTE_MACHINES) return 0;
  const overflows = Math.imul(128 - machines, 0x01010101);
  const bankStarts = Math.imul(machines, 0x03020100);
  const last = tasks - 4;
  let task = 0;
  for (; task <= last; task = (task + 4) | 0) {
    const four = bytes.getInt32(task, true);
    if ((four | (four + overflows)) & ~0x7f7f7f7f) break;
    const slots = (four + bankStarts) | 0;
    addFour(
      slots & 255,
      (slots >> 8) & 255,
      (slots >> 16) & 255,
      slots >>> 24,
      Math.imul(task, machines),
      times,
      banks,
    );
  }
  return task;
}

/** The banks are laid out like four rows of `times`, so one slot serves for both. */
function addFour(
  a: number,
  b: number,
  c: number,
  d: number,
  row: number,
  times: Float64Array,
  banks: Float64Array,
): void {
  banks[a]! += times[(row + a) | 0]!;
  banks[b]! += times[(row + b) | 0]!;
  banks[c]! += times[(row + c) | 0]!;
  banks[d]! += times[(row + d) | 0]!;
}
