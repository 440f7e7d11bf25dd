import type { Random } from "@sweeplab/core";
import type { Cursor, Instance } from "@sweeplab/scheduling";
import { NO_TASK } from "../../operators/constants.ts";
import { otherMachine } from "../../operators/draws.ts";
import { isOrderOpen, nearbyPosition } from "../../operators/ordering.ts";
import { SmithRule } from "../orders.ts";
import type { Search } from "../search.ts";

/** Running shares of the kinds of step; the rest are shifts in the order alone. */
const UP_TO = { swaps: 0.35, moves: 0.6, shiftedMoves: 0.8 };
/** Where order cannot matter, a move alone seldom keeps the loads level. */
const SWAPS_WHEN_UNTIMED = 0.8;
const DISTANT_PARTNERS = 0.2;
const MAX_RIVALS = 10;

/** Draws small changes that have a fair chance on this instance and objective. */
export class Neighbours {
  /** Whether changes include shifts in the order, which work best when that is the order of time. */
  readonly shifts: boolean;
  private readonly instance: Instance;
  private readonly random: Random;
  /** Absent where no machine suits a task better than another: with speeds, or when only balance counts. */
  private readonly weights: Float64Array | undefined;
  private readonly smith: SmithRule | undefined;
  private readonly isTimed: boolean;
  /** The tasks of the swap last tried. */
  private first = NO_TASK;
  private second = NO_TASK;

  constructor({ instance, objective, evaluator, random, relaxation, isBalance }: Search) {
    this.instance = instance;
    this.random = random;
    this.weights = instance.speeds || isBalance ? undefined : relaxation.weights;
    this.smith = SmithRule.for(instance, objective);
    this.shifts = !this.smith && isOrderOpen(instance, objective);
    this.isTimed = evaluator.orderMatters;
  }

  /** Tries one, and returns its cost. */
  tryOne(cursor: Cursor): number {
    const { random, smith } = this;
    const task = random.below(this.instance.tasks);
    const kind = random.float();
    this.first = NO_TASK;
    if (kind < (this.isTimed ? UP_TO.swaps : SWAPS_WHEN_UNTIMED)) return this.trySwap(cursor, task);
    if (smith) return this.tryBySmith(smith, cursor, task, this.machineFor(cursor, task));
    if (!this.shifts || kind < UP_TO.moves) return cursor.tryMove(task, this.machineFor(cursor, task));
    const machine = kind < UP_TO.shiftedMoves ? this.machineFor(cursor, task) : cursor.assignment[task]!;
    return cursor.tryPlace(task, machine, nearbyPosition(random, cursor.sequence, task));
  }

  /** Makes the change last tried. */
  accept(cursor: Cursor): void {
    const { smith, first, second } = this;
    cursor.accept();
    if (!smith || first === NO_TASK) return;
    // The search for a position relies on all other tasks being in order, so the first one waits at the end.
    cursor.tryPlace(first, cursor.assignment[first]!, this.instance.tasks - 1);
    cursor.accept();
    this.tryBySmith(smith, cursor, second, cursor.assignment[second]!, 1);
    cursor.accept();
    this.tryBySmith(smith, cursor, first, cursor.assignment[first]!);
    cursor.accept();
  }

  private trySwap(cursor: Cursor, task: number): number {
    const { assignment } = cursor;
    let partner = this.partnerFor(cursor, task);
    for (let draws = this.rivals(); draws > 0; draws--) {
      const rival = this.partnerFor(cursor, task);
      if (this.swapRegret(assignment, task, rival) < this.swapRegret(assignment, task, partner)) partner = rival;
    }
    if (assignment[partner] === assignment[task]) return cursor.tryMove(task, this.machineFor(cursor, task));
    this.first = task;
    this.second = partner;
    return cursor.trySwap(task, partner);
  }

  /** Where order matters, mostly a task that runs at about the same time. */
  private partnerFor({ sequence }: Cursor, task: number): number {
    const { tasks, machines } = this.instance;
    const { random } = this;
    if (!this.isTimed || random.float() < DISTANT_PARTNERS) return random.below(tasks);
    const reach = Math.min(tasks, 2 * machines);
    const position = sequence.positions[task]! + random.below(2 * reach + 1) - reach;
    return sequence.order[Math.abs(position) % tasks]!;
  }

  private swapRegret(assignment: Int32Array, task: number, partner: number): number {
    const own = assignment[task]!;
    const other = assignment[partner]!;
    if (own === other) return Infinity;
    return this.costOf(task, other) + this.costOf(partner, own) - this.costOf(partner, other);
  }

  /** Another machine, more often one that suits the task. */
  private machineFor({ assignment }: Cursor, task: number): number {
    const { random, instance } = this;
    let machine = otherMachine(random.int32(), instance.machines, assignment[task]!);
    for (let draws = this.rivals(); draws > 0; draws--) {
      const rival = otherMachine(random.int32(), instance.machines, assignment[task]!);
      if (this.costOf(task, rival) < this.costOf(task, machine)) machine = rival;
    }
    return machine;
  }

  /** How many more draws compete with the first. */
  private rivals(): number {
    return this.weights ? this.random.below(Math.min(MAX_RIVALS, this.instance.machines)) : 0;
  }

  private costOf(task: number, machine: number): number {
    return this.weights![machine]! * this.instance.times[task * this.instance.machines + machine]!;
  }

  /** The whole order is sorted by the rule, but for `task` and the `unsorted` tasks at its end, and stays so. */
  private tryBySmith(smith: SmithRule, cursor: Cursor, task: number, machine: number, unsorted: number = 0): number {
    const { assignment } = cursor;
    const { order, positions } = cursor.sequence;
    const key = smith.keyOf(task, machine);
    let low = 0;
    for (let high = order.length - 1 - unsorted; low < high; ) {
      const middle = (low + high) >> 1;
      const other = order[middle < positions[task]! ? middle : middle + 1]!;
      if (smith.keyOf(other, assignment[other]!) < key) low = middle + 1;
      else high = middle;
    }
    return cursor.tryPlace(task, machine, low);
  }
}
