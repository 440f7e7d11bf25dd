import type { SourceDocument } from "./document.ts";
import { InputError, type Path, within } from "./errors.ts";
import { asReal, isNumeral, itemsOf, marked, NULL_CHOICE, numberWritten, textOf } from "./numerals.ts";
import type { ParameterValue } from "./parameters.ts";
import { parseFormula } from "./space/condition.ts";
import { numberOf } from "./space/dimension.ts";
import type { WrittenParameter, WrittenRange } from "./space/index.ts";
import { isWhole } from "./space/read-dimension.ts";
import type { WrittenEntry, WrittenSweep } from "./sweep-schema.ts";
import { withImpliedType } from "./whole-or-real.ts";

/** How a value reaches a solver, which decides how much of its spelling can matter. */
type Route = "javascript" | "json" | "word" | "word and json" | "irace";

/** The text of the value at a path, where JavaScript would print it otherwise. */
type Sources = (...path: Path) => string | undefined;

/**
 * Gives back to a parsed sweep the spelling that parsing took from its values, wherever a solver can tell.
 * All other values stay as they are, and so do the hashes made of them. What the user should know goes to `notes`.
 */
export function asWritten(sweep: WrittenSweep, document: SourceDocument, notes: string[] = []): WrittenSweep {
  const isGrid = sweep.search === "grid" || sweep.search.strategy === "grid";
  const hasProgram = sweep.solvers.some((entry) => routeOf(entry, "instance") !== "javascript");
  const instancesAt = (key: "instances" | "test") => (item: unknown, index: number) =>
    typeof item === "number" ? spell(item, hasProgram ? "word" : "javascript", document, [key, index]) : item;
  return {
    ...sweep,
    instances: sweep.instances?.map(instancesAt("instances")),
    test: sweep.test.map(instancesAt("test")),
    solvers: sweep.solvers.map((entry, index) => {
      const at = ["solvers", index];
      return entryAsWritten(withImpliedTypes(entry, document, at, isGrid, notes), document, at);
    }),
  };
}

function routeOf({ solver, module, irace, command = [], persistent }: WrittenEntry, name: string): Route {
  if (solver !== undefined || module !== undefined) return "javascript";
  if (irace !== undefined) return "irace";
  const has = (placeholder: string): boolean => command.some((word) => String(word).includes(`{${placeholder}}`));
  if (persistent || !has(name)) return "json";
  return has("params") ? "word and json" : "word";
}

/** JavaScript has one kind of number, and irace itself passes a whole real without a point. */
const givesReals = (route: Route): boolean => route !== "javascript" && route !== "irace";

function withImpliedTypes(
  entry: WrittenEntry,
  document: SourceDocument,
  at: Path,
  isGrid: boolean,
  notes: string[],
): WrittenEntry {
  if (typeof entry.params !== "object") return entry;
  const params = mapValues(entry.params, (parameter, name) => {
    const path = [...at, "params", name];
    const isSpelled = ["min", "max", "default"].some((key) => /[.e]/i.test(document.sourceAt([...path, key]) ?? ""));
    if (!isRange(parameter) || isSpelled || !givesReals(routeOf(entry, name))) return parameter;
    const given = entry.start?.map((start) => start[name]) ?? [];
    return within(path, () =>
      withImpliedType(parameter, { isGrid, given }, (note) => notes.push(document.describe(path, note))),
    );
  });
  return { ...entry, params };
}

const mapValues = <From, To>(record: Record<string, From>, change: (value: From, name: string) => To) =>
  Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value, name)]));

function entryAsWritten(entry: WrittenEntry, document: SourceDocument, at: Path): WrittenEntry {
  const sourceAt: Sources = (...path) => document.sourceAt([...at, ...path]);

  const params =
    typeof entry.params === "object"
      ? mapValues(entry.params, (one, name) =>
          parameterAsWritten(one, routeOf(entry, name), document, [...at, "params", name]),
        )
      : undefined;
  if (params) passOnReals(params, (name) => givesReals(routeOf(entry, name)), [...at, "params"]);
  const startValue = (value: ParameterValue, name: string, index: number): ParameterValue => {
    const parameter = params?.[name];
    const path = [...at, "start", index, name];
    if (!isRange(parameter)) return spell(value, routeOf(entry, name), document, path);
    return parameter.real && typeof value === "number" ? asReal(value) : value;
  };
  return {
    ...entry,
    command: entry.command?.map((word, index) => sourceAt("command", index) ?? word),
    env: entry.env && mapValues(entry.env, (value, name) => sourceAt("env", name) ?? value),
    version: sourceAt("version") ?? entry.version,
    params: params ?? entry.params,
    start: entry.start?.map((start, index) => mapValues(start, (value, name) => startValue(value, name, index))),
  };
}

const isRange = (parameter: WrittenParameter | undefined): parameter is WrittenRange =>
  typeof parameter === "object" && "min" in parameter;

function parameterAsWritten(
  parameter: WrittenParameter,
  route: Route,
  document: SourceDocument,
  at: Path,
): WrittenParameter {
  const sourceAt: Sources = (...path) => document.sourceAt([...at, ...path]);
  const valueAt = (value: ParameterValue, ...path: Path): ParameterValue =>
    spell(value, route, document, [...at, ...path]);
  const choicesAt = (choices: ParameterValue[], ...path: Path): ParameterValue[] => {
    if (route === "javascript") checkDistinct(choices, (index) => sourceAt(...path, index), at);
    return choices.map((choice, index) => valueAt(choice, ...path, index));
  };
  if (typeof parameter !== "object") return valueAt(parameter);
  if (Array.isArray(parameter)) return choicesAt(parameter);
  if ("choices" in parameter) {
    const choices = choicesAt(parameter.choices, "choices");
    return {
      ...parameter,
      choices,
      default: parameter.default === undefined ? undefined : valueAt(parameter.default, "default"),
    };
  }
  if (!isExact(parameter.min, sourceAt("min")) && isWhole(parameter)) {
    throw new InputError(`a range cannot count from ${sourceAt("min")} exactly; list the values`, [...at, "min"]);
  }
  if (!givesReals(route) || parameter.type === "integer") return parameter;
  const hasPoint = ["min", "max", "step"].some((key) => sourceAt(key)?.includes("."));
  const asReals: WrittenRange = { ...parameter, real: true };
  return parameter.type === "real" || hasPoint || !isWhole(parameter) ? asReals : parameter;
}

/** Marks the ranges that count in whole steps from an end that is real, such as `a + 0.5` or a real `a`. */
function passOnReals(params: Record<string, WrittenParameter>, canBeReal: (name: string) => boolean, at: Path): void {
  const isReal = (name: string, children: readonly string[]): boolean => {
    // An unknown name and a circle are reported when the space is built.
    if (!Object.hasOwn(params, name) || children.includes(name)) return false;
    const parameter = params[name]!;
    if (typeof parameter !== "object" || !("min" in parameter)) {
      const choices = typeof parameter === "object" && "choices" in parameter ? parameter.choices : [parameter].flat();
      return choices.some((choice) => !Number.isNaN(numberOf(choice)) && /\.|e-/i.test(textOf(choice)));
    }
    const { real, type, min, max }: WrittenRange = parameter;
    if (real || type === "integer" || parameter.digits === 0) return real ?? false;
    return Object.entries({ min, max }).some(([key, end]) => {
      if (typeof end !== "string") return false;
      const { names } = within([...at, name, key], () => parseFormula(end));
      return /\.\d/.test(end) || names.some((parent) => isReal(parent, [...children, name]));
    });
  };
  for (const [name, parameter] of Object.entries(params)) {
    if (isRange(parameter) && canBeReal(name) && isReal(name, [])) parameter.real = true;
  }
}

function spell(value: ParameterValue, route: Route, document: SourceDocument, path: Path): ParameterValue {
  const items = itemsOf(value);
  if (items) {
    const itemRoute = route === "javascript" ? route : "json";
    return marked(items.map((item, index) => spell(item, itemRoute, document, [...path, index])));
  }
  const source = document.sourceAt(path);
  // YAML reads a forgotten value as null.
  if (source === "") throw new InputError("received nothing; give a value, or write null if you mean that", path);
  if (source === undefined || value === NULL_CHOICE) return value;
  if (route === "irace") return source;
  // As text in JSON, False would count as true.
  if (typeof value === "boolean") return route === "word" ? source : value;
  if (route === "javascript") {
    if (isExact(value, source)) return value;
    throw new InputError(
      `JavaScript would round ${source} to ${value}; put it in quotation marks to pass it as text`,
      path,
    );
  }
  // Leading zeros mark a label, and languages disagree on whether 010 is eight or ten.
  if (/^[-+]?0\d/.test(source)) return source;
  if (/^0[xo]/.test(source)) return route === "json" ? numberWritten(String(BigInt(source))) : source;
  // JSON has no +5, .5 or 5.
  const written = numberWritten(
    source
      .replace(/^\+/, "")
      .replace(/(?<!\d)\./, "0.")
      .replace(/\.(?!\d)/, ".0"),
  );
  return typeof written === "number" || isNumeral(written) ? written : value;
}

/** False for a whole number that has more digits than a floating-point number holds. */
function isExact(value: ParameterValue, source: string | undefined): boolean {
  return source === undefined || !/^([-+]?\d+|0x[\da-f]+|0o\d+)$/i.test(source) || BigInt(source) === BigInt(value);
}

/** 1 and 1.0 are simply one number to JavaScript, but whoever lists 3.1 and 3.10 means two versions. */
function checkDistinct(
  choices: readonly ParameterValue[],
  sourceAt: (index: number) => string | undefined,
  path: Path,
): void {
  const texts = new Map<ParameterValue, string>();
  for (const [index, choice] of choices.entries()) {
    const text = sourceAt(index) ?? textOf(choice);
    if (typeof choice !== "number" || Number.isInteger(choice) || /e/i.test(text)) continue;
    const earlier = texts.get(choice) ?? text;
    if (earlier.split(".")[1] !== text.split(".")[1]) {
      const advice = "remove one, or put the choices in quotation marks to pass them as text";
      throw new InputError(`${earlier} and ${text} are the same number to JavaScript; ${advice}`, path);
    }
    texts.set(choice, text);
  }
}
