import { InputError, numberHint, quote, suggest, within } from "../errors.ts";
import { canonicalJson } from "../identity.ts";
import { checkParameter, type Parameters, type ParameterValue, type Params } from "../parameters.ts";
import { includes, type ResolvedDimension } from "./dimension.ts";
import type { SpaceMode } from "./read-dimension.ts";
import { type Space, SpaceRules } from "./space.ts";

/** An entry's `start:` as complete, allowed and distinct configurations. Errors carry a path within it. */
export function readStarts(
  written: readonly Params[],
  space: Space,
  declared: Parameters | undefined,
  mode: SpaceMode,
): Params[] {
  const rules = new SpaceRules(space);
  const names = space.dimensions.map(({ name }) => name);

  function complete(start: Params): Params {
    for (const [name, value] of Object.entries(start)) {
      if (!names.includes(name)) throw new InputError(`unknown parameter "${name}"; ${suggest(name, names)}`, [name]);
      if (declared) checkParameter(declared, name, value);
    }
    const params: Params = {};
    for (const [index, { name, type, when }] of space.dimensions.entries()) {
      const value = Object.hasOwn(start, name) ? start[name] : undefined;
      if (!rules.isActive(index, params)) {
        if (value === undefined) continue;
        const reason = when === undefined ? "its range reads a parameter that is not" : `it needs ${when}`;
        throw new InputError(`${name} is not used in this configuration: ${reason}; leave it out`, [name]);
      }
      const dimension = rules.resolve(index, params);
      if (!dimension) throw new InputError(`the range of ${name} is empty at ${quote(params)}; change a value`);
      // A grid can run any value, but a search has to place it among the others. A dependent range is a constraint.
      const mayLieOutside = mode === "grid" && type !== "dependent";
      if (value !== undefined && !(mayLieOutside && declared)) checkValue(dimension, value, mayLieOutside);
      params[name] = value ?? dimension.default;
    }
    if (rules.isForbidden(params)) throw new InputError(`forbid excludes ${quote(params)}; change a value or a rule`);
    return params;
  }

  const starts = written.map((start, index) => within([index], () => complete(start)));
  return [...new Map(starts.map((start) => [canonicalJson(start), start])).values()];
}

function checkValue(dimension: ResolvedDimension, value: ParameterValue, mayLieOutside: boolean): void {
  if (includes(dimension, value)) return;
  const refuse = (advice: string): never => {
    throw new InputError(`received ${quote(value)}${advice}`, [dimension.name]);
  };
  if (dimension.type === "choice") {
    const { choices } = dimension;
    if (mayLieOutside && typeof value === "number" && choices.some((choice) => typeof choice === "number")) return;
    refuse(`, which is not among the choices; add it to params, or ${suggest(String(value), choices.map(String))}`);
  } else {
    const { name, min, max, step } = dimension;
    if (typeof value !== "number") refuse(`; expected a number${numberHint(value)}`);
    if (Number.isInteger(min) && Number.isInteger(step) && !Number.isInteger(value))
      refuse(`; ${name} takes whole numbers`);
    if (!mayLieOutside && (Number(value) < min || Number(value) > max)) {
      refuse(`; give a value from ${min} to ${max}, or widen the range`);
    }
  }
}
