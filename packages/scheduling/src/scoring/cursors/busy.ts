import type { Ledger } from "../ledger.ts";
import { highest, Totals } from "../totals.ts";
import { Cursor, NO_POSITION } from "./cursor.ts";

/** What is left of a busy time once its last work is taken off is rounding, and would hide an idle machine. */
const RESIDUE = 1e-11;

function without(busy: number, seconds: number): number {
  const left = busy - seconds;
  return left > busy * RESIDUE ? left : 0;
}

/** For objectives that follow from each machine's busy time and task count: a try costs O(machines + moves). */
export class BusyCursor extends Cursor {
  private readonly counts: Int32Array;
  private readonly tried: Totals;
  private readonly sources: Int32Array;

  constructor(ledger: Ledger, cost: number) {
    super(ledger, cost);
    this.tried = new Totals(ledger.instance);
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
      busy[source] = without(busy[source]!, times[task * machines + source]!);
      busy[target]! += times[task * machines + target]!;
      counts[source]!--;
      counts[target]!++;
    }
  }
}
