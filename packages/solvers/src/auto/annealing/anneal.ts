import type { Cursor, Schedule } from "@sweeplab/scheduling";
import { accepts, cooled } from "../../operators/annealing.ts";
import { ROUNDING } from "../../operators/constants.ts";
import { reordered } from "../orders.ts";
import type { Search } from "../search.ts";
import { makespanRate } from "../terms.ts";
import { Neighbours } from "./neighbours.ts";
import { softExcess } from "./soft-peak.ts";

/** Steps at one temperature, which count as an iteration. */
const STEPS_PER_LEVEL = 64;
const SAMPLE = 100;
/** Steps per task after which the order is brought back to the order of time. */
const SWEEPS_PER_SORT = 20;

/** Nominal nanoseconds for one step, by the kind of cursor that the evaluator will hand out. */
export function stepWork({ instance: { tasks, machines, edges, release, load }, evaluator }: Search): number {
  const base = 200 + 10 * machines;
  const perTask = load ? 30 : 8;
  if (!evaluator.orderMatters && !load) return base;
  if (edges) return base + perTask * tasks + 3 * edges.cost.length;
  return 2 * base + (release || load ? (2 * perTask * tasks) / machines : 0);
}

/** Anneals from the best schedule until this share of the effort is spent. */
export function anneal(search: Search, until: number): void {
  const { instance, effort, random } = search;
  const ample = 50 * instance.tasks * instance.tasks * instance.machines;
  while (search.isOpen(until)) {
    const from = effort.progress;
    const walk = new Walk(search);
    const rise = walk.typicalRise();
    const steps = (effort.affordable(stepWork(search)) * (until - from)) / (1 - from);
    // With more than `ample` steps, several runs, some started far hotter, find more than one that cools more slowly.
    const runs = Math.max(1, Math.floor(steps / ample));
    const to = runs > 1 ? from + (until - from) / runs : until;
    const { hottest, coldest } = temperatures(search, rise, steps / runs / instance.tasks);
    const start = runs > 1 ? hottest * Math.exp(random.between(0, 4)) : hottest;
    while (search.isOpen(to)) walk.level(cooled(start, coldest, (effort.progress - from) / (to - from)));
  }
}

/** A short run starts cooler: a high temperature spoils a good start, and it has too few steps to recover. */
function temperatures(
  { isPeakLoad, evaluator }: Search,
  rise: number,
  sweeps: number,
): { hottest: number; coldest: number } {
  const hottest = rise * Math.min(0.3, (isPeakLoad ? 1e-5 : 2e-4) * (sweeps + 1));
  return { hottest, coldest: hottest * (evaluator.orderMatters ? 0.03 : 1e-4) };
}

/** A schedule that wanders by Metropolis' rule, on a cost whose makespan is a soft maximum; see `softExcess`. */
class Walk {
  private cursor: Cursor;
  private readonly neighbours: Neighbours;
  private readonly work: number;
  private readonly peakRate: number;
  private stepsSinceSort = 0;

  constructor(private readonly search: Search) {
    this.neighbours = new Neighbours(search);
    this.work = stepWork(search);
    this.peakRate = makespanRate(search);
    this.cursor = this.cursorOn(search.evaluator.best());
  }

  /** Descends a little, and returns the lower quartile of the rises in cost that it turned down. */
  typicalRise(): number {
    const { cursor, neighbours } = this;
    const rises: number[] = [];
    for (let step = 0; step < SAMPLE; step++) {
      const rise = neighbours.tryOne(cursor) - cursor.cost;
      if (rise < 0) neighbours.accept(cursor);
      else if (rise > ROUNDING * Math.abs(cursor.cost)) rises.push(rise);
    }
    this.search.effort.spend(SAMPLE * this.work);
    // Huge times mark machines that a task must avoid. Taking one on and off again would round a load away.
    const most = 100 * (Math.abs(cursor.cost) || 1);
    return Math.min(most, rises.sort((a, b) => a - b)[rises.length >> 2] ?? ROUNDING * most);
  }

  level(temperature: number): void {
    const { cursor, neighbours, peakRate } = this;
    const { instance, evaluator, effort, random } = this.search;
    const width = (instance.machines * temperature) / peakRate;
    const excess = (): number => (peakRate > 0 ? peakRate * softExcess(cursor.triedEnds(), width) : 0);
    evaluator.iterate();
    let softCost = cursor.tryMove(0, cursor.assignment[0]!) + excess();
    let accepted = 0;
    for (let step = 1; step < STEPS_PER_LEVEL; step++) {
      const cost = neighbours.tryOne(cursor);
      const softening = excess();
      if (!accepts(random, cost + softening - softCost, temperature)) continue;
      neighbours.accept(cursor);
      softCost = cursor.cost + softening;
      accepted++;
    }
    effort.spend(STEPS_PER_LEVEL * this.work + (evaluator.orderMatters ? accepted * instance.tasks : 0));
    this.stepsSinceSort += STEPS_PER_LEVEL;
    if (neighbours.shifts && this.stepsSinceSort > SWEEPS_PER_SORT * instance.tasks) {
      this.cursor = this.cursorOn({ assignment: cursor.assignment, order: cursor.sequence.order });
    }
  }

  private cursorOn(schedule: Schedule): Cursor {
    const { instance, objective, evaluator } = this.search;
    const { assignment, order } = reordered(instance, objective, schedule);
    this.stepsSinceSort = 0;
    return evaluator.cursor(assignment, order);
  }
}
