import { Extremes, firstLeafFor, LowestTasks, ROOT } from "../boxes.ts";
import type { Claim } from "../greedy.ts";
import { Point, type Rivals } from "./rivals.ts";

const LEAF_TASKS = 32;
/** Covers the rounding in a sufferage and in its bound, as a share of the finish times. */
const SLACK = 16 * Number.EPSILON;

/**
 * Tasks on machines with speeds, in boxes of lengths and release times that are searched by branch and bound.
 * The later finish of any two machines, less the soonest of all, is at least the sufferage. The difference of two
 * machines' finishes is linear in the length and monotonic in the release, so that bound is highest at a corner.
 */
export class RangeTree {
  private readonly firstLeaf: number;
  /** Per task. */
  private readonly positions: Int32Array;
  /** Per position. */
  private readonly isPresent: Uint8Array;
  /** Two columns: the length and the release, per position and per box. */
  private readonly extremes: Extremes;
  private readonly lowestTasks: LowestTasks;
  private readonly corners = Array.from({ length: 4 }, () => new Point());

  /** Any `order` of the tasks gives the same choices. The fewer boxes hold a likely winner, the faster. */
  constructor(
    private readonly rivals: Rivals,
    private readonly order: Int32Array,
    length: Float64Array,
    release?: Float64Array,
  ) {
    this.firstLeaf = firstLeafFor(order.length, LEAF_TASKS);
    this.positions = new Int32Array(order.length);
    this.isPresent = new Uint8Array(this.firstLeaf * LEAF_TASKS);
    this.extremes = new Extremes(new Float64Array(2 * order.length), 2 * this.firstLeaf, 2);
    this.lowestTasks = new LowestTasks(2 * this.firstLeaf);
    for (const [position, task] of order.entries()) {
      this.positions[task] = position;
      this.extremes.values.set([length[task]!, release?.[task] ?? 0], 2 * position);
    }
  }

  add(task: number): void {
    const { extremes, lowestTasks } = this;
    const position = this.positions[task]!;
    this.isPresent[position] = 1;
    for (let box = this.leafOf(position); box >= ROOT; box >>= 1) {
      lowestTasks.add(box, task);
      extremes.cover(box, position);
    }
  }

  /** Whether the task was there. */
  delete(task: number): boolean {
    const { extremes, lowestTasks, isPresent, order } = this;
    const own = this.positions[task]!;
    if (!isPresent[own]) return false;
    isPresent[own] = 0;
    const leaf = this.leafOf(own);
    const left: number[] = [];
    for (let position = own - (own % LEAF_TASKS), end = position + LEAF_TASKS; position < end; position++) {
      if (isPresent[position]) left.push(position);
    }
    extremes.uncover(leaf, own, left);
    lowestTasks.keepOnly(
      leaf,
      left.map((position) => order[position]!),
    );
    return true;
  }

  /** Improves on `best`. */
  search(best: Claim): void {
    this.searchBox(ROOT, this.boundOf(ROOT), best);
  }

  private leafOf(position: number): number {
    return this.firstLeaf + Math.floor(position / LEAF_TASKS);
  }

  private searchBox(box: number, bound: number, best: Claim): void {
    if (!best.losesTo(bound, this.lowestTasks.of(box))) return;
    if (box >= this.firstLeaf) {
      this.searchLeaf(box, best);
      return;
    }
    const left = this.boundOf(2 * box);
    const right = this.boundOf(2 * box + 1);
    const likelier = right > left ? 1 : 0;
    this.searchBox(2 * box + likelier, Math.max(left, right), best);
    this.searchBox(2 * box + 1 - likelier, Math.min(left, right), best);
  }

  private searchLeaf(leaf: number, best: Claim): void {
    const { rivals, isPresent, order } = this;
    const { values } = this.extremes;
    const point = this.corners[0]!;
    for (let position = (leaf - this.firstLeaf) * LEAF_TASKS, end = position + LEAF_TASKS; position < end; position++) {
      if (!isPresent[position]) continue;
      best.consider(rivals.rank(point, values[2 * position]!, values[2 * position + 1]!), order[position]!);
    }
  }

  private boundOf(box: number): number {
    if (this.lowestTasks.isEmpty(box)) return -Infinity;
    const { rivals, corners } = this;
    const { least, most } = this.extremes;
    const sufferage = rivals.rank(corners[0]!, least[2 * box]!, least[2 * box + 1]!);
    const count = least[2 * box + 1] === most[2 * box + 1] ? 2 : 4;
    if (count === 2 && least[2 * box] === most[2 * box]) return sufferage;
    for (let corner = 1; corner < count; corner++) {
      rivals.rank(corners[corner]!, (corner & 1 ? most : least)[2 * box]!, (corner & 2 ? most : least)[2 * box + 1]!);
    }
    let bound = Infinity;
    for (let corner = 0; corner < count; corner++) bound = Math.min(bound, this.boundFrom(corners[corner]!, count));
    return bound;
  }

  /** Over the first `count` corners, from the two machines that are soonest at one of them. */
  private boundFrom({ machine, secondMachine }: Point, count: number): number {
    const { rivals, corners } = this;
    let gap = 0;
    let latest = 0;
    for (let index = 0; index < count; index++) {
      const corner = corners[index]!;
      const later = Math.max(rivals.finishOn(machine, corner), rivals.finishOn(secondMachine, corner));
      gap = Math.max(gap, later - corner.first);
      latest = Math.max(latest, later);
    }
    return gap + SLACK * latest;
  }
}
