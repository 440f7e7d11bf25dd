import { type Cursor, sum } from "@sweeplab/scheduling";
import { NO_TASK, ROUNDING } from "../operators/constants.ts";
import { otherMachine, scaled } from "../operators/draws.ts";
import { stepWork } from "./annealing/anneal.ts";
import type { Search } from "./search.ts";

/** Steps between two looks at the budget, which count as an iteration. The first of them are moves, the rest swaps. */
const STEPS = { all: 128, moves: 16 };
/** Nominal nanoseconds to screen a step. */
const SCREENING_WORK = 15;
/** How far the total busy time may stray, as a factor. Taking a huge time on and off again would round a load away. */
const RANGE = 1000;

/**
 * Evens out the busy times, whatever their height, by descent on their variance over their squared mean. Unlike their
 * range, that counts every machine, and follows from the two that a step changes. Annealing does no better on it.
 */
export class Leveller {
  private readonly cursor: Cursor;
  private readonly words = new Int32Array(2 * STEPS.all);
  private readonly firstTotal: number;
  private total = 0;
  private mean = 0;
  /** Σ (busy − mean busy)² */
  private scatter = 0;
  /** scatter / total² */
  private spread = 0;

  constructor(private readonly search: Search) {
    const { assignment, order } = search.evaluator.best();
    this.cursor = search.evaluator.cursor(assignment, order);
    this.measure();
    this.firstTotal = this.total;
  }

  /** Goes on until this share of the effort is spent. */
  run(until: number): void {
    const { search } = this;
    const { instance, random } = search;
    const neighbours = (instance.tasks * (instance.tasks + instance.machines)) / 2;
    for (let stalled = 0; search.isOpen(until); ) {
      stalled = this.descend() ? 0 : stalled + STEPS.all;
      if (stalled < neighbours) continue;
      // A local minimum: force a random move, from which the descent finds another.
      this.tryStep(random.below(instance.tasks), random.below(instance.machines), NO_TASK, Infinity);
      stalled = 0;
    }
  }

  /** Whether any step helped. */
  private descend(): boolean {
    const { words } = this;
    const { assignment } = this.cursor;
    const { instance, evaluator, effort, random } = this.search;
    const { tasks, machines } = instance;
    let hasHelped = false;
    evaluator.iterate();
    random.fill(words);
    for (let step = 0; step < STEPS.all; step++) {
      const task = scaled(words[2 * step]!, tasks);
      const word = words[2 * step + 1]!;
      const partner = step < STEPS.moves ? NO_TASK : scaled(word, tasks);
      const target = partner === NO_TASK ? otherMachine(word, machines, assignment[task]!) : assignment[partner]!;
      if (this.tryStep(task, target, partner, this.spread * (1 - ROUNDING))) hasHelped = true;
    }
    evaluator.screen(STEPS.all);
    effort.spend(STEPS.all * SCREENING_WORK);
    return hasHelped;
  }

  /** Moves `task` to `target`, and any `partner` back, if that leaves the spread below `limit`. */
  private tryStep(task: number, target: number, partner: number, limit: number): boolean {
    const { cursor, total, firstTotal } = this;
    const { machines, times } = this.search.instance;
    const source = cursor.assignment[task]!;
    if (source === target) return false;
    let atSource = -times[task * machines + source]!;
    let atTarget = times[task * machines + target]!;
    if (partner !== NO_TASK) {
      atSource += times[partner * machines + source]!;
      atTarget -= times[partner * machines + target]!;
    }
    const added = atSource + atTarget;
    const grown = total + added;
    const squares =
      atSource * (2 * (cursor.busy[source]! - this.mean) + atSource) +
      atTarget * (2 * (cursor.busy[target]! - this.mean) + atTarget);
    const scatter = this.scatter + squares - (added * added) / machines;
    if (!(scatter < limit * grown * grown) || grown > RANGE * firstTotal || RANGE * grown < firstTotal) return false;
    if (partner === NO_TASK) cursor.tryMove(task, target);
    else cursor.trySwap(task, partner);
    cursor.accept();
    this.measure();
    this.search.effort.spend(stepWork(this.search));
    return true;
  }

  private measure(): void {
    const { busy } = this.cursor;
    this.total = sum(busy);
    const mean = this.total / busy.length;
    let scatter = 0;
    for (let machine = 0; machine < busy.length; machine++)
      scatter += (busy[machine]! - mean) * (busy[machine]! - mean);
    this.mean = mean;
    this.scatter = scatter;
    this.spread = scatter / (this.total * this.total);
  }
}
