import type { Instance } from "@sweeplab/scheduling";
import { ROUNDING } from "../../operators/constants.ts";
import { lowestOf } from "../../operators/lowest.ts";
import { ruleOrder } from "../../operators/ordering.ts";
import { reordered } from "../orders.ts";
import type { Search } from "../search.ts";
import { leastCharge } from "../terms.ts";
import { likelyGap, type Packing } from "./choices.ts";
import { sharedTasks } from "./deciding-order.ts";
import { pack } from "./pass.ts";

const FIRST_WIDTH = 64;
/** A missed target multiplies `aim` by this. Once the target is no lower than the best schedule, it widens the beam. */
const GROWTH = 1.4;
/** The share of rounds that work on the best schedule, not on a new one. */
const REPAIR_ONLY = 0.35;
/** Machines that are repacked together. */
const GROUP = { min: 4, max: 12 };
const LEAST_CANDIDATES_PER_TASK = 8;

/** An assignment with its busy time per machine. */
class LoadedAssignment {
  readonly loads: Float64Array;
  readonly busiest: number;
  readonly peak: number;

  constructor(
    { tasks, machines, times }: Instance,
    readonly assignment: Int32Array,
  ) {
    const loads = new Float64Array(machines);
    for (let task = 0; task < tasks; task++) loads[assignment[task]!]! += times[task * machines + assignment[task]!]!;
    this.loads = loads;
    this.busiest = lowestOf(machines, (machine) => -loads[machine]!);
    this.peak = loads[this.busiest]!;
  }
}

/**
 * Lowers the highest busy time, at advertised speeds. Each round picks a target, packs all machines for it, and then
 * repacks small groups around any machine that is still above it. Targets start near the bound: one far above it gives
 * a pass little guidance.
 */
export class Packer {
  private readonly instance: Instance;
  private readonly weights: Float64Array;
  private readonly floor: number;
  private best: LoadedAssignment;
  /** From the latest pass over all machines; see `sharedTasks`. */
  private shared: Float64Array;
  /** Seconds above the floor for the next target, unless the best schedule is already nearer. */
  private aim: number;
  private width = FIRST_WIDTH;

  constructor(private readonly search: Search) {
    this.instance = search.instance;
    const { tasks, machines, edges, release, load } = this.instance;
    this.weights = search.relaxation.weights;
    // Waiting raises the bound on the makespan, but not that on busy times.
    this.floor = edges || release || load ? leastCharge(this.instance, this.weights) : search.relaxation.floor;
    this.best = new LoadedAssignment(this.instance, search.evaluator.best().assignment);
    this.shared = new Float64Array(machines * machines);
    // `likelyGap` is 0 where machines are alike, so the aim is at least a small part of one task's time.
    const least = this.floor * Math.min(0.02, (0.04 * machines) / tasks);
    this.aim = Math.max(least, 1.5 * likelyGap(this.whole(this.best.peak)));
  }

  /** Goes on until this share of the effort is spent. */
  run(until: number): void {
    while (this.mayGoOn(until) && this.best.peak > this.floor * (1 + ROUNDING)) this.round(until);
  }

  /** A pass that the budget cuts short gives nothing. */
  private mayGoOn(until: number): boolean {
    const { search } = this;
    return search.isOpen(until) && search.effort.affordable(1) > LEAST_CANDIDATES_PER_TASK * this.instance.tasks;
  }

  private round(until: number): void {
    const { floor, best } = this;
    const { random } = this.search;
    const isNear = floor + this.aim >= best.peak;
    const target = floor + (isNear ? (best.peak - floor) * random.between(0.85, 1) : this.aim);
    const start = isNear && random.float() < REPAIR_ONLY ? best : this.packAll(target);
    const peak = start ? this.repair(start, target, until) : Infinity;
    if (peak <= target) this.aim = 0.75 * (peak - floor);
    else if (isNear) this.width *= GROWTH;
    else this.aim *= GROWTH;
  }

  private whole(target: number): Packing {
    const { instance, weights, best } = this;
    return { instance, weights, assignment: best.assignment, machines: Int32Array.from(weights.keys()), target };
  }

  private packAll(target: number): LoadedAssignment | undefined {
    const { instance } = this;
    const packed = pack(this.search, this.whole(target), this.width);
    if (!packed) return undefined;
    this.shared = sharedTasks(packed.open, instance.machines);
    return this.offer(new LoadedAssignment(instance, packed.assignment));
  }

  /** Returns the peak that it reached. */
  private repair(start: LoadedAssignment, target: number, until: number): number {
    const { instance, weights, floor } = this;
    const width = Math.max(FIRST_WIDTH / 2, this.width / 4);
    const patience = 0.4 * instance.machines;
    let current = start;
    let failures = 0;
    while (failures++ < patience && current.peak > target && this.mayGoOn(until)) {
      const { assignment, busiest, peak } = current;
      const machines = this.groupAround(busiest);
      const nearer = Math.min(target, floor + 0.95 * (peak - floor));
      const packed = pack(this.search, { instance, weights, assignment, machines, target: nearer }, width);
      const next = packed && new LoadedAssignment(instance, packed.assignment);
      if (!next || machines.some((machine) => next.loads[machine]! >= peak)) continue;
      current = this.offer(next);
      failures = 0;
    }
    return current.peak;
  }

  /** A machine, and some of those that can trade the most tasks with it and with each other. */
  private groupAround(first: number): Int32Array {
    const { machines } = this.instance;
    const { random } = this.search;
    const group = new Int32Array(Math.min(machines, GROUP.min + random.below(GROUP.max - GROUP.min + 1))).fill(first);
    const pull = new Float64Array(machines).fill(1e-6);
    for (let size = 1; size < group.length; size++) {
      const newest = group[size - 1]!;
      pull[newest] = -Infinity;
      for (let machine = 0; machine < machines; machine++) pull[machine]! += this.shared[newest * machines + machine]!;
      group[size] = lowestOf(machines, (machine) => -pull[machine]! * (0.1 + random.float()));
    }
    return group;
  }

  private offer(found: LoadedAssignment): LoadedAssignment {
    if (found.peak >= this.best.peak) return found;
    const { instance, objective, evaluator } = this.search;
    const { assignment, order } = reordered(instance, objective, {
      assignment: found.assignment,
      order: ruleOrder(instance, objective),
    });
    this.best = found;
    evaluator.score(assignment, order);
    return found;
  }
}
