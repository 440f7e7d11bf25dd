import { highest, Totals } from "../totals.ts";
import type { TrialState } from "../trial-state.ts";
import { Cursor, NO_POSITION } from "./cursor.ts";

/**
 * When taking a task off leaves less than this share of a busy time, the rest is mostly rounding error, and is added
 * up afresh. That happens when the task had a huge time, as instances use to rule a machine out.
 */
export const RESIDUE = 1e-6;

/** For objectives that follow from each machine's busy time and task count: a try costs O(machines + moves). */
export class BusyCursor extends Cursor {
  private readonly counts: Int32Array;
  private readonly tried: Totals;
  private readonly sources: Int32Array;

  constructor(trialState: TrialState, cost: number) {
    super(trialState, cost);
    this.tried = new Totals(trialState.instance);
    this.tried.countTasks(this.assignment);
    this.counts = this.tried.counts.slice();
    this.sources = new Int32Array(this.moved.length);
  }

  triedEnds(): Float64Array {
    return this.tried.busy;
  }

  protected costOfChange(): number {
    const { tried, assignment, moved, sources, busy, counts } = this;
    for (let machine = 0; machine < busy.length; machine++) {
      tried.busy[machine] = busy[machine]!;
      tried.counts[machine] = counts[machine]!;
    }
    this.apply(tried.busy, tried.counts);
    for (let index = this.size - 1; index >= 0; index--) assignment[moved[index]!] = sources[index]!;
    tried.makespan = highest(tried.busy);
    return this.goal.costOf(tried);
  }

  protected commit(): void {
    this.apply(this.busy, this.counts);
    if (this.position !== NO_POSITION) this.ownSequence.place(this.moved[0]!, this.position);
  }

  private apply(busy: Float64Array, counts: Int32Array): void {
    const { assignment, moved, targets, sources } = this;
    const { times, machines } = this.instance;
    for (let index = 0; index < this.size; index++) {
      const task = moved[index]!;
      const source = assignment[task]!;
      const target = targets[index]!;
      sources[index] = source;
      if (source === target) continue;
      assignment[task] = target;
      counts[source]!--;
      counts[target]!++;
      const left = busy[source]! - times[task * machines + source]!;
      if (counts[source] === 0) busy[source] = 0;
      else busy[source] = left < RESIDUE * busy[source]! ? this.addedAfresh(source) : left;
      busy[target]! += times[task * machines + target]!;
    }
  }

  private addedAfresh(machine: number): number {
    const { tasks, machines, times } = this.instance;
    let seconds = 0;
    for (let task = 0; task < tasks; task++) {
      if (this.assignment[task] === machine) seconds += times[task * machines + machine]!;
    }
    return seconds;
  }
}
