import { conjugateGradients } from "@sweeplab/linear-algebra";
import { sum } from "../scoring/totals.ts";
import type { Shortlist } from "./shortlist.ts";

const PRECISION = { maxSteps: 200, tolerance: 1e-4 };
/** A pair with less of its task has no bearing on the direction. */
const NEGLIGIBLE_SHARE = 1e-6;

/**
 * The dual objective Σ_task min_machine(weight × time) at one point, with each minimum softened to
 * (Σ cost^-p)^(-1/p). That is concave and smooth, and tends to the true dual as the sharpness p grows.
 * Its gradient is a fractional schedule, in which a task is shared in proportion to cost^-p.
 */
export class SmoothDual {
  readonly value: number;
  /** Per machine: weight × load in the fractional schedule. At the optimum all loads are equal. */
  private readonly spent: Float64Array;
  /** The tasks that are really shared, laid out like a shortlist. */
  private readonly split: { first: number[]; cost: number[]; machine: Int32Array; share: Float64Array };
  private readonly sharpness: number;

  /** `weights` sum to 1, and p is 2 to the power `doublings`. */
  constructor(
    list: Shortlist,
    readonly weights: Float64Array,
    doublings: number,
  ) {
    this.sharpness = 1 << doublings;
    this.spent = list.settled.map((time, machine) => time * weights[machine]!);
    const pairs = list.time.length;
    this.split = { first: [0], cost: [], machine: new Int32Array(pairs), share: new Float64Array(pairs) };
    const terms = new Float64Array(weights.length);
    for (let task = 0; task + 1 < list.first.length; task++) this.share(list, task, doublings, terms);
    this.value = sum(this.spent);
  }

  /** How far the busiest machine of the fractional schedule is above the value, as a fraction. */
  get imbalance(): number {
    return (
      this.spent.reduce((most, spent, machine) => Math.max(most, spent / this.weights[machine]!), 0) / this.value - 1
    );
  }

  /** Newton's step in the logarithms of the weights, in units of 1/p. `damping` shortens it. */
  direction(damping: number): Float64Array {
    const { weights, spent, value } = this;
    const ridge = spent.map((own, machine) => damping * (own + value * weights[machine]!));
    const diagonal = this.curvatureDiagonal(ridge);
    const gradient = spent.map((own, machine) => own - value * weights[machine]!);
    return conjugateGradients(
      { times: (vector) => this.curvatureTimes(vector, ridge), diagonal, ...PRECISION },
      gradient,
    );
  }

  private share(list: Shortlist, task: number, doublings: number, terms: Float64Array): void {
    const { weights, spent, split } = this;
    const start = list.first[task]!;
    const count = list.first[task + 1]! - start;
    let least = Infinity;
    for (let index = 0; index < count; index++) {
      terms[index] = weights[list.machine[start + index]!]! * list.time[start + index]!;
      if (terms[index]! < least) least = terms[index]!;
    }
    let total = 0;
    for (let index = 0; index < count; index++) {
      let term = least / terms[index]!;
      for (let step = 0; step < doublings; step++) term *= term;
      total += terms[index] = term;
    }
    const cost = least * Math.exp(-Math.log(total) / this.sharpness);
    let pairs = split.first.at(-1)!;
    for (let index = 0; index < count; index++) {
      const share = terms[index]! / total;
      spent[list.machine[start + index]!]! += cost * share;
      if (share < NEGLIGIBLE_SHARE || total < 1 + NEGLIGIBLE_SHARE) continue;
      split.machine[pairs] = list.machine[start + index]!;
      split.share[pairs++] = share;
    }
    if (pairs === split.first.at(-1)) return;
    split.first.push(pairs);
    split.cost.push(cost);
  }

  /** The diagonal of the matrix that `curvatureTimes` multiplies by. */
  private curvatureDiagonal(ridge: Float64Array): Float64Array {
    const { first, cost, machine, share } = this.split;
    const diagonal = ridge.slice();
    for (let task = 0; task < cost.length; task++) {
      for (let pair = first[task]!, end = first[task + 1]!; pair < end; pair++) {
        diagonal[machine[pair]!]! += cost[task]! * share[pair]! * (1 - share[pair]!);
      }
    }
    return diagonal;
  }

  /** The negated Hessian, Σ cost × (diag(shares) − shares × sharesᵀ), plus the ridge, times `vector`. */
  private curvatureTimes(vector: Float64Array, ridge: Float64Array): Float64Array {
    const { first, cost, machine, share } = this.split;
    const product = vector.map((item, index) => item * ridge[index]!);
    for (let task = 0; task < cost.length; task++) {
      const end = first[task + 1]!;
      let mean = 0;
      for (let pair = first[task]!; pair < end; pair++) mean += share[pair]! * vector[machine[pair]!]!;
      for (let pair = first[task]!; pair < end; pair++) {
        product[machine[pair]!]! += cost[task]! * share[pair]! * (vector[machine[pair]!]! - mean);
      }
    }
    return product;
  }
}
