import type { Params } from "../parameters.ts";
import { type Dimension, includes, levelCount, levelValue } from "./dimension.ts";
import { type Space, SpaceRules } from "./space.ts";

/** How many combinations of the parameters that conditions read `gridSize` will visit. */
const MAX_BRANCHES = 100_000;
/** More are visited for dependent ranges, which have no other upper bound. */
const MAX_DEPENDENT_BRANCHES = 500_000;

/**
 * Every allowed configuration once: the starts, then the others with the last dimension changing fastest.
 * The space has no continuous range.
 */
export function* gridPoints(space: Space): Iterable<Params> {
  const rules = new SpaceRules(space);
  function* extend(params: Params, index: number): Iterable<Params> {
    if (index === space.dimensions.length) {
      if (!rules.isForbidden(params) && !rules.isStart(params)) yield params;
    } else if (!rules.isActive(index, params)) {
      yield* extend(params, index + 1);
    } else {
      const dimension = rules.resolve(index, params);
      for (let level = 0; dimension && level < levelCount(dimension); level++) {
        yield* extend({ ...params, [dimension.name]: levelValue(dimension, level) }, index + 1);
      }
    }
  }
  yield* space.starts ?? [];
  yield* extend({}, 0);
}

/**
 * A quick upper bound on the number of configurations: forbidden ones count.
 * Infinity with a continuous range, and with dependent ranges too many to count.
 */
export function gridSize(space: Space): number {
  if (!sizes.has(space)) sizes.set(space, countPoints(space));
  return sizes.get(space)!;
}

/** Counting dependent ranges can take seconds, and a run asks many times. */
const sizes = new WeakMap<Space, number>();

function countPoints(space: Space): number {
  const rules = new SpaceRules(space);
  const offGrid = space.starts?.filter((start) => !rules.matches(start, includes)).length ?? 0;
  const productOf = (dimensions: Dimension[]): number =>
    dimensions.reduce((product, dimension) => product * levelCount(dimension), 1);
  const fixedParents = space.dimensions.filter(({ name, type }) => type !== "dependent" && rules.parents.has(name));
  const hasDependent = space.dimensions.some(({ type }) => type === "dependent");
  if (productOf(fixedParents) > (hasDependent ? MAX_DEPENDENT_BRANCHES : MAX_BRANCHES)) {
    return offGrid + productOf(space.dimensions);
  }
  // Only a grid needs the count however long it takes, and its ranges all have a step or points.
  const isSampled = space.dimensions.some((one) => one.type === "dependent" && !one.step && !one.points);
  const maxBranches = isSampled ? MAX_BRANCHES : MAX_DEPENDENT_BRANCHES;
  let branches = 0;
  const count = (params: Params, index: number): number => {
    if (index === space.dimensions.length) return 1;
    if (!rules.isActive(index, params)) return count(params, index + 1);
    const dimension = rules.resolve(index, params);
    if (!dimension) return 0;
    const levels = levelCount(dimension);
    if (!rules.parents.has(dimension.name)) {
      const rest = count(params, index + 1);
      return rest === 0 ? 0 : levels * rest;
    }
    branches += levels;
    if (hasDependent && branches > maxBranches) return Infinity;
    let sum = 0;
    for (let level = 0; level < levels && sum < Infinity; level++) {
      sum += count({ ...params, [dimension.name]: levelValue(dimension, level) }, index + 1);
    }
    return sum;
  };
  return offGrid + count({}, 0);
}
