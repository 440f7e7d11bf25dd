import { InputError } from "@sweeplab/core";

export const MAX_TASKS = 2_000_000;
export const MAX_MACHINES = 10_000;
/** Tasks × machines. At 8 bytes each, the largest matrix still fits in one Redis value. */
export const MAX_TIMES = 50_000_000;
const MAX_EDGES = 5_000_000;
export const MAX_UNZIPPED_BYTES = 256 * 1024 * 1024;
/** Keeps every sum and product of an instance's numbers finite. */
export const MAX_VALUE = 1e30;

/** Call it before allocating, so that a size written in a header or a sweep file costs nothing. */
export function checkSize(tasks: number, machines: number, edges = 0): void {
  const limits: [number, string, number][] = [
    [tasks, "tasks", MAX_TASKS],
    [machines, "machines", MAX_MACHINES],
    [tasks * machines, `run times (${tasks} tasks × ${machines} machines)`, MAX_TIMES],
    [edges, "edges", MAX_EDGES],
  ];
  for (const [count, what, limit] of limits) {
    if (count > limit) throw new InputError(`${count} ${what} are too many; the limit is ${limit} for one instance`);
  }
  if (tasks === 0) throw new InputError("there are no tasks; an instance needs at least one");
  if (machines === 0) throw new InputError("there are no machines; an instance needs at least one");
}
