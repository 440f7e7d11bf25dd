import type { Plan } from "./plan.ts";

/** A task's urgency is `first` × its soonest finish + `second` × its next soonest, on another machine. */
export interface Urgency {
  first: 1 | -1;
  second: 0 | 1;
}

/** Where a task whose parents are placed would finish soonest, and next soonest. */
export class Offer {
  machine = 0;
  secondMachine = 0;
  urgency = -Infinity;
  /** How many tasks had been placed when it was worked out. */
  step = -1;

  constructor(readonly task: number) {}

  /** Among equals, the task with the lowest index goes first. */
  losesTo(urgency: number, task: number): boolean {
    return urgency > this.urgency || (urgency === this.urgency && task < this.task);
  }
}

/** The tasks that could be placed next. */
export interface ReadyTasks {
  readonly size: number;
  add(offer: Offer): void;
  takeMostUrgent(): Offer;
}

/** Works out offers as a plan grows. A task finishes at the later of `freeAt + time` and `earliest`. */
export class Offers {
  /** Per ready task and machine: its finish if the machine were free. Absent when no task waits. */
  readonly earliest: Float64Array | undefined;
  /** Per machine: the step at which it last got a task. */
  private readonly changedAt: Int32Array;
  private step = 0;

  constructor(
    readonly plan: Plan,
    readonly urgency: Urgency,
  ) {
    const { edges, release, times, machines } = plan.instance;
    this.earliest = edges || release ? new Float64Array(times.length) : undefined;
    this.changedAt = new Int32Array(machines);
  }

  /** The task's parents must have been placed. */
  open(task: number): Offer {
    const { plan, earliest } = this;
    const { machines } = plan.instance;
    for (let machine = 0; earliest && machine < machines; machine++) {
      earliest[task * machines + machine] = plan.readyOn(task, machine) + plan.timeOn(task, machine);
    }
    return new Offer(task);
  }

  accept({ task, machine }: Offer): void {
    this.plan.place(task, machine);
    this.changedAt[machine] = ++this.step;
  }

  /** The most urgent of `best` and `offers`. */
  bestOf(best: Offer, offers: readonly Offer[]): Offer {
    const { changedAt } = this;
    const looksAtSecond = this.urgency.second !== 0;
    let found = best;
    for (const offer of offers) {
      // Machines only get slower, which changes no offer that did not count on them.
      if (changedAt[offer.machine]! > offer.step || (looksAtSecond && changedAt[offer.secondMachine]! > offer.step)) {
        this.renew(offer);
      }
      if (found.losesTo(offer.urgency, offer.task)) found = offer;
    }
    return found;
  }

  private renew(offer: Offer): void {
    const { earliest } = this;
    const { freeAt, instance } = this.plan;
    const { times, machines } = instance;
    let soonest = Infinity;
    let next = Infinity;
    for (let machine = 0, at = offer.task * machines; machine < machines; machine++, at++) {
      let finish = freeAt[machine]! + times[at]!;
      if (finish >= next) continue;
      if (earliest !== undefined && earliest[at]! > finish) finish = earliest[at]!;
      if (finish < soonest) {
        next = soonest;
        offer.secondMachine = offer.machine;
        soonest = finish;
        offer.machine = machine;
      } else if (finish < next) {
        next = finish;
        offer.secondMachine = machine;
      }
    }
    offer.step = this.step;
    offer.urgency = (this.urgency.second && next) + this.urgency.first * soonest;
  }
}

/** Loses to every other. */
export const NO_OFFER = new Offer(0x7fffffff);
