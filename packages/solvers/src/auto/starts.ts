import type { Instance, Schedule } from "@sweeplab/scheduling";
import { heftSchedule } from "../heft.ts";
import { minMinSchedule } from "../min-min.ts";
import { lowestOf } from "../operators/lowest.ts";
import { machineTotals } from "../operators/machine-ranks.ts";
import { ruleOrder } from "../operators/ordering.ts";
import { byFinish, placeInTurn } from "../rules/in-turn.ts";
import { reordered } from "./orders.ts";
import type { Search } from "./search.ts";
import { busyRates, hasAny, makespanRate } from "./terms.ts";

/** As multiples of the lower bound. */
const DEADLINES = [Infinity, 1.02, 1.5, 3, 1.2, 2, 6];
/** Nominal nanoseconds that a construction takes per cell of the matrix. */
const WORK_PER_TIME = 15;

/** The rule that `auto` never loses to. */
export function baseline(instance: Instance): Schedule {
  return instance.edges ? heftSchedule(instance) : minMinSchedule(instance);
}

/** Scores the quick constructions that suit the objective. */
export function tryStarts(search: Search): void {
  const { instance, objective, evaluator, effort } = search;
  for (const build of constructions(search)) {
    if (!search.isOpen(1)) return;
    const { assignment, order } = reordered(instance, objective, build());
    evaluator.score(assignment, order);
    // Capped, or on the largest instances these few scans would leave no effort for the search.
    effort.spend(Math.min(WORK_PER_TIME * instance.times.length, 3e7));
  }
}

function constructions(search: Search): (() => Schedule)[] {
  const { instance, objective, relaxation, isBalance } = search;
  const { tasks, machines, edges } = instance;
  const order = ruleOrder(instance, objective);
  const inRuleOrder = (assign: () => Int32Array) => (): Schedule => ({ assignment: assign(), order });
  const found: (() => Schedule)[] = [];
  if (isBalance || hasAny(objective, "imbalance", "load_ratio")) found.push(inRuleOrder(() => onLeastBusy(instance)));
  // The rest put tasks where they are short, which balance has no use for.
  if (isBalance) return found;
  if (hasAny(objective, "count_deviation")) {
    found.push(inRuleOrder(() => new Int32Array(tasks).map((_, task) => task % machines)));
  }
  if (hasAny(objective, "cost", "energy")) {
    const rates = busyRates(instance, objective);
    const rate = makespanRate(search);
    for (const deadline of DEADLINES) {
      // The tighter the deadline, the more a machine's time is worth beyond its price.
      const scarce = relaxation.weights.map((weight, machine) => rates[machine]! + (rate * weight) / deadline);
      found.push(inRuleOrder(() => cheapestWithin(search, scarce, deadline * (relaxation.floor || 1))));
    }
  }
  if (order) found.push(() => placeInTurn(instance, order, byFinish));
  // Where messages are dear, one machine alone can beat every rule.
  if (edges) found.push(inRuleOrder(() => new Int32Array(tasks).fill(fastestMachine(instance))));
  found.push(inRuleOrder(() => cheapestWithin(search, relaxation.weights, 0)));
  found.push(inRuleOrder(() => cheapestWithin(search, relaxation.weights, relaxation.floor)));
  return found;
}

/**
 * Takes the longest tasks first. Each goes to the machine with the lowest rate × time among those where it ends by the
 * deadline. If there is none, it goes where it ends soonest.
 */
function cheapestWithin({ instance, relaxation }: Search, rates: Float64Array, deadline: number): Int32Array {
  const { tasks, machines, times } = instance;
  const loads = new Float64Array(machines);
  const assignment = new Int32Array(tasks);
  for (const task of relaxation.longestFirst) {
    let soonest = Infinity;
    let least = Infinity;
    for (let machine = 0; machine < machines; machine++) {
      const seconds = times[task * machines + machine]!;
      const end = Math.max(deadline, loads[machine]! + seconds);
      if (end > soonest || (end === soonest && rates[machine]! * seconds >= least)) continue;
      soonest = end;
      least = rates[machine]! * seconds;
      assignment[task] = machine;
    }
    loads[assignment[task]!]! += times[task * machines + assignment[task]!]!;
  }
  return assignment;
}

/** Leaves no machine idle while there are tasks that take time. */
function onLeastBusy({ tasks, machines, times }: Instance): Int32Array {
  const loads = new Float64Array(machines);
  return new Int32Array(tasks).map((_, task) => {
    const least = lowestOf(machines, (machine) => loads[machine]!);
    loads[least]! += times[task * machines + least]!;
    return least;
  });
}

function fastestMachine(instance: Instance): number {
  const totals = machineTotals(instance);
  return lowestOf(totals.length, (machine) => totals[machine]!);
}
