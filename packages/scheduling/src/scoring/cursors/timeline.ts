import type { Ledger } from "../ledger.ts";
import { Timeline } from "../timeline.ts";
import { Totals } from "../totals.ts";
import { Cursor, NO_POSITION } from "./cursor.ts";
import { shift } from "./sequence.ts";

/** For any objective on any instance: a try plays the whole schedule. */
export class TimelineCursor extends Cursor {
  private readonly timeline: Timeline;
  protected readonly tried: Totals;
  private readonly sources: Int32Array;

  constructor(ledger: Ledger, cost: number) {
    super(ledger, cost);
    this.timeline = new Timeline(ledger.instance);
    this.tried = new Totals(ledger.instance);
    this.sources = new Int32Array(this.moved.length);
  }

  protected costOfChange(): number {
    const { assignment, moved, sources, position } = this;
    const { order, positions } = this.sequence;
    this.assign();
    if (position !== NO_POSITION) shift(order, positions[moved[0]!]!, position);
    this.timeline.play(assignment, order, this.tried);
    if (position !== NO_POSITION) shift(order, position, positions[moved[0]!]!);
    for (let index = this.size - 1; index >= 0; index--) assignment[moved[index]!] = sources[index]!;
    return this.goal.costOf(this.tried);
  }

  protected commit(): void {
    this.assign();
    if (this.position !== NO_POSITION) this.ownSequence.place(this.moved[0]!, this.position);
    this.busy.set(this.tried.busy);
  }

  private assign(): void {
    const { assignment, moved, targets, sources } = this;
    for (let index = 0; index < this.size; index++) {
      sources[index] = assignment[moved[index]!]!;
      assignment[moved[index]!] = targets[index]!;
    }
  }
}
