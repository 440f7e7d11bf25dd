import {
  canonicalJson,
  gridPoints,
  gridSize,
  type Params,
  type Random,
  type Space,
  SpaceRules,
  valueAt,
} from "@sweeplab/core";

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

  /** Of `count` drawn points, the one with the lowest score that can be taken. Scored points are NaN where inactive. */
  takeBest(count: number, draw: () => Float64Array, score: (point: Float64Array) => number): Candidate | undefined {
    const scored = Array.from({ length: count }, draw).map((point) => ({ point, score: score(this.masked(point)) }));
    for (const { point } of scored.sort((a, b) => a.score - b.score)) {
      const candidate = this.takeAt(point);
      if (candidate) return candidate;
    }
    return undefined;
  }

  /** Any untaken configuration, drawn uniformly; undefined when none is left. */
  takeAny(random: Random): Candidate | undefined {
    for (let draw = 0; draw < (this.walk ? 20 : MAX_DRAWS); draw++) {
      const candidate = this.takeAt(this.space.dimensions.map(() => random.float()));
      if (candidate) return candidate;
    }
    for (let next = this.walk?.next(); next && !next.done; next = this.walk?.next()) {
      const candidate = this.take(next.value);
      if (candidate) return candidate;
    }
    return undefined;
  }

  /** `point` with NaN in the dimensions that its other positions make inactive. */
  masked(point: Float64Array): Float64Array {
    if (this.rules.parents.size === 0) return point;
    const params: Params = {};
    return point.map((position, axis) => {
      const dimension = this.rules.isActive(axis, params) && this.rules.resolve(axis, params);
      if (!dimension) return Number.NaN;
      if (this.rules.parents.has(dimension.name)) params[dimension.name] = valueAt(dimension, position);
      return position;
    });
  }

  private take(params: Params | undefined): Candidate | undefined {
    const key = canonicalJson(params);
    if (!params || this.taken.has(key)) return undefined;
    this.taken.add(key);
    return { params, point: this.rules.pointOf(params) };
  }
}
