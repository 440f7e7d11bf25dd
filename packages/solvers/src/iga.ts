import { defineSolver } from "@sweeplab/scheduling";
import { evolve, fittest, geneticNoEffect, geneticParameters, type Individual } from "./operators/generations.ts";
import { ORDER_BY_RULE } from "./operators/ordering.ts";

export const iga = defineSolver({
  name: "iga",
  description: "Genetic algorithm that drops the least balanced individuals before selection",
  details: [
    "In each generation, the individuals with the worst load_ratio give way to copies of the fittest of the rest. All else is as in ga. The paper does not state the share filtered, so that is our choice.",
    ORDER_BY_RULE,
  ],
  parameters: {
    ...geneticParameters,
    filterShare: {
      type: "real",
      description: "The share of the population that the filter replaces",
      default: 0.25,
      min: 0,
      max: 0.9,
      tune: { min: 0, max: 0.8 },
    },
  },
  noEffect: geneticNoEffect,
  solve: (context) => evolve(context, (population) => filterByBalance(population, context.params.filterShare)),
});

function filterByBalance(population: readonly Individual[], share: number): Individual[] {
  const dropped = Math.floor(share * population.length);
  const kept = population.toSorted((a, b) => a.loadRatio - b.loadRatio).slice(0, population.length - dropped);
  const best = fittest(kept, dropped);
  return [...kept, ...Array.from({ length: dropped }, (_, index) => best[index % best.length]!)];
}
