import type { TrialState } from "../trial-state.ts";
import { BusyCursor, RESIDUE } from "./busy.ts";

const NO_MACHINE = -1;

/** For the makespan of tasks that never wait. Knowing the two busiest machines, a move or swap costs O(1). */
export class PeakCursor extends BusyCursor {
  private readonly times: Float64Array;
  private busiest = 0;
  private runnerUp = NO_MACHINE;
  private peak = 0;
  private secondPeak = 0;

  constructor(trialState: TrialState, cost: number) {
    super(trialState, cost);
    this.times = trialState.instance.times;
    this.rankMachines();
  }

  override triedEnds(): Float64Array {
    this.costOfChange();
    return super.triedEnds();
  }

  protected override costOfMove(task: number, target: number): number {
    const { busy, times } = this;
    const source = this.assignment[task]!;
    if (source === target) return this.peak;
    const row = task * busy.length;
    const grown = busy[target]! + times[row + target]!;
    if (source !== this.busiest) return Math.max(grown, this.peak);
    const cost = Math.max(grown, this.secondPeak, this.peak - times[row + source]!);
    return cost < RESIDUE * this.peak ? this.costOfChange() : cost;
  }

  protected override costOfSwap(first: number, second: number): number {
    const { busy, times, busiest } = this;
    const one = this.assignment[first]!;
    const other = this.assignment[second]!;
    if (one === other) return this.peak;
    const firstRow = first * busy.length;
    const secondRow = second * busy.length;
    // Summed as `commit` sums them, so that the cost tried is the cost reached.
    const oneAfter = busy[one]! - times[firstRow + one]! + times[secondRow + one]!;
    const otherAfter = busy[other]! + times[firstRow + other]! - times[secondRow + other]!;
    const changed = Math.max(oneAfter, otherAfter);
    if (one !== busiest && other !== busiest) return Math.max(changed, this.peak);
    if (changed < RESIDUE * this.peak) return this.costOfChange();
    if (changed >= this.secondPeak) return changed;
    return one === this.runnerUp || other === this.runnerUp ? this.costOfChange() : this.secondPeak;
  }

  protected override commit(): void {
    super.commit();
    const { busy, targets, secondPeak } = this;
    let ranksHold =
      busy[this.busiest] === this.peak && this.runnerUp !== NO_MACHINE && busy[this.runnerUp] === secondPeak;
    for (let index = 0; ranksHold && index < this.size; index++) ranksHold = busy[targets[index]!]! <= secondPeak;
    if (!ranksHold) this.rankMachines();
  }

  private rankMachines(): void {
    const { busy } = this;
    let busiest = 0;
    let runnerUp = NO_MACHINE;
    let peak = busy[0]!;
    let secondPeak = -1;
    for (let machine = 1; machine < busy.length; machine++) {
      const seconds = busy[machine]!;
      if (seconds <= secondPeak) continue;
      if (seconds > peak) {
        runnerUp = busiest;
        secondPeak = peak;
        busiest = machine;
        peak = seconds;
      } else {
        runnerUp = machine;
        secondPeak = seconds;
      }
    }
    this.busiest = busiest;
    this.runnerUp = runnerUp;
    this.peak = peak;
    this.secondPeak = secondPeak;
  }
}
