import { quote } from "@sweeplab/core";
import type { Instance } from "../instance.ts";

/** A solver's schedule breaks the rules. It fails that trial. */
export class ScheduleError extends Error {
  override readonly name = "ScheduleError";
}

/** A schedule that is known to be valid, with its order spelt out. */
export interface CheckedSchedule {
  readonly assignment: Int32Array;
  readonly order: Int32Array;
}

export function indexError(name: string, value: unknown, bound: number): ScheduleError {
  return new ScheduleError(`${name} is ${quote(value)}; expected a whole number from 0 to ${bound - 1}`);
}

/** Copies one index below `bound` per item of `into`, or says what is wrong with `list`. */
export function copyIndexes(name: string, list: unknown, bound: number, into: Int32Array): Int32Array {
  if (!Array.isArray(list) && !ArrayBuffer.isView(list)) {
    throw new ScheduleError(`${name} is ${quote(list)}; expected a list with one number per task`);
  }
  const values = list as ArrayLike<unknown>;
  if (values.length !== into.length) {
    throw new ScheduleError(`${name} has ${values.length} items; expected ${into.length}, one per task`);
  }
  if (list instanceof Int32Array || list instanceof Uint8Array) {
    into.set(list);
    if (areBelow(into, bound)) return into;
  }
  for (let index = 0; index < into.length; index++) {
    const value = values[index];
    if (typeof value !== "number" || value >>> 0 !== value || value >= bound) {
      throw indexError(`${name}[${index}]`, value, bound);
    }
    into[index] = value;
  }
  return into;
}

function areBelow(indexes: Int32Array, bound: number): boolean {
  for (let index = 0; index < indexes.length; index++) if (indexes[index]! >>> 0 >= bound) return false;
  return true;
}

/** Throws unless `order`, whose items are tasks, lists each once and after its parents. Fills in `positions`. */
export function checkOrder({ edges }: Instance, order: Int32Array, positions: Int32Array): void {
  positions.fill(-1);
  for (let position = 0; position < order.length; position++) {
    const task = order[position]!;
    if (positions[task] !== -1) throw new ScheduleError(`order lists task ${task} twice; expected every task once`);
    positions[task] = position;
  }
  if (!edges) return;
  const { from, to } = edges;
  for (let edge = 0; edge < from.length; edge++) {
    if (positions[from[edge]!]! > positions[to[edge]!]!) {
      throw new ScheduleError(`order lists task ${to[edge]} before its parent ${from[edge]}; parents come first`);
    }
  }
}
