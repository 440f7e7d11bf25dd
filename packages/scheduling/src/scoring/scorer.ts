import type { Instance } from "../instance.ts";
import { defaultOrder } from "../precedence.ts";
import { Adder, type DirectAssignment } from "./adder.ts";
import type { Goal } from "./goal.ts";
import { dependsOnOrder, type Metric } from "./metrics.ts";
import { checkOrder, copyIndexes } from "./schedule-check.ts";
import { Timeline } from "./timeline.ts";
import { highest, Totals } from "./totals.ts";

/** Checks and scores whole schedules, one after another, doing no more work than the goal needs. */
export class Scorer {
  readonly totals: Totals;
  /** The schedule last scored. */
  assignment: DirectAssignment;
  order: Int32Array;
  private readonly copy: Int32Array;
  private checkedOrder: { order: Int32Array; positions: Int32Array; isValid: boolean } | undefined;
  private readonly usualOrder: Int32Array;
  private adder: Adder | undefined;
  private timeline: Timeline | undefined;
  private isPlayed = false;

  constructor(
    private readonly instance: Instance,
    private readonly goal: Goal,
  ) {
    this.totals = new Totals(instance);
    this.assignment = this.copy = new Int32Array(instance.tasks);
    this.order = this.usualOrder = defaultOrder(instance);
  }

  score(assignment: ArrayLike<number>, order: ArrayLike<number> | undefined): number {
    const { instance, goal, totals } = this;
    // The adder checks each machine as it goes, which spares the common case a copy.
    const isDirect = assignment instanceof Int32Array || assignment instanceof Uint8Array;
    this.assignment =
      isDirect && !goal.orderMatters && assignment.length === instance.tasks
        ? assignment
        : copyIndexes("assignment", assignment, instance.machines, this.copy);
    this.order = order == null ? this.usualOrder : this.check(order);
    this.isPlayed = false;
    if (goal.orderMatters) this.play();
    else {
      this.adder ??= new Adder(instance);
      this.adder.add(this.assignment, totals.busy);
      totals.makespan = highest(totals.busy);
      if (goal.needsCounts) totals.countTasks(this.assignment);
    }
    return goal.costOf(totals);
  }

  /** Completes the totals of the schedule last scored, as far as `metric` needs. */
  totalsFor(metric: Metric): Totals {
    if (this.isPlayed) return this.totals;
    if (dependsOnOrder(metric, this.instance)) return this.play();
    if (metric === "count_deviation") this.totals.countTasks(this.assignment);
    return this.totals;
  }

  /** Completes all totals of the schedule last scored. */
  play(): Totals {
    if (this.isPlayed) return this.totals;
    this.timeline ??= new Timeline(this.instance);
    if (this.assignment !== this.copy) this.copy.set(this.assignment);
    this.assignment = this.copy;
    this.timeline.play(this.copy, this.order, this.totals);
    this.isPlayed = true;
    return this.totals;
  }

  private check(order: ArrayLike<number>): Int32Array {
    const { tasks } = this.instance;
    this.checkedOrder ??= { order: new Int32Array(tasks), positions: new Int32Array(tasks), isValid: false };
    const checked = this.checkedOrder;
    // Most solvers pass the same order every time, and comparing is far cheaper than checking.
    if (checked.isValid && order instanceof Int32Array && areEqual(order, checked.order)) return checked.order;
    checked.isValid = false;
    checkOrder(this.instance, copyIndexes("order", order, tasks, checked.order), checked.positions);
    checked.isValid = true;
    return checked.order;
  }
}

function areEqual(a: Int32Array, b: Int32Array): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  return true;
}
