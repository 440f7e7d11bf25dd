import type { Instance } from "../instance.ts";
import { perInstance } from "../per-instance.ts";
import { highest, lowest, sum } from "../scoring/totals.ts";
import { type Shortlist, shortlistOf } from "./shortlist.ts";
import { SmoothDual } from "./smooth-dual.ts";

/** In cells. Each stage reads the whole matrix again, so a larger one gets fewer stages. */
const LARGE_MATRIX = 1_000_000;
const MAX_STEPS_PER_STAGE = 40;
/** In units of 1/p: a pair this much dearer than its task's cheapest gets a share of e^-16. */
const REACH = 16;
/** In units of 1/p: how far the weights may drift before the shortlist is made again. */
const DRIFT = 16;
/** Pairs looked at, a few seconds' worth. The weights reached by then still give a valid bound. */
const MAX_EFFORT = 150_000_000;

interface Accuracy {
  /** The sharpness p of the last stage is 2 to this power; see `SmoothDual`. */
  lastDoublings: number;
  /** A stage with more pairs looks at a sample of the tasks. */
  maxPairs: number;
  /** How level a stage makes the loads, as a share of one task: a rough stage, and a sharp one on all tasks. */
  tolerance: { rough: number; sharp: number };
}

/** Gives about ten digits of the bound. Its `maxPairs` limits memory when nearly all machines tie for every task. */
const EXACT: Accuracy = { lastDoublings: 30, maxPairs: 3_000_000, tolerance: { rough: 0.03, sharp: 0.001 } };
/** About seven digits. */
const EXACT_WHEN_LARGE: Accuracy = { ...EXACT, lastDoublings: 18 };
/** About five digits. */
const QUICK: Accuracy = { lastDoublings: 12, maxPairs: 350_000, tolerance: { rough: 2, sharp: 0.3 } };

/**
 * A weight per machine, summing to 1: the solution of the dual of the makespan LP for independent tasks.
 * For any such weights Σ_task min_machine(weight × time) is a lower bound, and these make it highest.
 * A good schedule gives nearly every task a machine where weight × time is near that task's least.
 */
export const dualWeights = perInstance((instance): Float64Array => {
  if (instance.speeds) return normalised(instance.speeds.mips);
  return new Ascent(instance, instance.times.length > LARGE_MATRIX ? EXACT_WHEN_LARGE : EXACT).run(() => true);
});

const quickAscentOf = perInstance((instance) => new Ascent(instance, QUICK));

/**
 * Less exact than `dualWeights`, and several times quicker. Once `hasTime` says no, it gives the weights reached so
 * far, and the next call for that instance carries on from them.
 */
export function quickDualWeights(instance: Instance, hasTime: () => boolean): Float64Array {
  return instance.speeds ? dualWeights(instance) : quickAscentOf(instance).run(hasTime);
}

function normalised(values: Float64Array): Float64Array {
  const total = sum(values);
  return values.map((value) => value / total);
}

/** Newton's method on ever sharper smoothings of the dual, each started from the optimum of the last. */
class Ascent {
  private weights: Float64Array;
  private effort = 0;
  /** Of the next stage. */
  private doublings = 2;
  /** In the latest shortlist. */
  private pairsPerTask: number;

  constructor(
    private readonly instance: Instance,
    private readonly accuracy: Accuracy,
  ) {
    this.weights = inverseTypicalTimes(instance);
    this.pairsPerTask = instance.machines;
  }

  run(hasTime: () => boolean): Float64Array {
    const { tasks, machines } = this.instance;
    const { lastDoublings, maxPairs, tolerance: levels } = this.accuracy;
    const mayGoOn = (): boolean => this.effort < MAX_EFFORT && hasTime();
    while (this.doublings <= lastDoublings && mayGoOn()) {
      const { doublings } = this;
      // An early stage gives a rough answer anyway, so a sample of the tasks serves it as well as all.
      const wanted = machines * Math.max(32, 1 << doublings);
      const sample = Math.min(tasks, wanted, Math.floor(maxPairs / this.pairsPerTask));
      const tolerance =
        (sample < tasks || doublings < 8 ? levels.rough : levels.sharp) * Math.min(1, machines / sample);
      const list = this.climb(sample, tolerance, mayGoOn);
      // A stage that may have been cut short is repeated by the next run.
      if (!mayGoOn()) break;
      this.pairsPerTask = list.time.length / sample;
      this.doublings += 2;
    }
    return this.weights;
  }

  private climb(sample: number, tolerance: number, mayGoOn: () => boolean): Shortlist {
    const { doublings } = this;
    const unit = 1 / (1 << doublings);
    const shortlist = (): Shortlist => {
      this.effort += (sample * this.instance.machines) / 8;
      return shortlistOf(this.instance, this.weights, Math.exp((REACH + DRIFT) * unit), sample);
    };
    let list = shortlist();
    let point = this.evaluate(list, this.weights, doublings);
    let damping = 0.01;
    for (let step = 0; step < MAX_STEPS_PER_STAGE && point.imbalance > tolerance && mayGoOn(); step++) {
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
