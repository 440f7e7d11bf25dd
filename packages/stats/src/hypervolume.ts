// The hypervolume of some points is the volume that they dominate and a reference point bounds. Lower is better.
import { mean, type Uniform } from "./descriptive.ts";

type Point = readonly number[];

/** Slicing n points of k coordinates takes about n^(k − 2) steps. Past this many, the volume is sampled. */
const MAX_EXACT_STEPS = 5e6;

/** A sample is compared with each point, so there are fewer for more points. */
const SAMPLING = { comparisons: 1e8, fewest: 2000, most: 200_000 };

/** Exact for two or three coordinates, and with more for as many points as is quick. */
export function hypervolume(
  points: readonly Point[],
  reference: Point,
  uniform: Uniform,
): { volume: number; isExact: boolean } {
  const inside = points.filter((point) => point.every((value, axis) => value < reference[axis]!));
  const steps = reference.slice(2).reduce((product) => product * inside.length, 1);
  if (reference.length <= 3 || steps <= MAX_EXACT_STEPS) return { volume: sliced(inside, reference), isExact: true };
  return { volume: sampled(inside, reference, uniform), isExact: false };
}

/** Adds up the slices between successive values of the reference's last coordinate. */
function sliced(points: readonly Point[], reference: Point): number {
  const stairs = new Staircase(reference[0]!, reference[1]!);
  const last = reference.length - 1;
  if (last === 1) {
    for (const [x, y] of points.toSorted((a, b) => a[0]! - b[0]!)) stairs.add(x!, y!);
    return stairs.area;
  }
  const sorted = points.toSorted((a, b) => a[last]! - b[last]!);
  let volume = 0;
  for (const [index, point] of sorted.entries()) {
    const depth = (sorted[index + 1] ?? reference)[last]! - point[last]!;
    if (last === 2) stairs.add(point[0]!, point[1]!);
    if (depth > 0)
      volume += depth * (last === 2 ? stairs.area : sliced(sorted.slice(0, index + 1), reference.slice(0, last)));
  }
  return volume;
}

/** The area that points in a plane dominate, kept up to date as they are added. */
class Staircase {
  area = 0;
  /** The points that none dominates, by rising x and so by falling y. */
  private readonly steps: { x: number; y: number }[] = [];

  constructor(
    private readonly right: number,
    private readonly top: number,
  ) {}

  add(x: number, y: number): void {
    const { steps } = this;
    let [first, high] = [0, steps.length];
    while (first < high) {
      const middle = (first + high) >> 1;
      if (steps[middle]!.x <= x) first = middle + 1;
      else high = middle;
    }
    let corner = { x, y: steps[first - 1]?.y ?? this.top };
    if (corner.y <= y) return;
    let end = first;
    for (; end < steps.length && steps[end]!.y >= y; end++) {
      this.area += (steps[end]!.x - corner.x) * (corner.y - y);
      corner = steps[end]!;
    }
    this.area += ((steps[end]?.x ?? this.right) - corner.x) * (corner.y - y);
    steps.splice(first, end - first, { x, y });
  }
}

/** The mean, over random lines along the first axis, of the length that is dominated. */
function sampled(points: readonly Point[], reference: Point, uniform: Uniform): number {
  const sorted = points.toSorted((a, b) => a[0]! - b[0]!);
  const widths = reference.map((end, axis) => points.reduce((most, point) => Math.max(most, end - point[axis]!), 0));
  const samples = Math.min(SAMPLING.most, Math.max(SAMPLING.fewest, SAMPLING.comparisons / points.length));
  const lengths = Array.from({ length: samples }, () => {
    const line = reference.map((end, axis) => (axis === 0 ? end : end - uniform() * widths[axis]!));
    const first = sorted.find((point) => point.every((value, axis) => value <= line[axis]!));
    return first ? reference[0]! - first[0]! : 0;
  });
  return widths.slice(1).reduce((product, width) => product * width, mean(lengths));
}
