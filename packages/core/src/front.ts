// What the front of several objectives is. The `front` view is built to this definition as SQL, and a test holds the
// two equal.
//
// A configuration's figure for an objective is the mean over instances of its means over seeds, or their geometric mean
// under `aggregate: geomean`, rounded as for ranking. It has figures only if none of its trials failed, it ran on every
// instance of its stage, and a search did not drop it early (`LASTING_SHARE`). The front is those that no other in the
// same stage and budget dominates.

/** One cost per objective; lower is better. */
export type Costs = readonly number[];

/** Whether `a` is nowhere worse than `b`, and somewhere better. Equal points do not dominate each other. */
export function dominates(a: Costs, b: Costs): boolean {
  let isBetter = false;
  for (let objective = 0; objective < a.length; objective++) {
    if (a[objective]! > b[objective]!) return false;
    if (a[objective]! < b[objective]!) isBetter = true;
  }
  return isBetter;
}

function compareCosts(a: Costs, b: Costs): number {
  for (let objective = 0; objective < a.length; objective++) {
    if (a[objective] !== b[objective]) return a[objective]! < b[objective]! ? -1 : 1;
  }
  return 0;
}

/** The items that no other dominates, from the best to the worst by the first objective. Ties keep their order. */
export function frontOf<Item>(items: readonly Item[], costsOf: (item: Item) => Costs): Item[] {
  const sorted = items.map((item) => ({ item, costs: costsOf(item) })).sort((a, b) => compareCosts(a.costs, b.costs));
  // In this order, only an earlier item can dominate a later one.
  const front: typeof sorted = [];
  for (const next of sorted) {
    // With two objectives, the last member is the best so far by the second, so it dominates if any does.
    const rivals = next.costs.length === 2 ? front.slice(-1) : front;
    if (!rivals.findLast(({ costs }) => dominates(costs, next.costs))) front.push(next);
  }
  return front.map(({ item }) => item);
}

/** Each objective's lowest and highest cost. */
export function extentsOf(points: readonly Costs[]): { low: number; high: number }[] {
  return (points[0] ?? []).map((_, objective) => ({
    low: points.reduce((low, costs) => Math.min(low, costs[objective]!), Infinity),
    high: points.reduce((high, costs) => Math.max(high, costs[objective]!), -Infinity),
  }));
}

/**
 * Up to `count` members of a front, so that any first few of them span it: the best by each objective, and then always
 * the one farthest from those before, with each objective scaled to the front's extent.
 */
export function spreadOver<Item>(front: readonly Item[], costsOf: (item: Item) => Costs, count: number): Item[] {
  const points = front.map(costsOf);
  const extents = extentsOf(points);
  const widths = extents.map(({ low, high }) => high - low || 1);
  const ends = extents.map(({ low }, objective) => points.findIndex((costs) => costs[objective] === low));
  const waiting = [...new Set(ends)];
  /** Squared, to the nearest chosen member; -1 once chosen. */
  const distances = points.map(() => Infinity);
  const chosen: Item[] = [];
  while (chosen.length < Math.min(count, front.length)) {
    const next = waiting.shift() ?? distances.reduce((best, one, at) => (one > distances[best]! ? at : best), 0);
    chosen.push(front[next]!);
    for (const [at, costs] of points.entries()) {
      let distance = 0;
      for (let objective = 0; objective < widths.length; objective++) {
        const step = (costs[objective]! - points[next]![objective]!) / widths[objective]!;
        distance += step * step;
      }
      distances[at] = Math.min(distances[at]!, distance);
    }
    distances[next] = -1;
  }
  return chosen;
}
