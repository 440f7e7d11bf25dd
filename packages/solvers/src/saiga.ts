import type { Objective, Parameters, ParamsOf } from "@sweeplab/core";
import { defineSolver, metricsIn, Sequence, type SolverContext, sum } from "@sweeplab/scheduling";
import { accepts } from "./operators/annealing.ts";
import { ROUNDING } from "./operators/constants.ts";
import { type Genes, randomAssignment } from "./operators/draws.ts";
import { geneticParameters } from "./operators/generations.ts";
import { crossAtPoints, crossOrders, crossUniformly, mutate, roulette } from "./operators/genetic.ts";
import { exchangeLists, type MachineLists, mutateLists } from "./operators/machine-lists.ts";
import { ONE_MACHINE, ONE_MACHINE_AND_ORDER, whenFixed } from "./operators/no-effect.ts";
import { isOrderOpen, nearbyPosition, ORDER_BY_SEARCH, ruleOrder } from "./operators/ordering.ts";

const parameters = {
  population: geneticParameters.population,
  generations: { ...geneticParameters.generations, default: 200 },
  chromosome: {
    type: "choice",
    description: "A gene per machine that lists its tasks, as in the paper; or a gene per task, as in ga",
    default: "machines",
    choices: ["machines", "tasks"],
    tune: true,
  },
  patience: {
    type: "integer",
    description: "Generations without improvement before it stops",
    default: 60,
    min: 1,
    tune: { min: 20, max: 2000, log: true },
  },
  timeWeight: {
    type: "real",
    description: "ω1, the weight of the objective; count_deviation gets the rest",
    default: 0.98,
    min: 0,
    max: 1,
    tune: { min: 0.5, max: 1 },
  },
  temperature: {
    type: "real",
    description: "At the start, in standard deviations of the first generation",
    default: 0.1,
    above: 0,
    tune: { min: 0.001, max: 3, log: true },
  },
  cooling: {
    type: "real",
    description: "What each generation multiplies the temperature by",
    default: 0.95,
    above: 0,
    max: 1,
    tune: { min: 0.8, max: 0.999 },
  },
  crossoverRate: {
    ...geneticParameters.crossoverRate,
    description: "The chance that a pair below average fitness is crossed",
  },
  mutations: {
    ...geneticParameters.mutations,
    description: "Tasks moved per child below average fitness, on average",
    default: 2,
  },
  protection: {
    type: "real",
    description: "The share by which both rates fall for the fittest, once it is cold",
    default: 0.5,
    min: 0,
    max: 1,
    tune: { min: 0, max: 0.9 },
  },
  uniformShare: {
    type: "real",
    description: "The share of crossovers that are uniform; the rest are multi-point",
    default: 0.5,
    min: 0,
    max: 1,
    tune: { min: 0, max: 1 },
  },
  points: {
    type: "integer",
    description: "Cuts of a multi-point crossover",
    default: 4,
    min: 1,
    max: 1000,
    tune: { min: 1, max: 16, log: true },
  },
} as const satisfies Parameters;

const isOnlyCounts = (objective: Objective): boolean =>
  metricsIn(objective).every((metric) => metric === "count_deviation");

export const saiga = defineSolver({
  name: "saiga",
  version: 2,
  description: "Genetic algorithm with annealed acceptance and rates that adapt to fitness",
  details: [
    "After Liu, Bi and Yang (2016), doi:10.16526/j.cnki.11-4762/tp.2016.05.057. Fitness weighs the objective against count_deviation. Individuals above average are crossed and mutated less as it cools, and a worse child replaces its parent with the Metropolis probability.",
    "The chromosome has a gene per machine, which lists its tasks. Crossover exchanges whole lists, and a mutation passes a task from a random machine to another. How lists are repaired is our choice: a displaced task goes where the other parent had it.",
    "Generations and patience are the paper's. Its formulas and other parameters are lost, so those are rebuilt from its text: each term of the fitness is measured in standard deviations of the first generation. The answer is the best schedule seen by the objective alone.",
    ORDER_BY_SEARCH,
  ],
  parameters,
  noEffect: [
    ONE_MACHINE_AND_ORDER,
    { ...ONE_MACHINE, parameters: ["mutations", "uniformShare", "points"] },
    {
      parameters: ["crossoverRate", "uniformShare", "points"],
      when: "the chromosome has a gene per machine, and there are at most two",
      holds: ({ instance, fixed }) => fixed.chromosome === "machines" && instance.machines <= 2,
    },
    {
      parameters: ["timeWeight"],
      when: "the objective is count_deviation",
      holds: ({ objective }) => isOnlyCounts(objective),
    },
    whenFixed("crossoverRate", 0, ["uniformShare", "points"]),
    whenFixed("uniformShare", 1, ["points"]),
    whenFixed("cooling", 1, ["protection"]),
  ],
  solve(context) {
    const { params, evaluator } = context;
    const population = new Population(context);
    let record = population.lowest;
    let temperatureShare = 1;
    for (let generation = 0, stalled = 0; generation < params.generations && stalled < params.patience; generation++) {
      evaluator.iterate();
      population.breed(temperatureShare);
      temperatureShare *= params.cooling;
      stalled = population.lowest < record ? 0 : stalled + 1;
      record = Math.min(record, population.lowest);
    }
  },
});

interface Individual extends MachineLists {
  /** The weighted sum of cost and count_deviation: the paper's fitness, but with lower being better. */
  readonly weightedCost: number;
}

/** The standard deviation, or 1 where all values are equal. */
function unitOf(list: readonly number[]): number {
  const values = new Float64Array(list);
  const centre = sum(values) / values.length;
  const deviation = Math.sqrt(sum(values.map((value) => (value - centre) * (value - centre))) / values.length);
  return deviation > ROUNDING * Math.abs(centre) ? deviation : 1;
}

class Population {
  private members: Individual[];
  private readonly costWeight: number;
  private readonly countWeight: number;
  /** Present when the order is searched. */
  private readonly sequence: Sequence | undefined;

  constructor(private readonly context: SolverContext<ParamsOf<typeof parameters>>) {
    const { instance, objective, params, evaluator, random } = context;
    const order = ruleOrder(instance, objective);
    const first = Array.from({ length: params.population }, () => {
      const assignment = randomAssignment(instance, random);
      return { assignment, cost: evaluator.score(assignment, order), deviation: evaluator.metric("count_deviation") };
    });
    // Where both terms are the same, weighing them would only change how sums round.
    const timeWeight = isOnlyCounts(objective) ? 1 : params.timeWeight;
    this.costWeight = timeWeight / unitOf(first.map(({ cost }) => cost));
    this.countWeight = (1 - timeWeight) / unitOf(first.map(({ deviation }) => deviation));
    this.members = first.map(({ assignment, cost, deviation }) => ({
      assignment,
      order,
      weightedCost: this.weigh(cost, deviation),
    }));
    this.sequence = order && isOrderOpen(instance, objective) ? new Sequence(instance, order) : undefined;
  }

  get lowest(): number {
    return this.members.reduce((lowest, { weightedCost }) => Math.min(lowest, weightedCost), Infinity);
  }

  /** One generation, at this share of the starting temperature. */
  breed(temperatureShare: number): void {
    const { params, random } = this.context;
    const { members, lowest } = this;
    const weightedCosts = members.map(({ weightedCost }) => weightedCost);
    const average = sum(new Float64Array(weightedCosts)) / weightedCosts.length;
    const select = roulette(weightedCosts, random);
    // Multiplies the rates of crossover and mutation: 1 up to average fitness, and less for the fitter as it cools.
    const rateFactor = (weightedCost: number): number =>
      weightedCost >= average || average <= lowest
        ? 1
        : 1 -
          (params.protection * (1 - params.cooling * temperatureShare) * (average - weightedCost)) / (average - lowest);

    const next: Individual[] = [];
    while (next.length < members.length) {
      const parents = [members[select()]!, members[select()]!] as const;
      const children = parents.map(
        ({ assignment, order }): MachineLists => ({ assignment: assignment.slice(), order }),
      );
      if (
        random.float() <
        params.crossoverRate * rateFactor(Math.min(parents[0].weightedCost, parents[1].weightedCost))
      ) {
        if (params.chromosome === "machines") this.crossByMachine(children[0]!, children[1]!);
        else this.crossByTask(children[0]!, children[1]!);
      }
      for (const [index, parent] of parents.entries()) {
        if (next.length === members.length) break;
        const child = this.mutated(children[index]!, rateFactor(parent.weightedCost));
        next.push(
          accepts(random, child.weightedCost - parent.weightedCost, params.temperature * temperatureShare)
            ? child
            : parent,
        );
      }
    }
    this.members = next;
  }

  private crossByMachine(first: MachineLists, second: MachineLists): void {
    const { instance } = this.context;
    // Of two lists, either one decides the other, so an exchange would give back the parents.
    if (instance.machines <= 2) return;
    const marked = new Uint8Array(instance.machines);
    this.exchangeGenes(marked, new Uint8Array(instance.machines).fill(1));
    exchangeLists(instance, first, second, marked);
  }

  private crossByTask(first: MachineLists, second: MachineLists): void {
    const { random } = this.context;
    this.exchangeGenes(first.assignment, second.assignment);
    if (!first.order || !second.order || first.order === second.order) return;
    const cut = random.below(first.order.length);
    [first.order, second.order] = [
      crossOrders(first.order, second.order, cut),
      crossOrders(second.order, first.order, cut),
    ];
  }

  private exchangeGenes(first: Genes, second: Genes): void {
    const { params, random } = this.context;
    if (random.float() < params.uniformShare) crossUniformly(first, second, random);
    else crossAtPoints(first, second, params.points, random);
  }

  private mutated({ assignment, order }: MachineLists, rateFactor: number): Individual {
    const { instance, params, evaluator, random } = this.context;
    const { sequence } = this;
    const mutateGenes = params.chromosome === "machines" ? mutateLists : mutate;
    mutateGenes(assignment, instance.machines, params.mutations * rateFactor, random);
    let shifted = order;
    if (sequence && order && random.float() < rateFactor / 2) {
      const task = random.below(instance.tasks);
      sequence.set(order);
      sequence.place(task, nearbyPosition(random, sequence, task));
      shifted = sequence.order.slice();
    }
    const cost = evaluator.score(assignment, shifted);
    return { assignment, order: shifted, weightedCost: this.weigh(cost, evaluator.metric("count_deviation")) };
  }

  private weigh(cost: number, countDeviation: number): number {
    return this.costWeight * cost + this.countWeight * countDeviation;
  }
}
