import type { Instance } from "@sweeplab/scheduling";
import { Extremes, firstLeafFor, LowestTasks, leavesOfTasks, ROOT } from "./boxes.ts";
import { NO_OFFER, type Offer, type OfferSet, type Offers } from "./offers.ts";

/** A box's bound costs a look at every machine, and in a matrix it seldom rules a box out. So leaves are larger there. */
const tasksPerLeaf = ({ speeds, machines }: Instance): number => Math.max(24, speeds ? 0 : 3 * machines);

/**
 * The ready tasks in a k-d tree, searched by branch and bound, which passes over many alike at once.
 * Rounding keeps sums in order, so the bounds hold exactly and the choice is that of a plain scan.
 */
export class TaskTree implements OfferSet {
  private readonly firstLeaf: number;
  private readonly leafOf: Int32Array;
  /** From `firstLeaf` on. */
  private readonly leaves: Offer[][];
  private readonly lowestTasks: LowestTasks;
  private readonly time: Extremes;
  private readonly earliest: Extremes | undefined;
  private readonly quantities: Extremes[];

  constructor(
    private readonly offers: Offers,
    ready: readonly Offer[],
  ) {
    const { instance } = offers.partial;
    this.firstLeaf = firstLeafFor(instance.tasks, tasksPerLeaf(instance));
    const boxes = 2 * this.firstLeaf;
    this.leafOf = leavesOfTasks(instance, this.firstLeaf);
    this.leaves = Array.from({ length: this.firstLeaf }, () => []);
    this.lowestTasks = new LowestTasks(boxes);
    this.time = new Extremes(instance.times, boxes, instance.machines);
    this.earliest = offers.earliest && new Extremes(offers.earliest, boxes, instance.machines);
    this.quantities = this.earliest ? [this.time, this.earliest] : [this.time];
    for (const offer of ready) this.add(offer);
  }

  add(offer: Offer): void {
    const { task } = offer;
    this.leaves[this.leafOf[task]! - this.firstLeaf]!.push(offer);
    for (let box = this.leafOf[task]!; box >= ROOT; box >>= 1) {
      this.lowestTasks.add(box, task);
      for (const extremes of this.quantities) extremes.cover(box, task);
    }
  }

  takeMostUrgent(): Offer {
    const best = this.search(ROOT, Infinity, NO_OFFER);
    const leaf = this.leafOf[best.task]!;
    const others = this.leaves[leaf - this.firstLeaf]!;
    others.splice(others.indexOf(best), 1);
    const left = others.map(({ task }) => task);
    this.lowestTasks.keepOnly(leaf, left);
    for (const extremes of this.quantities) extremes.uncover(leaf, best.task, left);
    return best;
  }

  /** The most urgent of `best` and the tasks in the box, none of which is above `bound`. */
  private search(box: number, bound: number, best: Offer): Offer {
    if (!best.losesTo(bound, this.lowestTasks.of(box))) return best;
    if (box >= this.firstLeaf) return this.offers.bestOf(best, this.leaves[box - this.firstLeaf]!);
    const left = this.boundOf(2 * box);
    const right = this.boundOf(2 * box + 1);
    const likelier = right > left ? 1 : 0;
    const found = this.search(2 * box + likelier, Math.max(left, right), best);
    return this.search(2 * box + 1 - likelier, Math.min(left, right), found);
  }

  /** The urgency of a task at the box's most urgent corner. */
  private boundOf(box: number): number {
    if (this.lowestTasks.isEmpty(box)) return -Infinity;
    const { sign, partial } = this.offers;
    const { freeAt } = partial;
    const corner = sign > 0 ? "most" : "least";
    const times = this.time[corner];
    const earliest = this.earliest?.[corner];
    let soonest = Infinity;
    for (let machine = 0, at = box * freeAt.length; machine < freeAt.length; machine++, at++) {
      let finish = freeAt[machine]! + times[at]!;
      if (earliest !== undefined && earliest[at]! > finish) finish = earliest[at]!;
      if (finish < soonest) soonest = finish;
    }
    return sign * soonest;
  }
}
