import { childrenOf, type Instance, parentsOf } from "@sweeplab/scheduling";
import { type OrderedSchedule, Plan } from "./plan.ts";

/** Where a task whose parents are placed would finish soonest, and next soonest. */
export class Offer {
  machine = 0;
  finish = 0;
  secondMachine = 0;
  secondFinish = 0;
  urgency = 0;

  constructor(readonly task: number) {}
}

export interface GreedyRule {
  /** The task with the highest goes next, and among equals the one with the lowest index. */
  urgency(offer: Offer): number;
  looksAtSecond?: boolean;
}

/** Places the most urgent task where it finishes soonest, until none is left. Time grows with tasks squared. */
export function placeGreedily(instance: Instance, rule: GreedyRule): OrderedSchedule {
  const plan = new Plan(instance);
  const children = childrenOf(instance);
  const { first } = parentsOf(instance);
  const waitingFor = first.subarray(1).map((end, task) => end - first[task]!);
  const offerFor = (task: number): Offer => renew(new Offer(task), plan, rule);
  const offers = [...waitingFor.keys()].filter((task) => waitingFor[task] === 0).map(offerFor);

  while (offers.length > 0) {
    const { task, machine } = takeMostUrgent(offers);
    plan.place(task, machine);
    // Only this machine got slower, which changes no offer that did not count on it.
    for (const offer of offers) {
      if (offer.machine === machine || (rule.looksAtSecond && offer.secondMachine === machine)) {
        renew(offer, plan, rule);
      }
    }
    for (const child of children.task.subarray(children.first[task], children.first[task + 1])) {
      if (--waitingFor[child]! === 0) offers.push(offerFor(child));
    }
  }
  return plan.schedule;
}

function renew(offer: Offer, plan: Plan, rule: GreedyRule): Offer {
  const { machines, times, edges, release } = plan.instance;
  const { freeAt } = plan;
  const row = offer.task * machines;
  offer.finish = offer.secondFinish = Infinity;
  for (let machine = 0; machine < machines; machine++) {
    const unhindered = freeAt[machine]! + times[row + machine]!;
    if (unhindered >= offer.secondFinish) continue;
    const finish = edges || release ? plan.finishOn(offer.task, machine) : unhindered;
    if (finish < offer.finish) {
      offer.secondFinish = offer.finish;
      offer.secondMachine = offer.machine;
      offer.finish = finish;
      offer.machine = machine;
    } else if (finish < offer.secondFinish) {
      offer.secondFinish = finish;
      offer.secondMachine = machine;
    }
  }
  offer.urgency = rule.urgency(offer);
  return offer;
}

function takeMostUrgent(offers: Offer[]): Offer {
  let found = 0;
  let best = offers[0]!;
  for (let index = 1; index < offers.length; index++) {
    const offer = offers[index]!;
    if (offer.urgency > best.urgency || (offer.urgency === best.urgency && offer.task < best.task)) {
      best = offer;
      found = index;
    }
  }
  offers[found] = offers.at(-1)!;
  offers.pop();
  return best;
}
