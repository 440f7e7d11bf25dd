import type { Parameters, ParamsOf } from "@sweeplab/core";
import { MAX_BYTE_MACHINES, type SolverContext } from "@sweeplab/scheduling";
import { type Genes, randomAssignment } from "./draws.ts";
import { crossAtPoints, crossUniformly, mutate, roulette, tournament } from "./genetic.ts";
import { ONE_MACHINE, whenFixed } from "./no-effect.ts";
import { ruleOrder } from "./ordering.ts";

export const geneticParameters = {
  population: {
    type: "integer",
    description: "Individuals",
    default: 40,
    min: 2,
    max: 100_000,
    tune: { min: 10, max: 200, log: true },
  },
  generations: {
    type: "integer",
    description: "Generations after the first",
    default: 400,
    min: 1,
    tune: { min: 100, max: 10_000, log: true },
  },
  selection: {
    type: "choice",
    description: "By fitness, or the best of three",
    default: "roulette",
    choices: ["roulette", "tournament"],
    tune: true,
  },
  crossover: {
    type: "choice",
    description: "Which genes a pair exchanges",
    default: "one-point",
    choices: ["one-point", "two-point", "uniform"],
    tune: true,
  },
  crossoverRate: {
    type: "real",
    description: "The chance that a pair is crossed",
    default: 0.8,
    min: 0,
    max: 1,
    tune: { min: 0.2, max: 1 },
  },
  mutations: {
    type: "real",
    description: "Genes mutated per child, on average; never more than half",
    default: 1,
    min: 0,
    tune: { min: 0.1, max: 8, log: true },
  },
  elites: {
    type: "integer",
    description: "Best individuals that pass on unchanged, at most all but one",
    default: 1,
    min: 0,
    tune: { min: 0, max: 8 },
  },
} as const satisfies Parameters;

export const geneticNoEffect = [ONE_MACHINE, whenFixed("crossoverRate", 0, ["crossover"])];

export interface Individual {
  readonly genes: Genes;
  cost: number;
  /** Kept up only for a filter. */
  loadRatio: number;
}

/** Chooses who may breed. The list may hold an individual twice. */
export type Filter = (population: readonly Individual[]) => readonly Individual[];

/** A generational genetic algorithm over assignments. */
export function evolve(context: SolverContext<ParamsOf<typeof geneticParameters>>, filter?: Filter): void {
  const { instance, objective, params, evaluator, random } = context;
  const order = ruleOrder(instance, objective);
  const elites = Math.min(params.elites, params.population - 1);
  // The evaluator is quickest on bytes, and when it is handed the same array each time.
  const scored = new (instance.machines <= MAX_BYTE_MACHINES ? Uint8Array : Int32Array)(instance.tasks);
  const blank = (): Individual => ({ genes: scored.slice(), cost: Infinity, loadRatio: Infinity });
  const score = (individual: Individual): Individual => {
    scored.set(individual.genes);
    individual.cost = evaluator.score(scored, order);
    if (filter) individual.loadRatio = evaluator.metric("load_ratio");
    return individual;
  };

  let population = Array.from({ length: params.population }, () => {
    const individual = blank();
    individual.genes.set(randomAssignment(instance, random));
    return score(individual);
  });
  let next = population.map(blank);
  const oddOneOut = blank();
  for (let generation = 0; generation < params.generations; generation++) {
    evaluator.iterate();
    for (const [index, elite] of fittest(population, elites).entries()) copy(elite, next[index]!);
    const parents = filter?.(population) ?? population;
    const costs = parents.map(({ cost }) => cost);
    const select = params.selection === "roulette" ? roulette(costs, random) : tournament(costs, random);
    for (let index = elites; index < next.length; index += 2) {
      const first = copy(parents[select()]!, next[index]!);
      const second = copy(parents[select()]!, next[index + 1] ?? oddOneOut);
      if (random.float() < params.crossoverRate) {
        if (params.crossover === "uniform") crossUniformly(first.genes, second.genes, random);
        else crossAtPoints(first.genes, second.genes, params.crossover === "one-point" ? 1 : 2, random);
      }
    }
    for (let index = elites; index < next.length; index++) {
      mutate(next[index]!.genes, instance.machines, params.mutations, random);
      score(next[index]!);
    }
    [population, next] = [next, population];
  }
}

export function fittest(population: readonly Individual[], count: number): Individual[] {
  if (count === 1) return [population.reduce((a, b) => (b.cost < a.cost ? b : a))];
  return population.toSorted((a, b) => a.cost - b.cost).slice(0, count);
}

function copy(source: Individual, target: Individual): Individual {
  target.genes.set(source.genes);
  target.cost = source.cost;
  target.loadRatio = source.loadRatio;
  return target;
}
