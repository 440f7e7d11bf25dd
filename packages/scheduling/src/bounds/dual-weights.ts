import type { Instance } from "../instance.ts";
import { perInstance } from "../per-instance.ts";
import { highest, lowest, sum } from "../scoring/totals.ts";
import { type Shortlist, shortlistOf } from "./shortlist.ts";
import { SmoothDual } from "./smooth-dual.ts";

/** The last stage has p = 2^30, which leaves the bound about ten digits from the optimum. */
const LAST_DOUBLINGS = 30;
/** Each further stage reads the whole matrix again, so a large one stops at seven digits or so. */
const LARGE = { times: 1_000_000, lastDoublings: 18 };
const MAX_STEPS_PER_STAGE = 40;
/** In units of 1/p: a pair this much dearer than its task's cheapest gets a share of e^-16. */
const REACH = 16;
/** In units of 1/p: how far the weights may drift before the shortlist is made again. */
const DRIFT = 16;
/** Bounds memory when nearly all machines tie for every task. */
const MAX_PAIRS = 3_000_000;
/** Pairs looked at, a few seconds' worth. The weights reached by then still give a valid bound. */
const MAX_EFFORT = 150_000_000;

/**
 * A weight per machine, summing to 1: the solution of the dual of the makespan LP for independent tasks.
 * For any such weights Σ_task min_machine(weight × time) is a lower bound, and these make it highest.
 * A good schedule gives nearly every task a machine where weight × time is near that task's least.
 */
export const dualWeights = perInstance((instance): Float64Array => {
  return instance.speeds ? normalised(instance.speeds.mips) : new Ascent(instance).run();
});

function normalised(values: Float64Array): Float64Array {
  const total = sum(values);
  return values.map((value) => value / total);
}

/** Newton's method on ever sharper smoothings of the dual, each started from the optimum of the last. */
class Ascent {
  private weights: Float64Array;
  private effort = 0;

  constructor(private readonly instance: Instance) {
    this.weights = inverseTypicalTimes(instance);
  }

  run(): Float64Array {
    const { tasks, machines } = this.instance;
    const last = tasks * machines > LARGE.times ? LARGE.lastDoublings : LAST_DOUBLINGS;
    let pairsPerTask = machines;
    for (let doublings = 2; doublings <= last && this.effort < MAX_EFFORT; doublings += 2) {
      // A blunt stage is a rough answer anyway, so a sample of the tasks serves it as well as all.
      const wanted = machines * Math.max(32, 1 << doublings);
      const sample = Math.min(tasks, wanted, Math.floor(MAX_PAIRS / pairsPerTask));
      // Loads need to be level only to within a small part of one task.
      const tolerance = (sample < tasks || doublings < 8 ? 0.03 : 0.001) * Math.min(1, machines / sample);
      pairsPerTask = this.climb(doublings, sample, tolerance).time.length / sample;
    }
    return this.weights;
  }

  private climb(doublings: number, sample: number, tolerance: number): Shortlist {
    const unit = 1 / (1 << doublings);
    const shortlist = (): Shortlist => {
      this.effort += (sample * this.instance.machines) / 8;
      return shortlistOf(this.instance, this.weights, Math.exp((REACH + DRIFT) * unit), sample);
    };
    let list = shortlist();
    let point = this.evaluate(list, this.weights, doublings);
    let damping = 0.01;
    for (let step = 0; step < MAX_STEPS_PER_STAGE && point.imbalance > tolerance && this.effort < MAX_EFFORT; step++) {
      const direction = point.direction(damping);
      const scale = unit * Math.min(1, DRIFT / (highest(direction) - lowest(direction)));
      const moved = normalised(this.weights.map((weight, machine) => weight * Math.exp(scale * direction[machine]!)));
      const next = this.evaluate(list, moved, doublings);
      if (!(next.value > point.value)) {
        damping *= 16;
        continue;
      }
      damping = Math.max(damping / 8, 1e-9);
      this.weights = moved;
      point = next;
      const drift = moved.map((weight, machine) => Math.log(weight / list.weights[machine]!));
      if (highest(drift) - lowest(drift) > DRIFT * unit) {
        list = shortlist();
        point = this.evaluate(list, moved, doublings);
      }
    }
    return list;
  }

  private evaluate(list: Shortlist, weights: Float64Array, doublings: number): SmoothDual {
    this.effort += list.time.length;
    return new SmoothDual(list, weights, doublings);
  }
}

/** Exact when the times are length / speed. Each task counts alike, so that a few huge times mislead little. */
function inverseTypicalTimes({ tasks, machines, times }: Instance): Float64Array {
  const speeds = new Float64Array(machines).fill(Number.EPSILON);
  for (let task = 0; task < tasks; task++) {
    const row = times.subarray(task * machines, (task + 1) * machines);
    const fastest = lowest(row);
    if (fastest > 0) for (let machine = 0; machine < machines; machine++) speeds[machine]! += fastest / row[machine]!;
  }
  return normalised(speeds);
}
