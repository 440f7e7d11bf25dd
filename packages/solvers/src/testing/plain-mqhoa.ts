import { defineSolver } from "@sweeplab/scheduling";
import { mqhoa } from "../mqhoa.ts";

function spreadOf(population: readonly Int32Array[]): number {
  let widest = 0;
  for (let task = 0; task < population[0]!.length; task++) {
    let sum = 0;
    let squares = 0;
    for (const genes of population) {
      sum += genes[task]!;
      squares += genes[task]! * genes[task]!;
    }
    widest = Math.max(widest, Math.sqrt(population.length * squares - sum * sum) / population.length);
  }
  return widest;
}

/** MQHOA as its paper reads, with a Box–Muller draw per gene: the yardstick for the results and speed of `mqhoa`. */
export const plainMqhoa = defineSolver({
  name: "plain-mqhoa",
  description: "MQHOA with no optimisation",
  parameters: mqhoa.parameters,
  solve({ instance: { tasks, machines }, params, evaluator, random }) {
    const { lambda, population: size, minScale } = params as Record<"lambda" | "population" | "minScale", number>;
    const population = Array.from({ length: size }, () => new Int32Array(tasks).map(() => random.below(machines)));
    const costs = population.map((genes) => evaluator.score(genes));
    const child = new Int32Array(tasks);
    let spread = spreadOf(population);
    let scale = machines - 1;
    do {
      do {
        let before: number;
        do {
          evaluator.iterate();
          for (const [member, genes] of population.entries()) {
            for (let task = 0; task < tasks; task++) {
              child[task] = Math.min(machines - 1, Math.max(0, Math.round(genes[task]! + scale * random.normal())));
            }
            const cost = evaluator.score(child);
            if (cost >= costs[member]!) continue;
            genes.set(child);
            costs[member] = cost;
          }
          before = spread;
          spread = spreadOf(population);
        } while (Math.abs(spread - before) > scale);

        const best = costs.indexOf(Math.min(...costs));
        const isCopy = (member: number): boolean =>
          population[member]!.every((gene, task) => gene === population[best]![task]);
        const worst = costs.reduce(
          (found, cost, member) => (cost >= costs[found]! && !isCopy(member) ? member : found),
          best,
        );
        population[worst]!.set(population[best]!);
        costs[worst] = costs[best]!;
        spread = spreadOf(population);
      } while (spread > scale);
      scale /= lambda;
    } while (scale > minScale);
  },
});
