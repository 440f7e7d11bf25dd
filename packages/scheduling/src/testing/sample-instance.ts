import type { Random } from "@sweeplab/core";
import type { BackgroundLoad, Edges, Instance } from "../instance.ts";

export const FEATURES = ["speeds", "edges", "release", "priority", "price", "power", "load", "zeros"] as const;
export type Feature = (typeof FEATURES)[number];

/** A random instance for tests and benchmarks, with only the optional parts that `features` names. */
export function sampleInstance(
  random: Random,
  tasks: number,
  machines: number,
  features: readonly Feature[] = [],
): Instance {
  const has = (feature: Feature): boolean => features.includes(feature);
  const draw = (length: number, min: number, max: number): Float64Array =>
    Float64Array.from({ length }, () => random.between(min, max));

  const length = draw(tasks, 1000, 20000).map((value) => (has("zeros") && random.below(3) === 0 ? 0 : value));
  const mips = draw(machines, 500, 5000);
  const times = Float64Array.from({ length: tasks * machines }, (_, cell) => {
    const speed = has("speeds") ? mips[cell % machines]! : random.between(500, 5000);
    return length[Math.floor(cell / machines)]! / speed;
  });
  return {
    tasks,
    machines,
    times,
    ...(has("speeds") && { speeds: { length, mips } }),
    ...(has("edges") && tasks > 1 && { edges: sampleEdges(random, tasks) }),
    ...(has("release") && { release: draw(tasks, 0, (3 * tasks) / machines) }),
    ...(has("priority") && { priority: draw(tasks, 1, 6).map(Math.floor) }),
    ...(has("price") && { price: draw(machines, 0.01, 0.1) }),
    ...(has("power") && { busyPower: draw(machines, 100, 300), idlePower: draw(machines, 10, 90) }),
    ...(has("load") && { load: Array.from({ length: machines }, () => sampleLoad(random, tasks / machines)) }),
  };
}

/** Up to two parents per task. Parents often have the higher index, which instance order has to respect. */
function sampleEdges(random: Random, tasks: number): Edges {
  const order = random.shuffle(Array.from({ length: tasks }, (_, task) => task));
  const pairs = order.slice(1).flatMap((child, before) => {
    const parents = new Set([order[random.below(before + 1)]!, order[random.below(before + 1)]!]);
    return [...parents].map((parent) => ({ parent, child }));
  });
  return {
    from: Int32Array.from(pairs, ({ parent }) => parent),
    to: Int32Array.from(pairs, ({ child }) => child),
    cost: Float64Array.from(pairs, () => random.between(0, 3)),
  };
}

function sampleLoad(random: Random, period: number): BackgroundLoad {
  const from = Float64Array.from({ length: 6 }, (_, index) => index && (index + random.float()) * period);
  return { from, share: from.map(() => random.between(0.2, 1)) };
}
