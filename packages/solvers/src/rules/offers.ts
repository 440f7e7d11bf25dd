import { Claim } from "./greedy.ts";
import type { PartialSchedule } from "./partial-schedule.ts";

/** Where a task whose parents are placed would finish soonest. */
export class Offer extends Claim {
  machine = 0;
  /** How many tasks had been placed when it was worked out. */
  step = -1;
}

export interface OfferSet {
  add(offer: Offer): void;
  takeMostUrgent(): Offer;
}

/** Works out offers as a schedule grows. A task finishes at the later of `freeAt + time` and `earliest`. */
export class Offers {
  /** Per ready task and machine: its finish if the machine were free. Absent when no task waits. */
  readonly earliest: Float64Array | undefined;
  /** Per machine: the step at which it last got a task. */
  private readonly changedAt: Int32Array;
  private step = 0;

  constructor(
    readonly partial: PartialSchedule,
    /** A task's urgency is this times its soonest finish. */
    readonly sign: 1 | -1,
  ) {
    const { edges, release, times, machines } = partial.instance;
    this.earliest = edges || release ? new Float64Array(times.length) : undefined;
    this.changedAt = new Int32Array(machines);
  }

  /** The task's parents must have been placed. */
  open(task: number): Offer {
    const { partial, earliest } = this;
    const { machines } = partial.instance;
    for (let machine = 0; earliest && machine < machines; machine++) {
      earliest[task * machines + machine] = partial.readyOn(task, machine) + partial.timeOn(task, machine);
    }
    return new Offer(task);
  }

  accept({ task, machine }: Offer): void {
    this.partial.place(task, machine);
    this.changedAt[machine] = ++this.step;
  }

  /** The most urgent of `best` and `offers`. */
  bestOf(best: Offer, offers: readonly Offer[]): Offer {
    const { changedAt } = this;
    let found = best;
    for (const offer of offers) {
      // Machines only become free later, so an offer holds until its own machine gets a task.
      if (changedAt[offer.machine]! > offer.step) this.renew(offer);
      if (found.losesTo(offer.urgency, offer.task)) found = offer;
    }
    return found;
  }

  private renew(offer: Offer): void {
    const { earliest } = this;
    const { freeAt, instance } = this.partial;
    const { times, machines } = instance;
    let soonest = Infinity;
    for (let machine = 0, at = offer.task * machines; machine < machines; machine++, at++) {
      let finish = freeAt[machine]! + times[at]!;
      if (finish >= soonest) continue;
      if (earliest !== undefined && earliest[at]! > finish) finish = earliest[at]!;
      if (finish >= soonest) continue;
      soonest = finish;
      offer.machine = machine;
    }
    offer.step = this.step;
    offer.urgency = this.sign * soonest;
  }
}

/** Loses to every other. */
export const NO_OFFER = new Offer();
