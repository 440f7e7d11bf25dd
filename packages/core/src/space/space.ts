import { canonicalJson } from "../identity.ts";
import type { ParameterValue, Params } from "../parameters.ts";
import { type Condition, type Formula, parseCondition, parseFormula } from "./condition.ts";
import { type Dimension, includes, positionOf, type ResolvedDimension } from "./dimension.ts";
import { nearestTo, rangeOf } from "./domains.ts";

/** The configurations that a solver entry allows, as plain JSON data. */
export interface Space {
  /** Each comes after those that its `when` and its ends read. */
  dimensions: Dimension[];
  forbid: string[];
  /** Complete, allowed and distinct configurations that run first. Absent when there are none. */
  starts?: Params[];
}

const formulaOf = (end: number | string): Formula =>
  typeof end === "string" ? parseFormula(end) : { names: [], valueFor: () => end };

/** A space's conditions and formulas, parsed once. */
export class SpaceRules {
  /** The parameters that conditions and the ends of ranges read. */
  readonly parents: ReadonlySet<string>;
  private readonly conditions: readonly (Condition | undefined)[];
  /** For each dimension, its min and max if it is dependent, and otherwise nothing. */
  private readonly ends: readonly Formula[][];
  private readonly forbidden: readonly Condition[];
  private readonly starts: ReadonlySet<string>;

  constructor(private readonly space: Space) {
    this.conditions = space.dimensions.map(({ when }) => (when === undefined ? undefined : parseCondition(when)));
    this.ends = space.dimensions.map((one) => (one.type === "dependent" ? [one.min, one.max].map(formulaOf) : []));
    this.forbidden = space.forbid.map((rule) => parseCondition(rule));
    this.parents = new Set([...this.conditions, ...this.ends.flat()].flatMap((reader) => reader?.names ?? []));
    this.starts = new Set(space.starts?.map(canonicalJson));
  }

  /**
   * Whether the dimension at `index` is used, given values for those before it.
   * As in irace, a range is not used when one of its ends reads a parameter that is not.
   */
  isActive(index: number, params: Params): boolean {
    for (const { names } of this.ends[index]!) if (!names.every((name) => Object.hasOwn(params, name))) return false;
    return this.conditions[index]?.holds(params) ?? true;
  }

  /** The active dimension at `index`, given values for those before it; undefined when they leave its range empty. */
  resolve(index: number, params: Params): ResolvedDimension | undefined {
    const dimension = this.space.dimensions[index]!;
    if (dimension.type !== "dependent") return dimension;
    // irace too drops the fraction from the ends of a whole-number range. Adding 0 turns -0 into 0.
    const ends = this.ends[index]!.map((end) => end.valueFor(params));
    const [min, max] = dimension.integer ? ends.map((end) => Math.trunc(end) + 0) : ends;
    const domain = rangeOf(min!, max!, dimension);
    return domain && { name: dimension.name, default: nearestTo(domain, dimension.default), ...domain };
  }

  isForbidden(params: Params): boolean {
    return this.forbidden.some((rule) => rule.holds(params));
  }

  isStart(params: Params): boolean {
    return this.starts.size > 0 && this.starts.has(canonicalJson(params));
  }

  /**
   * The params that `choose` picks for each active dimension; undefined when they are forbidden or a range is empty.
   */
  assemble(choose: (dimension: ResolvedDimension, index: number) => ParameterValue): Params | undefined {
    const params: Params = {};
    for (let index = 0; index < this.ends.length; index++) {
      if (!this.isActive(index, params)) continue;
      const dimension = this.resolve(index, params);
      if (!dimension) return undefined;
      params[dimension.name] = choose(dimension, index);
    }
    return this.isForbidden(params) ? undefined : params;
  }

  /** Where a configuration lies in the unit cube: a position per dimension, NaN where it has no value. */
  pointOf(params: Params): Float64Array {
    return Float64Array.from(this.space.dimensions, ({ name }, index) => {
      const dimension = Object.hasOwn(params, name) && this.resolve(index, params);
      return dimension ? positionOf(dimension, params[name]!) : Number.NaN;
    });
  }

  /** Whether `params` are allowed, and are exactly the active parameters, each at a value that `accepts` takes. */
  matches(params: Params, accepts: (dimension: ResolvedDimension, value: ParameterValue) => boolean): boolean {
    let active = 0;
    for (let index = 0; index < this.ends.length; index++) {
      if (!this.isActive(index, params)) continue;
      const dimension = this.resolve(index, params);
      if (!dimension || !Object.hasOwn(params, dimension.name)) return false;
      if (!accepts(dimension, params[dimension.name]!)) return false;
      active++;
    }
    return active === Object.keys(params).length && !this.isForbidden(params);
  }
}

/**
 * Params in the order in which the space gives them, and then any others. Stored params are sorted by name, but a
 * solver that reads its values by position has to get the same order each time.
 */
export function inSpaceOrder({ dimensions }: Space, params: Params): Params {
  const names = Object.keys(params);
  if (names.every((name, index) => name === dimensions[index]?.name)) return params;
  const known = dimensions.map(({ name }) => name).filter((name) => Object.hasOwn(params, name));
  return Object.fromEntries([...known, ...names].map((name) => [name, params[name]!]));
}

const parsedRules = new WeakMap<Space, SpaceRules>();

/** Whether the space could have given this configuration. */
export function fits(space: Space | SpaceRules, params: Params): boolean {
  if (!(space instanceof SpaceRules)) {
    if (!parsedRules.has(space)) parsedRules.set(space, new SpaceRules(space));
    return fits(parsedRules.get(space)!, params);
  }
  // A written default may lie between steps.
  return space.matches(params, (one, value) => value === one.default || includes(one, value)) || space.isStart(params);
}
