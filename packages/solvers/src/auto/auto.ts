import { defineSolver } from "@sweeplab/scheduling";
import { ROUNDING } from "../operators/constants.ts";
import { anneal, stepWork } from "./annealing/anneal.ts";
import { backAndForth, listingWork } from "./back-and-forth.ts";
import { Leveller } from "./leveller.ts";
import { Packer } from "./packing/packer.ts";
import { Search } from "./search.ts";
import { baseline, tryStarts } from "./starts.ts";
import { costFloor, hasAny, makespanRate, wantsBalanceOnly, weightOf } from "./terms.ts";

/** The packer keeps a number per pair of machines. */
const MAX_PACKED_MACHINES = 1000;
/** With more, annealing stalls on balance: several machines are near the highest load, and no one step lowers it. */
const FEW_MACHINES = 8;
/** Of list scheduling on a graph, however small the budget of evaluations makes its share. */
const LEAST_PASSES = 40;
/** With fewer, annealing gains next to nothing on a graph. */
const LEAST_STEPS_PER_TASK = 50;

export const auto = defineSolver({
  name: "auto",
  version: 3,
  description: "Our best solver for any instance and objective, with nothing to tune",
  details: [
    "It starts from heft on a graph and from min-min otherwise, and so is never worse. It then uses a beam search guided by the LP's dual weights for the makespan of a time matrix, list scheduling back and forth for graphs, descent on the variance of busy times for balance, and annealing for the rest. It chooses the order of tasks.",
    "It uses the whole budget, or without one an amount of work fixed by the instance's size: about a second for 512 tasks on 16 machines. It stops early if it proves its schedule optimal.",
  ],
  solve(context) {
    const { instance, evaluator } = context;
    const first = baseline(instance);
    const firstCost = evaluator.score(first.assignment, first.order);
    if (evaluator.progress === 1) return undefined;
    const search = new Search(context);
    tryStarts(search);
    if (instance.edges && evaluator.orderMatters) improveGraph(search);
    else if (search.isBalance) new Leveller(search).run(0.95);
    else if (isWorthRoughLevelling(search)) new Leveller(search).run(0.15);
    else if (isWorthPacking(search)) improveLoads(search);
    anneal(search, 1);
    // A schedule that is better by rounding alone may be worse when scored afresh.
    return evaluator.bestCost < firstCost - ROUNDING * Math.abs(firstCost) ? undefined : first;
  },
});

function improveGraph(search: Search): void {
  const { instance, effort } = search;
  if (makespanRate(search) === 0) return;
  // A pass counts as one evaluation but takes as long as many steps, so passes are limited by work and not by count.
  const steps = effort.affordable(stepWork(search));
  const passes = Math.max(LEAST_PASSES, (steps * stepWork(search)) / listingWork(instance));
  backAndForth(search, passes, steps < LEAST_STEPS_PER_TASK * instance.tasks ? 0.95 : 0.4);
}

/** Under load the leveller's estimates are rough, so it only gives annealing a start. */
function isWorthRoughLevelling({ instance, objective }: Search): boolean {
  return instance.machines > FEW_MACHINES && wantsBalanceOnly(objective) && !hasAny(objective, "utilisation");
}

function isWorthPacking({ instance: { machines }, objective }: Search): boolean {
  const wantsLevelLoads =
    weightOf(objective, "makespan") > 0 || hasAny(objective, "imbalance", "load_ratio", "utilisation");
  return wantsLevelLoads && machines > 1 && machines <= MAX_PACKED_MACHINES;
}

function improveLoads(search: Search): void {
  const { evaluator } = search;
  if (!search.isPeakLoad) {
    // Level loads are only a start for this objective.
    new Packer(search).run(0.1);
    return;
  }
  const gap = (): number => evaluator.bestCost - costFloor(search);
  // Annealing tends to win where many machines are alike. So both get a short turn, and the packer goes on only if
  // it closes a third of the gap that annealing left.
  anneal(search, search.effort.progress + 0.05);
  const annealed = gap();
  const packer = new Packer(search);
  packer.run(search.effort.progress + 0.25);
  if (gap() < (2 / 3) * annealed) packer.run(0.93);
}
