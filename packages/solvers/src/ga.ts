import { defineSolver } from "@sweeplab/scheduling";
import { evolve, geneticNoEffect, geneticParameters } from "./operators/generations.ts";
import { ORDER_BY_RULE } from "./operators/ordering.ts";

export const ga = defineSolver({
  name: "ga",
  description: "Generational genetic algorithm with a machine per task as the chromosome",
  details: [
    "Population, generations, roulette selection, one-point crossover and mutation to another machine are the IGA paper's. It states no probabilities: those and the elite are our choices. So is scaling fitness between each generation's worst and best, where the paper has two estimates. It is iga without the filter.",
    ORDER_BY_RULE,
  ],
  parameters: geneticParameters,
  noEffect: geneticNoEffect,
  solve: (context) => evolve(context),
});
