import type { BackgroundLoad, Instance } from "../instance.ts";
import { finishUnderLoad } from "../scoring/timeline.ts";
import { leastCost } from "./shortlist.ts";

/** Under changing load each set of tasks costs a walk through time, so only this many are tried. */
const MAX_SETS_UNDER_LOAD = 256;

/**
 * Any set of tasks starts after its least head, needs its weighted work from all machines together, and is
 * followed by its least tail. The sets tried are those with the latest heads, and those with the longest tails.
 */
export function workBound(instance: Instance, weights: Float64Array, heads: Float64Array, tails: Float64Array): number {
  const { tasks, edges, release, load } = instance;
  const pooled = load && pooledLoad(load, weights);
  const stride = load ? Math.ceil(tasks / MAX_SETS_UNDER_LOAD) : 1;
  const costs = heads.map((_, task) => leastCost(instance, weights, task));
  let bound = 0;
  for (const keys of edges ? [heads, tails] : [heads]) {
    const order = [...keys.keys()];
    if (edges || release) order.sort((a, b) => keys[b]! - keys[a]!);
    let [head, work, tail] = [Infinity, 0, Infinity];
    for (const [position, task] of order.entries()) {
      head = Math.min(head, heads[task]!);
      tail = Math.min(tail, tails[task]!);
      work += costs[task]!;
      if ((tasks - 1 - position) % stride !== 0) continue;
      bound = Math.max(bound, (pooled ? finishUnderLoad(pooled, head, work) : head + work) + tail);
    }
  }
  return bound;
}

/** The k longest tasks can use at most k machines at once, at best the k fastest (Liu and Yang 1974). */
export function longestTasksBound({ speeds, tasks, machines }: Instance): number {
  if (!speeds) return 0;
  const [lengths, mips] = [speeds.length.toSorted().reverse(), speeds.mips.toSorted().reverse()];
  let [length, speed, bound] = [0, 0, 0];
  for (let count = 0; count < Math.min(tasks, machines); count++) {
    length += lengths[count]!;
    speed += mips[count]!;
    bound = Math.max(bound, length / speed);
  }
  return bound;
}

/** All machines as one, whose share is the weighted mean of theirs. */
function pooledLoad(load: readonly BackgroundLoad[], weights: Float64Array): BackgroundLoad {
  const changes = load
    .flatMap(({ from, share }, machine) =>
      Array.from(from, (time, step) => ({ time, by: weights[machine]! * (share[step]! - (share[step - 1] ?? 0)) })),
    )
    .sort((a, b) => a.time - b.time);
  const shares = new Map<number, number>();
  let share = 0;
  for (const { time, by } of changes) {
    share += by;
    // Rounded up by more than the running sum can lose, since too high a share only weakens the bound.
    shares.set(time, share + changes.length * Number.EPSILON);
  }
  return { from: Float64Array.from(shares.keys()), share: Float64Array.from(shares.values()) };
}
