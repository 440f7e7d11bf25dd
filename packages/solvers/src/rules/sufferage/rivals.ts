import { ascendingIndexes } from "../sorting.ts";

/** A length and a release time, with its two soonest finishes and their machines. */
export class Point {
  length = 0;
  release = 0;
  first = 0;
  second = 0;
  machine = 0;
  secondMachine = 0;
}

/** Of machines with speeds, those that could be soonest or next soonest for some task. */
export class Rivals {
  private readonly fastestFirst: Int32Array;
  private readonly machines: number[] = [];

  constructor(
    private readonly mips: Float64Array,
    private readonly freeAt: Float64Array,
  ) {
    this.fastestFirst = ascendingIndexes(mips).reverse();
  }

  /** Call it when a machine has got a task. A machine drops out when two others are at least as fast and as free. */
  update(): void {
    const { machines, freeAt, mips } = this;
    machines.length = 0;
    let least = Infinity;
    let nextLeast = Infinity;
    for (const machine of this.fastestFirst) {
      const free = freeAt[machine]!;
      if (free >= nextLeast) continue;
      // Equally fast machines come in any order, so this one may push out the later of two before it.
      if (machines.length > 1 && mips[machines.at(-2)!] === mips[machine]) {
        machines.splice(freeAt[machines.at(-1)!]! > freeAt[machines.at(-2)!]! ? -1 : -2, 1);
      }
      machines.push(machine);
      nextLeast = Math.max(least, free);
      least = Math.min(least, free);
    }
  }

  finishOn(machine: number, { length, release }: Point): number {
    return Math.max(this.freeAt[machine]!, release) + length / this.mips[machine]!;
  }

  /** Fills in `point`, and returns its sufferage. */
  rank(point: Point, length: number, release: number): number {
    const { machines } = this;
    point.length = length;
    point.release = release;
    let first = Infinity;
    let second = Infinity;
    for (let index = 0; index < machines.length; index++) {
      const machine = machines[index]!;
      const finish = this.finishOn(machine, point);
      if (finish >= second) continue;
      if (finish < first) {
        second = first;
        first = finish;
        point.secondMachine = point.machine;
        point.machine = machine;
      } else {
        second = finish;
        point.secondMachine = machine;
      }
    }
    point.first = first;
    point.second = second;
    return second - first;
  }
}
