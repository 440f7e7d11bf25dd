import { gridPoints, gridSize, type Params, positionOf, type Space, SpaceRules, valueAt } from "@sweeplab/core";

/** A configuration, and where it lies in the unit cube: a position per dimension, NaN where inactive. */
export interface Candidate {
  params: Params;
  point: Float64Array;
}

/** Up to this size a space is walked for its last untried configurations. */
const MAX_WALKED = 1_000_000;
const MAX_DRAWS = 2000;

/** Turns points into allowed configurations, and hands each out once. */
export class Candidates {
  private readonly rules: SpaceRules;
  private readonly taken = new Set<string>();
  private readonly walk: Iterator<Params> | undefined;

  constructor(readonly space: Space) {
    this.rules = new SpaceRules(space);
    this.walk = gridSize(space) <= MAX_WALKED ? gridPoints(space)[Symbol.iterator]() : undefined;
  }

  takeDefault(): Candidate {
    return this.take(this.rules.assemble((dimension) => dimension.default))!;
  }

  /** The configuration at `point`, unless it is forbidden or was taken before. */
  takeAt(point: ArrayLike<number>): Candidate | undefined {
    return this.take(this.rules.assemble((dimension, index) => valueAt(dimension, point[index]!)));
  }

  /** Any untaken configuration, drawn with `uniform`; undefined when none is left. */
  takeAny(uniform: () => number): Candidate | undefined {
    for (let draw = 0; draw < (this.walk ? 20 : MAX_DRAWS); draw++) {
      const candidate = this.takeAt(this.space.dimensions.map(uniform));
      if (candidate) return candidate;
    }
    for (let next = this.walk?.next(); next && !next.done; next = this.walk?.next()) {
      const candidate = this.take(next.value);
      if (candidate) return candidate;
    }
    return undefined;
  }

  private take(params: Params | undefined): Candidate | undefined {
    const key = JSON.stringify(params);
    if (!params || this.taken.has(key)) return undefined;
    this.taken.add(key);
    const point = Float64Array.from(this.space.dimensions, (dimension) =>
      Object.hasOwn(params, dimension.name) ? positionOf(dimension, params[dimension.name]!) : Number.NaN,
    );
    return { params, point };
  }
}
