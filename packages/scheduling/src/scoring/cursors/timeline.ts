import { Timeline } from "../timeline.ts";
import { Totals } from "../totals.ts";
import type { TrialState } from "../trial-state.ts";
import { Cursor, NO_POSITION } from "./cursor.ts";
import { shift } from "./sequence.ts";

/** For any objective on any instance: a try plays the schedule again from the first task that it changes. */
export class TimelineCursor extends Cursor {
  private readonly timeline: Timeline;
  protected readonly tried: Totals;
  private readonly sources: Int32Array;
  /** Of the accepted schedule. Kept for graphs only, where waiting for parents is most of a play. */
  private starts: Float64Array | undefined;

  constructor(trialState: TrialState, cost: number) {
    super(trialState, cost);
    this.timeline = new Timeline(trialState.instance);
    this.tried = new Totals(trialState.instance);
    this.sources = new Int32Array(this.moved.length);
  }

  triedEnds(): Float64Array {
    return this.timeline.freeAt;
  }

  protected costOfChange(): number {
    const { assignment, moved, sources, position } = this;
    const { order, positions } = this.sequence;
    let settled = this.starts ? (position === NO_POSITION ? order.length : position) : 0;
    for (let index = 0; index < this.size; index++) settled = Math.min(settled, positions[moved[index]!]!);
    if (this.starts) this.timeline.start.set(this.starts);
    this.assign();
    if (position !== NO_POSITION) shift(order, positions[moved[0]!]!, position);
    this.timeline.play(assignment, order, this.tried, settled);
    if (position !== NO_POSITION) shift(order, position, positions[moved[0]!]!);
    for (let index = this.size - 1; index >= 0; index--) assignment[moved[index]!] = sources[index]!;
    return this.goal.costOf(this.tried);
  }

  protected commit(): void {
    this.assign();
    if (this.position !== NO_POSITION) this.ownSequence.place(this.moved[0]!, this.position);
    this.busy.set(this.tried.busy);
    if (!this.instance.edges) return;
    this.starts ??= new Float64Array(this.assignment.length);
    this.starts.set(this.timeline.start);
  }

  private assign(): void {
    const { assignment, moved, targets, sources } = this;
    for (let index = 0; index < this.size; index++) {
      sources[index] = assignment[moved[index]!]!;
      assignment[moved[index]!] = targets[index]!;
    }
  }
}
