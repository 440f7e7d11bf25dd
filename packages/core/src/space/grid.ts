import type { Params } from "../parameters.ts";
import { levelCount, levelValue } from "./dimension.ts";
import { type Space, SpaceRules } from "./space.ts";

/** How many combinations of the parameters that conditions read `gridSize` will visit. */
const MAX_BRANCHES = 100_000;

/** Every allowed configuration once, the last dimension changing fastest. The space has no continuous range. */
export function* gridPoints(space: Space): Iterable<Params> {
  const rules = new SpaceRules(space);
  function* extend(params: Params, index: number): Iterable<Params> {
    const dimension = space.dimensions[index];
    if (!dimension) {
      if (!rules.isForbidden(params)) yield params;
    } else if (!rules.isActive(index, params)) {
      yield* extend(params, index + 1);
    } else {
      for (let level = 0; level < levelCount(dimension); level++) {
        yield* extend({ ...params, [dimension.name]: levelValue(dimension, level) }, index + 1);
      }
    }
  }
  yield* extend({}, 0);
}

/** A quick upper bound on the number of configurations: forbidden ones count. Infinity with a continuous range. */
export function gridSize(space: Space): number {
  const rules = new SpaceRules(space);
  const read = new Set(rules.conditions.flatMap((condition) => condition?.names ?? []));
  const productOf = (dimensions: Space["dimensions"]): number =>
    dimensions.reduce((product, dimension) => product * levelCount(dimension), 1);
  if (productOf(space.dimensions.filter(({ name }) => read.has(name))) > MAX_BRANCHES) {
    return productOf(space.dimensions);
  }
  const count = (params: Params, index: number): number => {
    const dimension = space.dimensions[index];
    if (!dimension) return 1;
    if (!rules.isActive(index, params)) return count(params, index + 1);
    if (!read.has(dimension.name)) return levelCount(dimension) * count(params, index + 1);
    let sum = 0;
    for (let level = 0; level < levelCount(dimension); level++) {
      sum += count({ ...params, [dimension.name]: levelValue(dimension, level) }, index + 1);
    }
    return sum;
  };
  return count({}, 0);
}
