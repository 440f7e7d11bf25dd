import {
  dualWeights,
  type Instance,
  leastCost,
  lowerBoundBy,
  orderBy,
  perInstance,
  quickDualWeights,
  type SolverContext,
} from "@sweeplab/scheduling";

/** A smaller matrix's LP takes about a tenth of a second at most, and only its first trial pays for that. */
const LEAST_TIMES_TO_HURRY = 100_000;
/** Per cell of the matrix: the budget in seconds under which the exact LP could take more than a fifth of it. */
const AMPLE_SECONDS_PER_TIME = 5e-6;
/** The share of the budget, once the first schedule is made, after which a hurried LP is stopped. */
const HURRIED_SHARE = 0.4;

/** What the makespan LP, in which a task may be split between machines, tells a search. Each part is found on first use. */
export class Relaxation {
  private readonly known: { weights?: Float64Array; floor?: number; longestFirst?: Int32Array } = {};

  constructor(
    private readonly instance: Instance,
    private readonly solve: () => Float64Array,
  ) {}

  /** Per machine; see `dualWeights`. */
  get weights(): Float64Array {
    this.known.weights ??= this.solve();
    return this.known.weights;
  }

  /** The lower bound on the makespan, rounded up when every schedule takes whole seconds. */
  get floor(): number {
    this.known.floor ??= makespanFloor(this.instance, this.weights);
    return this.known.floor;
  }

  /** The tasks by their least weighted time, longest first. */
  get longestFirst(): Int32Array {
    this.known.longestFirst ??= longestFirst(this.instance, this.weights);
    return this.known.longestFirst;
  }
}

export const exactRelaxation = perInstance((instance) => new Relaxation(instance, () => dualWeights(instance)));

/** The exact one, unless that would take much of a budget in seconds. `progress` is the share of it that is spent. */
export function relaxationFor(
  { instance, budget }: Pick<SolverContext, "instance" | "budget">,
  progress: () => number,
): Relaxation {
  const { length } = instance.times;
  const isHurried = length >= LEAST_TIMES_TO_HURRY && (budget.seconds ?? Infinity) < AMPLE_SECONDS_PER_TIME * length;
  if (!isHurried) return exactRelaxation(instance);
  return new Relaxation(instance, () => quickDualWeights(instance, () => progress() < HURRIED_SHARE));
}

function makespanFloor(instance: Instance, weights: Float64Array): number {
  const { times, edges, release, load } = instance;
  const bound = lowerBoundBy(instance, weights);
  const isWhole = !load && [times, edges?.cost, release].every((values) => values?.every(Number.isInteger) ?? true);
  return isWhole ? Math.ceil(bound) : bound;
}

function longestFirst(instance: Instance, weights: Float64Array): Int32Array {
  const { tasks, machines, times } = instance;
  const keys = new Float64Array(tasks).map((_, task) => -leastCost(instance, weights, task));
  // Without its edges, which would put parents first.
  return orderBy({ tasks, machines, times }, keys);
}
