import type { Random } from "@sweeplab/core";
import { defineSolver } from "@sweeplab/scheduling";
import { ONE_MACHINE } from "./operators/no-effect.ts";
import { ORDER_BY_RULE, ruleOrder } from "./operators/ordering.ts";

const HALF_WORD = 0x10000;

export const pso = defineSolver({
  name: "pso",
  description: "Particle swarm optimisation over real positions, rounded to machines",
  details: [
    "Kennedy and Eberhart's swarm with an inertia weight and one best position for all. Population, iterations, inertia and both pulls default to the MQHOA paper's. Clamping positions to the machines and the speed limit are our choices.",
    ORDER_BY_RULE,
  ],
  parameters: {
    population: {
      type: "integer",
      description: "Particles",
      default: 10,
      min: 1,
      max: 100_000,
      tune: { min: 5, max: 100, log: true },
    },
    iterations: {
      type: "integer",
      description: "Steps of the whole swarm",
      default: 250,
      min: 1,
      tune: { min: 100, max: 10_000, log: true },
    },
    inertia: {
      type: "real",
      description: "The share of its velocity that a particle keeps",
      default: 0.728,
      min: 0,
      tune: { min: 0.1, max: 1 },
    },
    c1: {
      type: "real",
      description: "The pull towards a particle's own best position",
      default: 2,
      min: 0,
      tune: { min: 0.2, max: 3 },
    },
    c2: {
      type: "real",
      description: "The pull towards the swarm's best position",
      default: 2,
      min: 0,
      tune: { min: 0.2, max: 3 },
    },
    maxSpeed: {
      type: "real",
      description: "The longest step, as a share of the range of machines",
      default: 1,
      above: 0,
      max: 10,
      tune: { min: 0.02, max: 1, log: true },
    },
  },
  noEffect: [ONE_MACHINE],
  solve({ instance, objective, params, evaluator, random }) {
    const order = ruleOrder(instance, objective);
    const mover = new ParticleMover(instance.tasks, instance.machines - 1, params, random);
    const swarm = Array.from({ length: params.population }, () => {
      const particle = mover.launch();
      particle.bestCost = evaluator.score(mover.assignment, order);
      return particle;
    });
    let leader = swarm.reduce((a, b) => (b.bestCost < a.bestCost ? b : a));
    for (let iteration = 0; iteration < params.iterations; iteration++) {
      evaluator.iterate();
      for (const particle of swarm) {
        mover.step(particle, leader.best);
        const cost = evaluator.score(mover.assignment, order);
        if (cost >= particle.bestCost) continue;
        if (cost < leader.bestCost) leader = particle;
        particle.bestCost = cost;
        particle.best.set(particle.position);
      }
    }
  },
});

interface Particle {
  readonly position: Float64Array;
  readonly velocity: Float64Array;
  readonly best: Float64Array;
  bestCost: number;
}

/** Branches on random values are mispredicted half the time, which would triple the cost of a step. */
const clamp = (value: number, low: number, high: number): number =>
  (Math.abs(value - low) - Math.abs(value - high) + low + high) * 0.5;

/** Moves particles, and leaves the rounded position of the latest in `assignment`. */
class ParticleMover {
  readonly assignment: Int32Array;
  private readonly words: Int32Array;

  constructor(
    tasks: number,
    private readonly lastMachine: number,
    private readonly params: { inertia: number; c1: number; c2: number; maxSpeed: number },
    private readonly random: Random,
  ) {
    this.assignment = new Int32Array(tasks);
    this.words = new Int32Array(tasks);
  }

  launch(): Particle {
    const { assignment, lastMachine, random } = this;
    const limit = this.params.maxSpeed * lastMachine;
    const position = new Float64Array(assignment.length);
    const velocity = new Float64Array(assignment.length);
    for (let task = 0; task < assignment.length; task++) {
      position[task] = random.between(0, lastMachine);
      velocity[task] = random.between(-limit, limit);
      assignment[task] = Math.round(position[task]!);
    }
    return { position, velocity, best: position.slice(), bestCost: Infinity };
  }

  step({ position, velocity, best }: Particle, leading: Float64Array): void {
    const { assignment, words, lastMachine, params } = this;
    const { inertia } = params;
    const own = params.c1 / HALF_WORD;
    const social = params.c2 / HALF_WORD;
    const limit = params.maxSpeed * lastMachine;
    this.random.fill(words);
    for (let task = 0; task < words.length; task++) {
      // Each half of a random word weighs one pull.
      const word = words[task]!;
      const here = position[task]!;
      const pull = own * (word & 0xffff) * (best[task]! - here) + social * (word >>> 16) * (leading[task]! - here);
      const speed = clamp(inertia * velocity[task]! + pull, -limit, limit);
      const there = clamp(here + speed, 0, lastMachine);
      velocity[task] = speed;
      position[task] = there;
      assignment[task] = (there + 0.5) | 0;
    }
  }
}
