import { childrenOf, type Instance, parentsOf } from "@sweeplab/scheduling";
import { NO_OFFER, type Offer, Offers, type ReadyTasks, type Urgency } from "./offers.ts";
import { type OrderedSchedule, Plan } from "./plan.ts";
import { TaskTree } from "./task-tree.ts";

/** Up to about this many ready tasks, looking at each is quicker than keeping a tree. */
const SCANNED_TASKS = 1000;

/** Places the most urgent task where it finishes soonest, until none is left. `scanUpTo` changes only the speed. */
export function placeGreedily(instance: Instance, urgency: Urgency, scanUpTo = SCANNED_TASKS): OrderedSchedule {
  const offers = new Offers(new Plan(instance), urgency);
  const children = childrenOf(instance);
  const { first } = parentsOf(instance);
  const waitingFor = first.subarray(1).map((end, task) => end - first[task]!);
  let ready: ReadyTasks = new TaskList(offers);
  for (const [task, parents] of waitingFor.entries()) if (parents === 0) ready.add(offers.open(task));

  while (ready.size > 0) {
    if (ready instanceof TaskList && ready.size > scanUpTo) ready = new TaskTree(offers, ready.all);
    const offer = ready.takeMostUrgent();
    offers.accept(offer);
    for (const child of children.task.subarray(children.first[offer.task], children.first[offer.task + 1])) {
      if (--waitingFor[child]! === 0) ready.add(offers.open(child));
    }
  }
  return offers.plan.schedule;
}

class TaskList implements ReadyTasks {
  readonly all: Offer[] = [];

  constructor(private readonly offers: Offers) {}

  get size(): number {
    return this.all.length;
  }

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
