import { arrivalOrder, type Instance, lowest } from "@sweeplab/scheduling";
import FlatQueue from "flatqueue";
import { Claim, type ReadyTasks } from "../greedy.ts";
import type { PartialSchedule } from "../partial-schedule.ts";
import { ascendingIndexes } from "../sorting.ts";
import { RangeTree } from "./range-tree.ts";
import { Rivals } from "./rivals.ts";
import { Shortlists } from "./shortlists.ts";

interface Pool {
  add(task: number): void;
  /** Whether the task was there. */
  delete(task: number): boolean;
  /** Improves on `best`. No machine but `changed` may have got a task since the last search. */
  search(best: Claim, changed: number): void;
}

/** Ready tasks, of which the most urgent is the one whose second soonest finish is furthest from its soonest. */
export class BySufferage implements ReadyTasks {
  private readonly pool: Pool;
  private lastMachine = 0;

  constructor(private readonly partial: PartialSchedule) {
    const { speeds } = partial.instance;
    this.pool = speeds ? new SpeedsPool(partial, speeds) : new Shortlists(partial);
  }

  add(task: number): void {
    this.pool.add(task);
  }

  placeNext(): number {
    const best = new Claim();
    this.pool.search(best, this.lastMachine);
    this.pool.delete(best.task);
    this.lastMachine = this.partial.placeSoonest(best.task);
    return best.task;
  }
}

/** Once no machine is free before a task is ready, only its length counts. Until then it is kept apart. */
class SpeedsPool implements Pool {
  private readonly rivals: Rivals;
  private readonly byLength: Pool;
  private readonly coming: Pool;
  /** The coming tasks, by when they are ready. */
  private readonly due = new FlatQueue<number>();

  constructor(
    private readonly partial: PartialSchedule,
    { length, mips }: NonNullable<Instance["speeds"]>,
  ) {
    const { instance, freeAt } = partial;
    this.rivals = new Rivals(mips, freeAt);
    this.byLength = new RangeTree(this.rivals, ascendingIndexes(length), length);
    this.coming = instance.edges
      ? new Shortlists(partial)
      : new RangeTree(this.rivals, arrivalOrder(instance), length, instance.release);
  }

  add(task: number): void {
    this.coming.add(task);
    this.due.push(task, this.partial.readyEverywhere(task));
  }

  delete(task: number): boolean {
    return this.byLength.delete(task) || this.coming.delete(task);
  }

  search(best: Claim, changed: number): void {
    const { byLength, coming, due } = this;
    const firstFree = lowest(this.partial.freeAt);
    while (due.length > 0 && due.peekValue()! <= firstFree) {
      const task = due.pop()!;
      if (coming.delete(task)) byLength.add(task);
    }
    this.rivals.update();
    byLength.search(best, changed);
    coming.search(best, changed);
  }
}
