import type { Instance } from "../../instance.ts";
import type { Best } from "../best.ts";
import type { Goal } from "../goal.ts";
import type { Meter } from "../meter.ts";
import { indexError, ScheduleError } from "../schedule-check.ts";
import type { TrialState } from "../trial-state.ts";
import { Sequence, shift } from "./sequence.ts";

export const NO_POSITION = -1;
const NOTHING_TRIED = -1;

/**
 * A schedule that changes in small steps. Each `try…` call is one evaluation: it returns the cost that the change
 * would give, and changes nothing until `accept()`. The arrays are for reading only.
 */
export abstract class Cursor {
  readonly assignment: Int32Array;
  /** The order of tasks, with the positions that `tryPlace` allows. */
  readonly sequence: Pick<Sequence, "order" | "positions" | "earliest" | "latest">;
  /** Per machine: seconds spent running tasks. */
  readonly busy: Float64Array;
  cost = 0;

  protected readonly instance: Instance;
  protected readonly goal: Goal;
  /** The change last tried: `size` tasks go to their `targets`, and the first of them perhaps to a `position`. */
  protected readonly moved: Int32Array;
  protected readonly targets: Int32Array;
  protected size = NOTHING_TRIED;
  protected position = NO_POSITION;
  protected readonly ownSequence: Sequence;

  private readonly meter: Meter;
  private readonly best: Best;
  private triedCost = 0;
  /** Tasks whose machine may differ from the best schedule's, so that a new best costs no copy of everything. */
  private readonly unsaved: Int32Array;
  private unsavedCount = 0;
  private isOrderSaved = false;

  /** Starts from the schedule that the trial scored last. */
  constructor({ instance, goal, meter, best, scorer }: TrialState, cost: number) {
    this.instance = instance;
    this.goal = goal;
    this.meter = meter;
    this.best = best;
    this.cost = cost;
    this.assignment = new Int32Array(scorer.assignment);
    this.sequence = this.ownSequence = new Sequence(instance, scorer.order);
    this.busy = scorer.totalsFor("imbalance").busy.slice();
    this.moved = new Int32Array(instance.tasks + 1);
    this.targets = new Int32Array(instance.tasks + 1);
    this.unsaved = new Int32Array(instance.tasks >> 3);
  }

  /** `task` on `machine`. */
  tryMove(task: number, machine: number): number {
    this.begin(1, NO_POSITION);
    this.stage(0, task, machine);
    return this.conclude(this.costOfMove(task, machine));
  }

  /** Each of two tasks on the other's machine. */
  trySwap(first: number, second: number): number {
    this.begin(2, NO_POSITION);
    // If `second` is no task, the 0 lets the next line report that, in place of an error about a machine.
    this.stage(0, first, this.assignment[second] ?? 0);
    this.stage(1, second, this.assignment[first]!);
    return this.conclude(first === second ? this.costOfChange() : this.costOfSwap(first, second));
  }

  /** The first `count` of `tasks`, each on the machine at the same index of `machines`. */
  tryMoves(tasks: ArrayLike<number>, machines: ArrayLike<number>, count: number = tasks.length): number {
    if (count >>> 0 !== count || count > this.instance.tasks) throw indexError("count", count, this.instance.tasks + 1);
    this.begin(count, NO_POSITION);
    for (let index = 0; index < count; index++) this.stage(index, tasks[index]!, machines[index]!);
    return this.conclude(this.costOfChange());
  }

  /** `task` on `machine` and at `position` of the order, from `sequence.earliest(task)` to `sequence.latest(task)`. */
  tryPlace(task: number, machine: number, position: number): number {
    this.begin(1, position);
    this.stage(0, task, machine);
    const earliest = this.sequence.earliest(task);
    const latest = this.sequence.latest(task);
    if (!Number.isInteger(position) || position < earliest || position > latest) {
      this.size = NOTHING_TRIED;
      throw new ScheduleError(`task ${task} cannot take position ${position}; expected ${earliest} to ${latest}`);
    }
    return this.conclude(this.costOfPlace(task, machine));
  }

  /** Makes the change last tried. */
  accept(): void {
    if (this.size === NOTHING_TRIED) throw new ScheduleError("accept() follows a try… call, once");
    this.commit();
    this.cost = this.triedCost;
    this.markUnsaved();
    this.size = NOTHING_TRIED;
  }

  /** Per machine: when it would end after the change just tried. Its busy time, if the objective ignores waiting. */
  abstract triedEnds(): Float64Array;

  /** The cost after the staged change, which is left undone. */
  protected abstract costOfChange(): number;

  /** Brings `assignment`, the sequence and `busy` up to the change last tried. */
  protected abstract commit(): void;

  protected costOfMove(_task: number, _machine: number): number {
    return this.costOfChange();
  }

  protected costOfPlace(_task: number, _machine: number): number {
    return this.costOfChange();
  }

  protected costOfSwap(_first: number, _second: number): number {
    return this.costOfChange();
  }

  private begin(size: number, position: number): void {
    this.meter.count();
    this.size = size;
    this.position = position;
  }

  private stage(index: number, task: number, machine: number): void {
    if (
      task >>> 0 !== task ||
      task >= this.assignment.length ||
      machine >>> 0 !== machine ||
      machine >= this.busy.length
    ) {
      this.refuse(task, machine);
    }
    this.moved[index] = task;
    this.targets[index] = machine;
  }

  private refuse(task: number, machine: number): never {
    const { tasks, machines } = this.instance;
    this.size = NOTHING_TRIED;
    throw task in this.assignment ? indexError("machine", machine, machines) : indexError("task", task, tasks);
  }

  private conclude(cost: number): number {
    this.triedCost = cost;
    if (cost < this.best.cost) this.saveAsBest();
    return cost;
  }

  private saveAsBest(): void {
    const { best, assignment, unsaved, moved } = this;
    const wroteLast = best.writer === this;
    best.improve(this.triedCost, this);
    if (wroteLast && this.unsavedCount <= unsaved.length) {
      for (let index = 0; index < this.unsavedCount; index++) {
        best.assignment[unsaved[index]!] = assignment[unsaved[index]!]!;
      }
    } else best.assignment.set(assignment);
    if (!wroteLast || !this.isOrderSaved) best.copyOrder(this.sequence.order);
    this.unsavedCount = 0;
    this.isOrderSaved = true;

    for (let index = 0; index < this.size; index++) best.assignment[moved[index]!] = this.targets[index]!;
    if (this.position !== NO_POSITION) shift(best.order, this.sequence.positions[moved[0]!]!, this.position);
    this.markUnsaved();
  }

  private markUnsaved(): void {
    const { unsaved, moved, size } = this;
    if (this.position !== NO_POSITION) this.isOrderSaved = false;
    if (this.unsavedCount + size > unsaved.length) this.unsavedCount = unsaved.length + 1;
    else for (let index = 0; index < size; index++) unsaved[this.unsavedCount++] = moved[index]!;
  }
}
