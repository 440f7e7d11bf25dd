import type { TrialState } from "../trial-state.ts";
import { RESIDUE } from "./busy.ts";
import { NO_TASK, QueueCursor } from "./queue.ts";

/**
 * For completion times when no task waits and no machine slows down. A task then delays each one behind it by its own
 * run time, so running totals along a queue give a try's cost without replaying the queue.
 */
export class PrefixCursor extends QueueCursor {
  /** Per task: its finish, and the priorities of its queue up to and including its own. */
  private readonly finish: Float64Array;
  private readonly priorities: Float64Array;

  constructor(trialState: TrialState, cost: number) {
    super(trialState, cost);
    this.finish = new Float64Array(trialState.instance.tasks);
    this.priorities = new Float64Array(trialState.instance.tasks);
    for (let machine = 0; machine < this.queues.length; machine++) this.retotal(machine);
  }

  protected override tryQueue(machine: number, leaving: number, joining: number, before: number): void {
    const { machines, times, priority } = this.instance;
    const { finish, priorities, shares, triedShares, tried } = this;
    const queue = this.queues[machine]!;
    const allPriorities = queue.length > 0 ? priorities[queue[queue.length - 1]!]! : 0;
    let end = shares.end[machine]!;
    let response = shares.response[machine]!;
    let weighted = shares.weighted[machine]!;
    let gap = -1;
    let freed = 0;
    let unweighted = 0;
    if (leaving !== NO_TASK) {
      gap = this.indexIn(queue, this.sequence.positions[leaving]!);
      freed = times[leaving * machines + machine]!;
      if (queue.length > 1 && end - freed < RESIDUE * end) {
        super.tryQueue(machine, leaving, joining, before);
        return;
      }
      unweighted = priority ? priority[leaving]! : 1;
      end -= freed;
      response -= finish[leaving]! + freed * (queue.length - gap - 1);
      weighted -= unweighted * finish[leaving]! + freed * (allPriorities - priorities[leaving]!);
      tried.counts[machine]!--;
    }
    if (joining !== NO_TASK) {
      const index = this.indexIn(queue, before);
      const isGapBehind = gap >= index;
      const seconds = times[joining * machines + machine]!;
      const ownFinish = (index > 0 ? finish[queue[index - 1]!]! : 0) - (isGapBehind ? 0 : freed) + seconds;
      const behind = allPriorities - (index > 0 ? priorities[queue[index - 1]!]! : 0) - (isGapBehind ? unweighted : 0);
      end += seconds;
      response += ownFinish + seconds * (queue.length - index - (isGapBehind ? 1 : 0));
      weighted += (priority ? priority[joining]! : 1) * ownFinish + seconds * behind;
      tried.counts[machine]!++;
    }
    tried.busy[machine] = triedShares.end[machine] = end;
    triedShares.response[machine] = response;
    triedShares.weighted[machine] = weighted;
  }

  protected override commit(): void {
    const changed = new Set<number>();
    for (let index = 0; index < this.size; index++)
      changed.add(this.assignment[this.moved[index]!]!).add(this.targets[index]!);
    super.commit();
    for (const machine of changed) this.retotal(machine);
  }

  /** Sums a queue afresh, so that rounding does not build up. */
  private retotal(machine: number): void {
    const { machines, times, priority } = this.instance;
    const { finish, priorities, shares } = this;
    const queue = this.queues[machine]!;
    let end = 0;
    let priorityUpTo = 0;
    let response = 0;
    let weighted = 0;
    for (let index = 0; index < queue.length; index++) {
      const task = queue[index]!;
      const weight = priority ? priority[task]! : 1;
      end += times[task * machines + machine]!;
      priorityUpTo += weight;
      response += end;
      weighted += weight * end;
      finish[task] = end;
      priorities[task] = priorityUpTo;
    }
    this.busy[machine] = shares.end[machine] = end;
    shares.response[machine] = response;
    shares.weighted[machine] = weighted;
  }
}
