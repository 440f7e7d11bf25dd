import { defaultOrder, defineSolver } from "@sweeplab/scheduling";
import FlatQueue from "flatqueue";
import { Choice, placeGreedily, type ReadyTasks } from "./rules/greedy.ts";
import { byFinish, PartialSchedule, placeInTurn, RULE_DETAILS } from "./rules/partial-schedule.ts";
import { LengthTree } from "./rules/sufferage/length-tree.ts";
import { Shortlists } from "./rules/sufferage/shortlists.ts";

export const sufferage = defineSolver({
  name: "sufferage",
  description: "Always places the task that would lose most on its second-best machine",
  details: ["Maheswaran et al. (1999), read as one task per step. Ties go to the lowest index.", RULE_DETAILS],
  deterministic: true,
  solve({ instance }) {
    if (instance.machines === 1) return placeInTurn(instance, defaultOrder(instance), byFinish);
    const partial = new PartialSchedule(instance);
    return placeGreedily(partial, new BySufferage(partial));
  },
});

/** With speeds, a task moves from the shortlists to the tree once no machine is free before the task is ready. */
class BySufferage implements ReadyTasks {
  private readonly shortlists: Shortlists;
  private readonly tree: LengthTree | undefined;
  private readonly coming = new FlatQueue<number>();
  private lastMachine = 0;

  constructor(private readonly partial: PartialSchedule) {
    const { speeds } = partial.instance;
    this.shortlists = new Shortlists(partial);
    this.tree = speeds && new LengthTree(speeds, partial.freeAt);
  }

  add(task: number): void {
    this.shortlists.add(task);
    if (this.tree) this.coming.push(task, this.partial.readyEverywhere(task));
  }

  placeNext(): number {
    const { partial, shortlists, tree, coming } = this;
    const firstFree = partial.freeAt.reduce((a, b) => Math.min(a, b));
    while (coming.length > 0 && coming.peekValue()! <= firstFree) {
      const task = coming.pop()!;
      if (shortlists.delete(task)) tree!.add(task);
    }
    const best = new Choice();
    tree?.search(best);
    shortlists.search(best, this.lastMachine);
    if (!shortlists.delete(best.task)) tree!.delete(best.task);
    this.lastMachine = partial.placeSoonest(best.task);
    return best.task;
  }
}
