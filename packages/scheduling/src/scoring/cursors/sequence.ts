import type { Instance } from "../../instance.ts";
import { childrenOf, parentsOf } from "../../precedence.ts";

/** Takes the item at position `from` out of `order` and puts it back at `to`. */
export function shift(order: Int32Array, from: number, to: number): void {
  const task = order[from]!;
  if (from < to) order.copyWithin(from, from + 1, to + 1);
  else order.copyWithin(to + 1, to, from);
  order[to] = task;
}

/** A parents-first order of tasks that knows where each task is, and how far it may shift. */
export class Sequence {
  readonly order: Int32Array;
  /** Per task: its index in `order`. */
  readonly positions: Int32Array;

  constructor(
    private readonly instance: Instance,
    order: Int32Array,
  ) {
    this.order = new Int32Array(order.length);
    this.positions = new Int32Array(order.length);
    this.set(order);
  }

  set(order: Int32Array): void {
    this.order.set(order);
    for (let position = 0; position < order.length; position++) this.positions[order[position]!] = position;
  }

  /** The first position that keeps `task` after its parents. */
  earliest(task: number): number {
    if (!this.instance.edges) return 0;
    const parents = parentsOf(this.instance);
    let position = 0;
    for (let slot = parents.first[task]!; slot < parents.first[task + 1]!; slot++) {
      position = Math.max(position, this.positions[parents.task[slot]!]! + 1);
    }
    return position;
  }

  /** The last position that keeps `task` before its children. */
  latest(task: number): number {
    let position = this.order.length - 1;
    if (!this.instance.edges) return position;
    const children = childrenOf(this.instance);
    for (let slot = children.first[task]!; slot < children.first[task + 1]!; slot++) {
      position = Math.min(position, this.positions[children.task[slot]!]! - 1);
    }
    return position;
  }

  place(task: number, position: number): void {
    const { order, positions } = this;
    const from = positions[task]!;
    shift(order, from, position);
    for (let index = Math.min(from, position), last = Math.max(from, position); index <= last; index++) {
      positions[order[index]!] = index;
    }
  }
}
