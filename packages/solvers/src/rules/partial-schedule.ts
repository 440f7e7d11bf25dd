import { type Instance, parentsOf, type Relatives } from "@sweeplab/scheduling";
import { lowestOf } from "../operators/lowest.ts";

export interface OrderedSchedule {
  assignment: Int32Array;
  order: Int32Array;
}

const UNKNOWN = -1;

/** A schedule that grows one task at a time, parents first, each after the last on its machine. */
export class PartialSchedule {
  readonly schedule: OrderedSchedule;
  /** Per machine: when its last task ends. */
  readonly freeAt: Float64Array;
  /** Per placed task. */
  readonly finish: Float64Array;
  private readonly parents: Relatives;
  /** Per task: the machine of the parent whose data comes last. On no other can the task be ready sooner. */
  private readonly home: Int32Array;
  private readonly readyAtHome: Float64Array;
  private readonly readyElsewhere: Float64Array;
  private placed = 0;

  constructor(readonly instance: Instance) {
    this.schedule = { assignment: new Int32Array(instance.tasks), order: new Int32Array(instance.tasks) };
    this.freeAt = new Float64Array(instance.machines);
    this.finish = new Float64Array(instance.tasks);
    this.parents = parentsOf(instance);
    this.home = new Int32Array(instance.tasks).fill(UNKNOWN);
    this.readyAtHome = new Float64Array(instance.tasks);
    this.readyElsewhere = new Float64Array(instance.tasks);
  }

  timeOn(task: number, machine: number): number {
    return this.instance.times[task * this.instance.machines + machine]!;
  }

  /** When the task is released and its parents' data has reached the machine. The parents must have been placed. */
  readyOn(task: number, machine: number): number {
    if (this.home[task] === UNKNOWN) this.findReadyTimes(task);
    return machine === this.home[task] ? this.readyAtHome[task]! : this.readyElsewhere[task]!;
  }

  /** When the task is ready on every machine. */
  readyEverywhere(task: number): number {
    if (this.home[task] === UNKNOWN) this.findReadyTimes(task);
    return this.readyElsewhere[task]!;
  }

  finishOn(task: number, machine: number): number {
    return Math.max(this.freeAt[machine]!, this.readyOn(task, machine)) + this.timeOn(task, machine);
  }

  place(task: number, machine: number, finish: number = this.finishOn(task, machine)): void {
    this.finish[task] = finish;
    this.freeAt[machine] = Math.max(this.freeAt[machine]!, finish);
    this.schedule.assignment[task] = machine;
    this.schedule.order[this.placed++] = task;
  }

  /** Places the task where it finishes soonest, and returns that machine. */
  placeSoonest(task: number): number {
    const machine = lowestOf(this.instance.machines, (candidate) => this.finishOn(task, candidate));
    this.place(task, machine);
    return machine;
  }

  private findReadyTimes(task: number): void {
    const { parents, finish } = this;
    const { assignment } = this.schedule;
    const [first, end] = [parents.first[task]!, parents.first[task + 1]!];
    let home = 0;
    let atHome = this.instance.release?.[task] ?? 0;
    let elsewhere = atHome;
    for (let slot = first; slot < end; slot++) {
      const parent = parents.task[slot]!;
      if (finish[parent]! + parents.cost[slot]! <= elsewhere) continue;
      elsewhere = finish[parent]! + parents.cost[slot]!;
      home = assignment[parent]!;
    }
    for (let slot = first; slot < end; slot++) {
      const parent = parents.task[slot]!;
      atHome = Math.max(atHome, finish[parent]! + (assignment[parent] === home ? 0 : parents.cost[slot]!));
    }
    this.home[task] = home;
    this.readyAtHome[task] = atHome;
    this.readyElsewhere[task] = elsewhere;
  }
}
