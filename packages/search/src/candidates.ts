import { gridPoints, gridSize, type Params, type Random, type Space, SpaceRules, valueAt } from "@sweeplab/core";

/** A configuration in a search. */
export interface Candidate {
  params: Params;
  /** Where it lies in the unit cube: a position per dimension, NaN where inactive. */
  point: Float64Array;
  /** By block; undefined while the trial is untold. */
  costs: Map<number, number | undefined>;
  /** By block, as in an observation. */
  otherCosts?: Map<number, readonly number[]>;
  /** How many of its trials have been told. */
  told: number;
}

/** Up to this size a space is walked for its last untried configurations. */
const MAX_WALKED = 1_000_000;
const MAX_DRAWS = 2000;

/** Turns points into allowed configurations, and hands each out once. */
export class Candidates {
  private readonly rules: SpaceRules;
  private readonly taken = new Map<string, Candidate>();
  /** The keys of those that were handed out since the last `releaseUnstarted`. */
  private handedOut: string[] = [];
  private readonly isWalked: boolean;
  private walk: Iterator<Params> | undefined;

  constructor(readonly space: Space) {
    this.rules = new SpaceRules(space);
    this.isWalked = gridSize(space) <= MAX_WALKED;
  }

  /** The one candidate with these params, which is taken from now on. */
  of(params: Params): Candidate {
    const key = this.keyOf(params);
    return this.taken.get(key) ?? this.add(key, params);
  }

  /** Frees those that were handed out but got no trial, so that what is taken follows from the history alone. */
  releaseUnstarted(): void {
    for (const key of this.handedOut) if (this.taken.get(key)!.costs.size === 0) this.taken.delete(key);
    this.handedOut = [];
    this.walk = undefined;
  }

  /** The space's `starts` that were not taken before, in order. */
  takeStarts(): Candidate[] {
    return (this.space.starts ?? []).flatMap((params) => this.take(params) ?? []);
  }

  /** The default configuration, or none if it was taken before. */
  takeDefault(): Candidate[] {
    const candidate = this.take(this.rules.assemble((dimension) => dimension.default));
    return candidate ? [candidate] : [];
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
    for (let draw = 0; draw < (this.isWalked ? 20 : MAX_DRAWS); draw++) {
      const candidate = this.takeAt(this.space.dimensions.map(() => random.float()));
      if (candidate) return candidate;
    }
    if (!this.isWalked) return undefined;
    this.walk ??= gridPoints(this.space)[Symbol.iterator]();
    for (let next = this.walk.next(); !next.done; next = this.walk.next()) {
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
    if (!params) return undefined;
    const key = this.keyOf(params);
    if (this.taken.has(key)) return undefined;
    this.handedOut.push(key);
    return this.add(key, params);
  }

  /** Stored params may list their names in another order. */
  private keyOf(params: Params): string {
    return JSON.stringify(this.space.dimensions.map(({ name }) => params[name]));
  }

  private add(key: string, params: Params): Candidate {
    const candidate = { params, point: this.rules.pointOf(params), costs: new Map(), told: 0 };
    this.taken.set(key, candidate);
    return candidate;
  }
}
