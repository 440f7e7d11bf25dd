import type { Instance } from "@sweeplab/scheduling";
import { placeGreedily } from "./greedy.ts";
import { NO_OFFER, type Offer, type OfferSet, Offers } from "./offers.ts";
import { type OrderedSchedule, PartialSchedule } from "./partial-schedule.ts";
import { TaskTree } from "./task-tree.ts";

/** Up to about this many ready tasks, looking at each is quicker than keeping a tree. */
const SCANNED_TASKS = 1000;

/** Always places the task whose soonest finish times `sign` is highest. `scanUpTo` changes only the speed. */
export function placeBySoonestFinish(instance: Instance, sign: 1 | -1, scanUpTo = SCANNED_TASKS): OrderedSchedule {
  const offers = new Offers(new PartialSchedule(instance), sign);
  let ready: OfferSet = new TaskList(offers);
  return placeGreedily(offers.partial, {
    add: (task) => ready.add(offers.open(task)),
    placeNext() {
      if (ready instanceof TaskList && ready.all.length > scanUpTo) ready = new TaskTree(offers, ready.all);
      const offer = ready.takeMostUrgent();
      offers.accept(offer);
      return offer.task;
    },
  });
}

class TaskList implements OfferSet {
  readonly all: Offer[] = [];

  constructor(private readonly offers: Offers) {}

  add(offer: Offer): void {
    this.all.push(offer);
  }

  takeMostUrgent(): Offer {
    const best = this.offers.bestOf(NO_OFFER, this.all);
    this.all[this.all.indexOf(best)] = this.all.at(-1)!;
    this.all.pop();
    return best;
  }
}
