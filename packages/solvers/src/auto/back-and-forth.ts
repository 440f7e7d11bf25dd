import { childrenOf, type Instance, perInstance, timelineOf } from "@sweeplab/scheduling";
import { insertByRank } from "../rules/insertion.ts";
import type { Search } from "./search.ts";

const PASSES_PER_SERIES = 6;

const turnedAround = perInstance(({ tasks, machines, times, edges }): Instance => {
  return { tasks, machines, times, edges: edges && { from: edges.to, to: edges.from, cost: edges.cost } };
});

/** Nominal nanoseconds for one list schedule. */
export const listingWork = ({ tasks, machines, edges }: Instance): number =>
  tasks * (1500 + 60 * machines) + 10 * machines * (edges?.cost.length ?? 0);

/**
 * Schedules a graph backwards, latest task first, then forwards in the order that gave, and so on (Li and Willis
 * 1992). Each pass can close gaps all over the schedule, which takes annealing many steps.
 */
export function backAndForth(search: Search, passes: number, until: number): void {
  const { evaluator, random } = search;
  const varied = (value: number, most: number): number =>
    random.float() < 0.5 ? value : most * random.float() * random.float();
  let bestRates: SurchargeRates = { capacityRate: 0, messageRate: 0.3 };
  let rates = bestRates;
  for (let done = 0; done < passes && search.isOpen(until); done += PASSES_PER_SERIES) {
    const before = evaluator.bestCost;
    runSeries(search, rates, until);
    if (evaluator.bestCost < before) bestRates = rates;
    rates = { capacityRate: varied(bestRates.capacityRate, 4), messageRate: varied(bestRates.messageRate, 1.5) };
  }
}

/** Each series sets out from the best schedule. */
function runSeries(search: Search, rates: SurchargeRates, until: number): void {
  const { instance, evaluator, effort, random, relaxation } = search;
  let graph = instance;
  let schedule = evaluator.best();
  for (let pass = 0; pass < PASSES_PER_SERIES && search.isOpen(until); pass++) {
    const { start, finish } = timelineOf(graph, schedule);
    const noise = 0.7 * random.float() * random.float();
    const ranks = finish.map((end, task) => end + random.between(-noise, noise) * (end - start[task]!));
    graph = graph === instance ? turnedAround(instance) : instance;
    schedule = insertByRank(
      graph,
      ranks,
      undefined,
      surchargeFor(graph, relaxation.weights, schedule.assignment, rates),
    );
    evaluator.iterate();
    evaluator.score(schedule.assignment, graph === instance ? schedule.order : schedule.order.toReversed());
    effort.spend(listingWork(instance));
  }
}

/** What a pass weighs besides the finish time. With both at 0 it chooses as heft does. */
interface SurchargeRates {
  /** On the capacity that the task would use up. */
  capacityRate: number;
  /** On the dearest message to a child, were the children to stay where the last pass put them. */
  messageRate: number;
}

function surchargeFor(
  graph: Instance,
  weights: Float64Array,
  previous: ArrayLike<number>,
  { capacityRate, messageRate }: SurchargeRates,
): (task: number, machine: number) => number {
  const { machines, times } = graph;
  const children = childrenOf(graph);
  return (task, machine) => {
    let message = 0;
    for (let slot = children.first[task]!; slot < children.first[task + 1]!; slot++) {
      if (previous[children.task[slot]!] !== machine) message = Math.max(message, children.cost[slot]!);
    }
    return capacityRate * machines * weights[machine]! * times[task * machines + machine]! + messageRate * message;
  };
}
