import { defaultOrder, type Instance, orderBy, parentsOf, type Relatives } from "@sweeplab/scheduling";

export interface OrderedSchedule {
  assignment: Int32Array;
  order: Int32Array;
}

/** What every rule's own page says about the things it leaves aside. */
export const RULE_DETAILS =
  "A fixed rule: it gives the same schedule for every objective, and plans with advertised speeds. " +
  "It handles task graphs and release times, and chooses the order.";

/** A schedule that grows one task at a time, parents first, each after the last on its machine. */
export class Plan {
  readonly schedule: OrderedSchedule;
  /** Per machine: when its last task ends. */
  readonly freeAt: Float64Array;
  /** Per placed task. */
  readonly finish: Float64Array;
  private readonly parents: Relatives;
  private placed = 0;

  constructor(readonly instance: Instance) {
    this.schedule = { assignment: new Int32Array(instance.tasks), order: new Int32Array(instance.tasks) };
    this.freeAt = new Float64Array(instance.machines);
    this.finish = new Float64Array(instance.tasks);
    this.parents = parentsOf(instance);
  }

  timeOn(task: number, machine: number): number {
    return this.instance.times[task * this.instance.machines + machine]!;
  }

  /** When the task is released and its parents' data has reached the machine. */
  readyOn(task: number, machine: number): number {
    const { parents, finish } = this;
    let ready = this.instance.release?.[task] ?? 0;
    for (let slot = parents.first[task]!; slot < parents.first[task + 1]!; slot++) {
      const parent = parents.task[slot]!;
      const arrival = finish[parent]! + (this.schedule.assignment[parent] === machine ? 0 : parents.cost[slot]!);
      if (arrival > ready) ready = arrival;
    }
    return ready;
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
}

/** The first of `count` indexes with the lowest score. */
export function lowestOf(count: number, score: (index: number) => number): number {
  let found = 0;
  let least = Infinity;
  for (let index = 0; index < count; index++) {
    const value = score(index);
    if (value < least) {
      least = value;
      found = index;
    }
  }
  return found;
}

export const arrivalOrder = (instance: Instance): Int32Array =>
  instance.release ? orderBy(instance, instance.release) : defaultOrder(instance);

/** Gives each task in turn the machine with the lowest score. */
export function placeInTurn(
  instance: Instance,
  order: Int32Array,
  score: (plan: Plan, task: number, machine: number) => number,
): OrderedSchedule {
  const plan = new Plan(instance);
  for (const task of order) {
    const machine = lowestOf(instance.machines, (candidate) => score(plan, task, candidate));
    plan.place(task, machine);
  }
  return plan.schedule;
}

export const byFinish = (plan: Plan, task: number, machine: number): number => plan.finishOn(task, machine);
