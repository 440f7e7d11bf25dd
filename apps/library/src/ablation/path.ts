// The configurations between two others, for ablation analysis (Fawcett and Hoos, Journal of Heuristics, 2016).
import {
  canonicalJson,
  gridPoints,
  includes,
  nearestTo,
  type Parameters,
  type ParameterValue,
  type Params,
  plainValue,
  type Space,
  SpaceRules,
} from "@sweeplab/core";

/** When no single change is allowed, up to this many are tried together, and after that all the rest at once. */
const MAX_JOINT_CHANGES = 3;

/** A configuration on the way. */
export interface Stop {
  params: Params;
  /** The parameters that have been given the target's value. */
  changed: string[];
}

/** The default configuration. A grid may forbid that, and then its first allowed one stands in. */
export function defaultOf(space: Space): Params {
  const defaults = new SpaceRules(space).assemble((dimension) => dimension.default);
  return defaults ?? gridPoints(space)[Symbol.iterator]().next().value;
}

/** A parameter that the path starts with at another value than the solver's own default. */
export interface MovedDefault {
  parameter: string;
  own: ParameterValue;
  used: ParameterValue;
  /** Otherwise the sweep file's `default` or `forbid` chose it. */
  isNearest: boolean;
}

export function movedDefaults({ dimensions }: Space, source: Params, declared: Parameters = {}): MovedDefault[] {
  return dimensions.flatMap((dimension) => {
    const [own, used] = [declared[dimension.name]?.default, source[dimension.name]];
    if (own === undefined || used === undefined || plainValue(used) === own) return [];
    const isNearest = dimension.type === "dependent" ? dimension.default === own : used === nearestTo(dimension, own);
    return { parameter: dimension.name, own, used, isNearest };
  });
}

/**
 * The allowed configurations that are the fewest changes nearer to `target`; none once it has been reached.
 * A parameter that a change brings into use comes in at its default, and takes a step of its own.
 */
export function nextStops(space: Space, source: Params, target: Params, at: Stop): Stop[] {
  const here = canonicalJson(at.params);
  if (here === canonicalJson(target)) return [];
  const rules = new SpaceRules(space);
  const open = space.dimensions
    .map(({ name }) => name)
    .filter((name) => Object.hasOwn(target, name) && target[name] !== source[name] && !at.changed.includes(name));

  function stopAfter(names: string[]): Stop[] {
    const changed = [...at.changed, ...names];
    let isInRange = true;
    const params = rules.assemble((dimension, index) => {
      const value: ParameterValue =
        (changed.includes(dimension.name) ? target : source)[dimension.name] ?? dimension.default;
      // A range that depends on other parameters is a constraint. Any other holds for the source and the target alike.
      const isConstraint = space.dimensions[index]!.type === "dependent";
      if (isConstraint && value !== dimension.default && !includes(dimension, value)) isInRange = false;
      return value;
    });
    return params && isInRange && canonicalJson(params) !== here ? [{ params, changed }] : [];
  }

  for (let size = 1; size <= MAX_JOINT_CHANGES; size++) {
    const stops = subsetsOf(open, size).flatMap(stopAfter);
    if (stops.length > 0) return [...new Map(stops.map((stop) => [canonicalJson(stop.params), stop])).values()];
  }
  return [{ params: target, changed: [...at.changed, ...open] }];
}

function subsetsOf(names: readonly string[], size: number): string[][] {
  if (size === 0) return [[]];
  return names.flatMap((name, index) => subsetsOf(names.slice(index + 1), size - 1).map((rest) => [name, ...rest]));
}

/** A value is null where the parameter is not in use. */
export interface Change {
  parameter: string;
  from: ParameterValue | null;
  to: ParameterValue | null;
}

export function changesBetween({ dimensions }: Space, before: Params, after: Params): Change[] {
  return dimensions.flatMap(({ name }) =>
    before[name] === after[name] ? [] : { parameter: name, from: before[name] ?? null, to: after[name] ?? null },
  );
}
