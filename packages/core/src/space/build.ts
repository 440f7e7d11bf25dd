import { InputError, quote, suggest, within } from "../errors.ts";
import { type Parameter, type Parameters, type ParameterValue, type Params, parameterNamed } from "../parameters.ts";
import { Random } from "../random.ts";
import { parseCondition, parseFormula } from "./condition.ts";
import { type Dimension, type ResolvedDimension, valueAt } from "./dimension.ts";
import { gridPoints, gridSize } from "./grid.ts";
import { readDimension, type SpaceMode } from "./read-dimension.ts";
import { type Space, SpaceRules } from "./space.ts";
import { readStarts } from "./starts.ts";
import type { WrittenParameter, WrittenParams } from "./written.ts";

export interface SpaceEntry {
  params?: WrittenParams;
  forbid?: readonly string[];
  start?: readonly Params[];
}

/** How many configurations are examined in looking for one that is not forbidden. */
const MAX_ATTEMPTS = 20_000;

/**
 * The space of a solver entry. Declared parameters that it does not mention are fixed at their defaults.
 * `declared` is undefined for a solver that takes any parameters. Input errors carry a path within the entry.
 */
export function buildSpace(entry: SpaceEntry, declared: Parameters | undefined, mode: SpaceMode): Space {
  const written = within(["params"], () => writtenParameters(entry.params ?? {}, declared, mode));
  const dimensions = Object.entries(written).map(([name, parameter]) =>
    within(["params"], () => readDimension(name, parameter, declared && parameterNamed(declared, name), mode)),
  );
  const names = Object.keys(written);
  const forbid = [...(entry.forbid ?? [])];
  for (const [index, rule] of forbid.entries())
    within(["forbid", index], () => namesReadBy(rule, parseCondition, names));
  const bare = { dimensions: parentsFirst(dimensions), forbid: [...forbid, ...exclusiveLimits(dimensions, declared)] };
  const space = mode === "sampled" ? withAllowedDefault(bare, written) : bare;
  if (mode === "grid" && gridSize(space) <= MAX_ATTEMPTS && gridPoints(space)[Symbol.iterator]().next().done) {
    throw noneAllowed(space);
  }
  const starts = within(["start"], () => readStarts(entry.start ?? [], space, declared, mode));
  return starts.length === 0 ? space : { ...space, starts };
}

/** Rules that keep dependent ranges above their declared limits, since an end cannot be exclusive. */
function exclusiveLimits(dimensions: readonly Dimension[], declared: Parameters | undefined): string[] {
  return dimensions.flatMap(({ name, type }) => {
    const parameter = type === "dependent" ? declared?.[name] : undefined;
    return parameter && "above" in parameter ? [`${name} <= ${parameter.above}`] : [];
  });
}

type Written = Record<string, WrittenParameter>;

function writtenParameters(params: WrittenParams, declared: Parameters | undefined, mode: SpaceMode): Written {
  if (!declared) {
    if (params !== "tune") return params;
    throw new InputError("this solver declares no ranges to tune; write them out, like rate: { min: 0, max: 1 }");
  }
  const parameters = Object.entries(declared);
  if (params !== "tune") {
    const omitted = parameters.filter(([name]) => !Object.hasOwn(params, name));
    return { ...params, ...Object.fromEntries(omitted.map(([name, parameter]) => [name, parameter.default])) };
  }
  if (mode === "grid" && parameters.some(([, { type, tune }]) => tune && type !== "choice")) {
    throw new InputError("tune gives ranges, which a grid cannot cover; add search: { strategy: race, trials: 1000 }");
  }
  return Object.fromEntries(parameters.map(([name, parameter]) => [name, tuned(parameter)]));
}

function tuned(parameter: Parameter): WrittenParameter {
  if (!parameter.tune) return parameter.default;
  return parameter.type === "choice" ? [...parameter.choices] : parameter.tune;
}

function namesReadBy(text: string, parse: (text: string) => { names: string[] }, known: readonly string[]): string[] {
  const { names } = parse(text);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return names;
  const advice = `${suggest(unknown, known)} (text needs quotes: '${unknown}')`;
  throw new InputError(`${quote(text)} reads "${unknown}", which is no parameter; ${advice}`);
}

/** The written order, except that a parameter comes after those that its condition and its ends read. */
function parentsFirst(dimensions: readonly Dimension[]): Dimension[] {
  const names = dimensions.map(({ name }) => name);
  const placed = new Set<Dimension>();
  const place = (dimension: Dimension, children: readonly string[]): void => {
    const { name, when } = dimension;
    if (placed.has(dimension)) return;
    const ends = dimension.type === "dependent" ? { min: dimension.min, max: dimension.max } : {};
    for (const [key, text] of Object.entries({ when, ...ends })) {
      if (typeof text !== "string") continue;
      const path = ["params", name, key];
      const [kind, parse] = key === "when" ? ["conditions", parseCondition] : ["ranges", parseFormula];
      if (children.includes(name)) {
        const circle = [...children.slice(children.indexOf(name)), name].join(" → ");
        throw new InputError(`${kind} depend on each other (${circle}); remove one of them`, path);
      }
      const parents = within(path, () => namesReadBy(text, parse, names));
      for (const parent of parents) place(dimensions[names.indexOf(parent)]!, [...children, name]);
    }
    placed.add(dimension);
  };
  for (const dimension of dimensions) place(dimension, []);
  return [...placed];
}

/**
 * Where `forbid` or an empty range excludes the default configuration, moves the defaults that the user did not choose.
 */
function withAllowedDefault(space: Space, written: Written): Space {
  const rules = new SpaceRules(space);
  if (rules.assemble((dimension) => dimension.default)) return space;
  const isChosen = ({ name }: Dimension): boolean =>
    typeof written[name] === "object" && "default" in written[name] && written[name].default !== undefined;
  const random = Random.of("allowed default");
  for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
    // Early attempts move few parameters, so the result stays near the solver's own defaults.
    const moves = (dimension: Dimension): boolean => !isChosen(dimension) && random.float() < attempt / 100;
    const positions = space.dimensions.map((dimension) => (moves(dimension) ? random.float() : undefined));
    const pick = (dimension: ResolvedDimension, index: number): ParameterValue =>
      positions[index] === undefined ? dimension.default : valueAt(dimension, positions[index]);
    const params = rules.assemble(pick);
    if (!params) continue;
    const dimensions = space.dimensions.map((dimension, index) =>
      dimension.type === "dependent"
        ? { ...dimension, default: params[dimension.name] }
        : { ...dimension, default: pick(dimension, index) },
    );
    return { ...space, dimensions };
  }
  if (!space.dimensions.some(isChosen) || space.forbid.length === 0) throw noneAllowed(space);
  throw new InputError("these rules forbid the default configuration; change a default or a rule", ["forbid"]);
}

function noneAllowed({ dimensions, forbid }: Space): InputError {
  const dependent = dimensions.filter(({ type }) => type === "dependent").map(({ name }) => name);
  if (dependent.length === 0) {
    return new InputError("these rules forbid every configuration tried; a rule names what must not run", ["forbid"]);
  }
  const cause = `the range of ${dependent.join(" or ")} is empty${forbid.length > 0 ? ", or a rule forbids it" : ""}`;
  const advice = "check that min and max give numbers, with min the lower, also at the defaults";
  return new InputError(`in every configuration tried, ${cause}; ${advice}`, ["params", dependent[0]!]);
}
