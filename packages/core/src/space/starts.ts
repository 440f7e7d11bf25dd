import { InputError, numberHint, quote, suggest, within } from "../errors.ts";
import { canonicalJson } from "../identity.ts";
import { itemsOf, textOf } from "../numerals.ts";
import { checkParameter, type Parameters, type ParameterValue, type Params } from "../parameters.ts";
import { includes, numberOf, type ResolvedDimension } from "./dimension.ts";
import { choiceMeant } from "./domains.ts";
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
      // 1 may stand for the choice 1.0, but 3.10 is not the choice 3.1.
      const isLoose = dimension.type === "choice" && (typeof value === "number" || itemsOf(value));
      const meant = isLoose ? (choiceMeant(dimension.choices, value!) ?? value) : value;
      if (meant !== undefined && !(mayLieOutside && declared)) checkValue(dimension, meant, mayLieOutside);
      params[name] = meant ?? dimension.default;
    }
    if (rules.isForbidden(params)) throw new InputError(`forbid excludes ${quote(params)}; change a value or a rule`);
    return params;
  }

  const starts = written.map((start, index) => within([index], () => complete(start)));
  return [...new Map(starts.map((start) => [canonicalJson(start), start])).values()];
}

function checkValue(dimension: ResolvedDimension, value: ParameterValue, mayLieOutside: boolean): void {
  if (includes(dimension, value)) return;
  const number = numberOf(value);
  const refuse = (advice: string): never => {
    throw new InputError(`received ${quote(value)}${advice}`, [dimension.name]);
  };
  if (dimension.type === "choice") {
    const { choices } = dimension;
    if (mayLieOutside && !Number.isNaN(number) && !choices.map(numberOf).every(Number.isNaN)) return;
    refuse(`, which is not among the choices; add it to params, or ${suggest(textOf(value), choices.map(textOf))}`);
  } else {
    const { name, min, max, step, real } = dimension;
    if (Number.isNaN(number)) refuse(`; expected a number${numberHint(value)}`);
    if (!real && Number.isInteger(min) && Number.isInteger(step) && !Number.isInteger(number))
      refuse(`; ${name} takes whole numbers`);
    if (!mayLieOutside && (number < min || number > max)) {
      refuse(`; give a value from ${min} to ${max}, or widen the range`);
    }
  }
}
