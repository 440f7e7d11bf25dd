import FlatQueue from "flatqueue";
import type { Instance } from "./instance.ts";
import { perInstance } from "./per-instance.ts";

/** Every task's parents, or children: those of task `t` are at the indexes from `first[t]` up to `first[t + 1]`. */
export interface Relatives {
  readonly first: Int32Array;
  readonly task: Int32Array;
  /** The edge's communication cost. */
  readonly cost: Float64Array;
}

function relatives({ tasks, edges }: Instance, own: "from" | "to", other: "from" | "to"): Relatives {
  const first = new Int32Array(tasks + 1);
  const task = new Int32Array(edges?.cost.length ?? 0);
  const cost = new Float64Array(task.length);
  if (!edges) return { first, task, cost };
  for (const owner of edges[own]) first[owner + 1]!++;
  for (let owner = 0; owner < tasks; owner++) first[owner + 1]! += first[owner]!;
  const next = first.slice();
  edges[own].forEach((owner, edge) => {
    const slot = next[owner]!++;
    task[slot] = edges[other][edge]!;
    cost[slot] = edges.cost[edge]!;
  });
  return { first, task, cost };
}

export const parentsOf = perInstance((instance) => relatives(instance, "to", "from"));
export const childrenOf = perInstance((instance) => relatives(instance, "from", "to"));

/** Every task once: of those whose parents are listed, always the one with the lowest key, then the lowest index. */
export function orderBy(instance: Instance, keys: ArrayLike<number>): Int32Array {
  const sorted = Int32Array.from({ length: instance.tasks }, (_, task) => task).sort(
    (a, b) => keys[a]! - keys[b]! || a - b,
  );
  if (!instance.edges) return sorted;

  const parents = parentsOf(instance);
  const children = childrenOf(instance);
  const waitingFor = new Int32Array(instance.tasks);
  const rank = new Int32Array(instance.tasks);
  const ready = new FlatQueue<number>();
  sorted.forEach((task, position) => {
    rank[task] = position;
    waitingFor[task] = parents.first[task + 1]! - parents.first[task]!;
    if (waitingFor[task] === 0) ready.push(task, position);
  });
  return sorted.map(() => {
    const task = ready.pop()!;
    for (let slot = children.first[task]!; slot < children.first[task + 1]!; slot++) {
      const child = children.task[slot]!;
      if (--waitingFor[child]! === 0) ready.push(child, rank[child]!);
    }
    return task;
  });
}

/** The order of a schedule that gives none: instance order, parents first. */
export const defaultOrder = perInstance((instance) => orderBy(instance, new Uint8Array(instance.tasks)));

/** By release time, parents first. */
export const arrivalOrder = (instance: Instance): Int32Array =>
  instance.release ? orderBy(instance, instance.release) : defaultOrder(instance);
