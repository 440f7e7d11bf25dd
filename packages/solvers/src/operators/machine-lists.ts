// Genetic operators for a chromosome with one gene per machine, whose value is that machine's list of tasks.
import type { Random } from "@sweeplab/core";
import { childrenOf, type Instance, parentsOf } from "@sweeplab/scheduling";
import { otherMachine, skip } from "./draws.ts";
import { logOfNoMutation } from "./genetic.ts";

/**
 * All machines' lists, in the form that the evaluator scores without a conversion:
 * a machine's list is the tasks that `assignment` gives it, as `order` has them.
 */
export interface MachineLists {
  readonly assignment: Int32Array;
  /** Shared between chromosomes, so it is replaced and never changed. */
  order: Int32Array | undefined;
}

/**
 * Gives each chromosome the other's whole list for every machine that is marked with a 1.
 * Every task must stay on one list. So one that arrives leaves the list that it was on, and one that is displaced goes
 * to the machine that the other chromosome had it on.
 */
export function exchangeLists(instance: Instance, first: MachineLists, second: MachineLists, marked: Uint8Array): void {
  const [a, b] = [first.assignment, second.assignment];
  if (first.order && second.order && first.order !== second.order) {
    const isExchanged = (task: number): boolean => (marked[a[task]!]! | marked[b[task]!]!) === 1;
    [first.order, second.order] = [
      mergeOrders(instance, first.order, second.order, isExchanged),
      mergeOrders(instance, second.order, first.order, isExchanged),
    ];
  }
  for (let task = 0; task < a.length; task++) {
    const difference = (a[task]! ^ b[task]!) & -(marked[a[task]!]! | marked[b[task]!]!);
    a[task]! ^= difference;
    b[task]! ^= difference;
  }
}

/** Exchanged tasks take their positions in `other`, and the rest keep those in `own`, as far as parents allow. */
function mergeOrders(
  instance: Instance,
  own: Int32Array,
  other: Int32Array,
  isExchanged: (task: number) => boolean,
): Int32Array {
  const parents = parentsOf(instance);
  const children = childrenOf(instance);
  const merged = new Int32Array(own.length);
  // A task is placed once its position is reached and all its parents are placed. This counts those events.
  const events = new Int32Array(own.length);
  let placed = 0;
  const advance = (task: number): void => {
    if (++events[task]! > parents.first[task + 1]! - parents.first[task]!) merged[placed++] = task;
  };
  for (let position = 0, announced = 0; position < own.length; position++) {
    if (!isExchanged(own[position]!)) advance(own[position]!);
    if (isExchanged(other[position]!)) advance(other[position]!);
    for (; announced < placed; announced++) {
      const parent = merged[announced]!;
      for (let slot = children.first[parent]!; slot < children.first[parent + 1]!; slot++)
        advance(children.task[slot]!);
    }
  }
  return merged;
}

/** `expected` times on average, a random machine that has tasks passes one of them to another machine. */
export function mutateLists(assignment: Int32Array, machines: number, expected: number, random: Random): void {
  if (expected === 0 || machines === 1) return;
  const { length } = assignment;
  // As many mutations as a chromosome with a gene per task would get, so that the two compare fairly.
  const logOfStaying = logOfNoMutation(expected, length);
  for (let drawn = skip(random, logOfStaying); drawn < length; drawn += 1 + skip(random, logOfStaying)) {
    let machine = random.below(machines);
    while (!assignment.includes(machine)) machine = random.below(machines);
    let task = random.below(length);
    while (assignment[task] !== machine) task = random.below(length);
    assignment[task] = otherMachine(random.int32(), machines, machine);
  }
}
