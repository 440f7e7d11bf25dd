import { finishUnderLoad } from "../timeline.ts";
import { highest, sum } from "../totals.ts";
import type { TrialState } from "../trial-state.ts";
import { NO_POSITION } from "./cursor.ts";
import { TimelineCursor } from "./timeline.ts";

export const NO_TASK = -1;

/** Per machine: its share of the totals. */
class Shares {
  readonly end: Float64Array;
  readonly response: Float64Array;
  readonly weighted: Float64Array;

  constructor(machines: number) {
    this.end = new Float64Array(machines);
    this.response = new Float64Array(machines);
    this.weighted = new Float64Array(machines);
  }

  set(other: Shares): void {
    for (let machine = 0; machine < this.end.length; machine++) {
      this.end[machine] = other.end[machine]!;
      this.response[machine] = other.response[machine]!;
      this.weighted[machine] = other.weighted[machine]!;
    }
  }
}

/** For tasks without precedence, where machines do not affect each other: a try replays only the queues it changes. */
export class QueueCursor extends TimelineCursor {
  /** Per machine: its tasks in order. */
  protected readonly queues: number[][];
  protected readonly shares: Shares;
  protected readonly triedShares: Shares;
  private isSmallChange = false;

  constructor(trialState: TrialState, cost: number) {
    super(trialState, cost);
    const { machines } = trialState.instance;
    this.queues = Array.from({ length: machines }, () => []);
    this.shares = new Shares(machines);
    this.triedShares = new Shares(machines);
    this.rebuild();
  }

  override triedEnds(): Float64Array {
    return this.isSmallChange ? this.triedShares.end : super.triedEnds();
  }

  protected override costOfMove(task: number, target: number): number {
    const source = this.assignment[task]!;
    const now = this.sequence.positions[task]!;
    const { position } = this;
    // A task that shifts later lands behind the task that holds that position now.
    const before = position === NO_POSITION ? now : position > now ? position + 1 : position;
    this.reset();
    if (source !== target) this.tryQueue(source, task, NO_TASK, 0);
    this.tryQueue(target, source === target ? task : NO_TASK, task, before);
    return this.costOfShares();
  }

  protected override costOfPlace(task: number, target: number): number {
    return this.costOfMove(task, target);
  }

  protected override costOfSwap(first: number, second: number): number {
    const { assignment } = this;
    const { positions } = this.sequence;
    this.reset();
    if (assignment[first] !== assignment[second]) {
      this.tryQueue(assignment[first]!, first, second, positions[second]!);
      this.tryQueue(assignment[second]!, second, first, positions[first]!);
    }
    return this.costOfShares();
  }

  protected override costOfChange(): number {
    this.isSmallChange = false;
    return super.costOfChange();
  }

  protected override commit(): void {
    const { queues, moved, assignment, size } = this;
    const { positions } = this.sequence;
    if (!this.isSmallChange) {
      super.commit();
      this.rebuild();
      return;
    }
    for (let index = 0; index < size; index++) {
      const queue = queues[assignment[moved[index]!]!]!;
      queue.splice(this.indexIn(queue, positions[moved[index]!]!), 1);
    }
    super.commit();
    for (let index = 0; index < size; index++) {
      const task = moved[index]!;
      const queue = queues[assignment[task]!]!;
      queue.splice(this.indexIn(queue, positions[task]!), 0, task);
    }
    this.shares.set(this.triedShares);
  }

  /** Tries a machine's queue without `leaving`, and with `joining` ahead of the tasks from position `before` on. */
  protected tryQueue(machine: number, leaving: number, joining: number, before: number): void {
    this.replay(machine, leaving, joining, before);
  }

  /** How many tasks of a queue come before `position` in the order. */
  protected indexIn(queue: readonly number[], position: number): number {
    const { positions } = this.sequence;
    let low = 0;
    for (let high = queue.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (positions[queue[middle]!]! < position) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private rebuild(): void {
    for (const queue of this.queues) queue.length = 0;
    for (const task of this.sequence.order) this.queues[this.assignment[task]!]!.push(task);
    for (let machine = 0; machine < this.queues.length; machine++) this.replay(machine, NO_TASK, NO_TASK, 0);
    this.shares.set(this.triedShares);
  }

  private reset(): void {
    const { tried, busy, queues } = this;
    this.isSmallChange = true;
    this.triedShares.set(this.shares);
    for (let machine = 0; machine < busy.length; machine++) {
      tried.busy[machine] = busy[machine]!;
      tried.counts[machine] = queues[machine]!.length;
    }
  }

  private replay(machine: number, leaving: number, joining: number, before: number): void {
    const { machines, times, release, priority, load } = this.instance;
    const { positions } = this.sequence;
    const queue = this.queues[machine]!;
    let waiting = joining;
    let end = 0;
    let busy = 0;
    let count = 0;
    let response = 0;
    let weighted = 0;
    for (let index = 0; index < queue.length || waiting !== NO_TASK; ) {
      let task = waiting;
      if (waiting !== NO_TASK && (index === queue.length || positions[queue[index]!]! >= before)) waiting = NO_TASK;
      else {
        task = queue[index++]!;
        if (task === leaving) continue;
      }
      const released = release ? release[task]! : 0;
      const begin = Math.max(end, released);
      const work = times[task * machines + machine]!;
      end = load ? finishUnderLoad(load[machine]!, begin, work) : begin + work;
      busy += load ? end - begin : work;
      count++;
      response += end - released;
      weighted += priority ? priority[task]! * end : end;
    }
    const { tried, triedShares } = this;
    tried.busy[machine] = busy;
    tried.counts[machine] = count;
    triedShares.end[machine] = end;
    triedShares.response[machine] = response;
    triedShares.weighted[machine] = weighted;
  }

  private costOfShares(): number {
    const { tried, triedShares } = this;
    tried.makespan = highest(triedShares.end);
    tried.responseSum = sum(triedShares.response);
    tried.weightedSum = sum(triedShares.weighted);
    return this.goal.costOf(tried);
  }
}
