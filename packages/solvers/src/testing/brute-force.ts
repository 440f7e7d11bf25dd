import { type Instance, type Metric, metricDirections, metricsOf, orderBy } from "@sweeplab/scheduling";

function* permutations(items: number[]): Generator<number[]> {
  if (items.length === 0) yield [];
  for (const first of items) {
    for (const rest of permutations(items.filter((item) => item !== first))) yield [first, ...rest];
  }
}

/** Each metric's best value over every assignment to two machines and every order. */
export function bruteForce(instance: Instance): Partial<Record<Metric, number>> {
  const tasks = Array.from({ length: instance.tasks }, (_, task) => task);
  const optima: Partial<Record<Metric, number>> = {};
  for (const keys of permutations(tasks)) {
    const order = orderBy(instance, keys);
    for (let bits = 0; bits < 1 << tasks.length; bits++) {
      const metrics = metricsOf(instance, { assignment: tasks.map((task) => (bits >> task) & 1), order });
      for (const [metric, value] of Object.entries(metrics) as [Metric, number][]) {
        const better = metricDirections[metric] === "maximize" ? Math.max : Math.min;
        optima[metric] = better(optima[metric] ?? value, value);
      }
    }
  }
  return optima;
}
