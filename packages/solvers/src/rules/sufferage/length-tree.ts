import type { Instance } from "@sweeplab/scheduling";
import type { Choice } from "../greedy.ts";
import { ascendingIndexes } from "../sorting.ts";

/** Node n holds nodes 2n and 2n + 1. */
const ROOT = 1;
const EMPTY = -1;
/** A node with up to this many positions × rival machines is read through. */
const SCANNED_FINISHES = 256;
/** Covers the rounding in a sufferage and in its bound, as a share of the finish times. */
const SLACK = 16 * Number.EPSILON;

/** The two soonest finishes of one length, and their machines. */
class Ranking {
  first = 0;
  second = 0;
  machine = 0;
  secondMachine = 0;
}

/**
 * Tasks that wait for nothing but a machine, by length, searched by branch and bound. A finish is linear in the
 * length. So the soonest is concave, the later of any two machines' is convex, and their difference, which is at least
 * the sufferage, is highest at an end of any range of lengths.
 */
export class LengthTree {
  private readonly firstLeaf: number;
  /** Per position. */
  private readonly tasks: Int32Array;
  private readonly lengths: Float64Array;
  /** Per task. */
  private readonly positions: Int32Array;
  /** Per node: the first and last position that holds a task. */
  private readonly firsts: Int32Array;
  private readonly lasts: Int32Array;
  private readonly mips: Float64Array;
  private readonly fastestFirst: Int32Array;
  /** The machines that could be soonest or next soonest for some length. */
  private readonly rivals: number[] = [];
  private readonly short = new Ranking();
  private readonly long = new Ranking();

  constructor(
    { length, mips }: NonNullable<Instance["speeds"]>,
    private readonly freeAt: Float64Array,
  ) {
    this.firstLeaf = 1 << (32 - Math.clz32(length.length - 1));
    this.tasks = ascendingIndexes(length);
    this.lengths = Float64Array.from(this.tasks, (task) => length[task]!);
    this.positions = new Int32Array(length.length);
    for (const [position, task] of this.tasks.entries()) this.positions[task] = position;
    this.firsts = new Int32Array(2 * this.firstLeaf).fill(EMPTY);
    this.lasts = this.firsts.slice();
    this.mips = mips;
    this.fastestFirst = ascendingIndexes(mips).reverse();
  }

  add(task: number): void {
    this.setLeaf(this.positions[task]!, this.positions[task]!);
  }

  delete(task: number): void {
    this.setLeaf(this.positions[task]!, EMPTY);
  }

  /** Improves on `best`. */
  search(best: Choice): void {
    this.findRivals();
    this.searchNode(ROOT, this.firstLeaf, best);
  }

  private setLeaf(position: number, value: number): void {
    const { firsts, lasts } = this;
    let node = this.firstLeaf + position;
    firsts[node] = lasts[node] = value;
    for (node >>= 1; node >= ROOT; node >>= 1) {
      firsts[node] = firsts[firsts[2 * node] === EMPTY ? 2 * node + 1 : 2 * node]!;
      lasts[node] = Math.max(lasts[2 * node]!, lasts[2 * node + 1]!);
    }
  }

  /** A machine drops out when two others are at least as fast and as free. */
  private findRivals(): void {
    const { rivals, freeAt, mips, fastestFirst } = this;
    rivals.length = 0;
    let [least, nextLeast] = [Infinity, Infinity];
    for (const machine of fastestFirst) {
      const free = freeAt[machine]!;
      if (free >= nextLeast) continue;
      // Equally fast machines come in any order, so this one may push out the later of two before it.
      if (rivals.length > 1 && mips[rivals.at(-2)!] === mips[machine]) {
        rivals.splice(freeAt[rivals.at(-1)!]! > freeAt[rivals.at(-2)!]! ? -1 : -2, 1);
      }
      rivals.push(machine);
      nextLeast = Math.max(least, free);
      least = Math.min(least, free);
    }
  }

  private searchNode(node: number, width: number, best: Choice): void {
    const { firsts, lengths, short, long } = this;
    const [first, last] = [firsts[node]!, this.lasts[node]!];
    if (first === EMPTY) return;
    this.consider(first, short, best);
    // Of equal lengths, the first has the lowest index.
    if (lengths[first] === lengths[last]) return;
    this.consider(last, long, best);
    const bound = Math.min(this.boundFrom(short, long, lengths[last]!), this.boundFrom(long, short, lengths[first]!));
    if (bound < best.urgency) return;
    if (width * this.rivals.length > SCANNED_FINISHES) {
      this.searchNode(2 * node, width >> 1, best);
      this.searchNode(2 * node + 1, width >> 1, best);
      return;
    }
    for (let position = first + 1; position < last; position++) {
      if (firsts[this.firstLeaf + position] !== EMPTY) this.consider(position, short, best);
    }
  }

  /** For the lengths between two ends, from the machines that are soonest at the `near` one. */
  private boundFrom(near: Ranking, far: Ranking, farLength: number): number {
    const later = Math.max(this.finishOn(near.machine, farLength), this.finishOn(near.secondMachine, farLength));
    return Math.max(near.second - near.first, later - far.first) + SLACK * Math.max(later, near.second);
  }

  private finishOn(machine: number, length: number): number {
    return this.freeAt[machine]! + length / this.mips[machine]!;
  }

  private consider(position: number, ranking: Ranking, best: Choice): void {
    const { rivals } = this;
    const length = this.lengths[position]!;
    let first = Infinity;
    let second = Infinity;
    for (let index = 0; index < rivals.length; index++) {
      const machine = rivals[index]!;
      const finish = this.finishOn(machine, length);
      if (finish >= second) continue;
      if (finish < first) {
        second = first;
        first = finish;
        ranking.secondMachine = ranking.machine;
        ranking.machine = machine;
      } else {
        second = finish;
        ranking.secondMachine = machine;
      }
    }
    ranking.first = first;
    ranking.second = second;
    best.consider(second - first, this.tasks[position]!);
  }
}
