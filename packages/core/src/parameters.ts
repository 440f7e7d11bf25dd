import * as z from "zod";
import { InputError, numberHint, quote, suggest } from "./errors.ts";
import { canonicalJson } from "./identity.ts";
import { marked, type PlainValue, parseWithNumerals, spellNumerals, textOf, unmarked } from "./numerals.ts";

/** Numerals, null and lists are marked text: see numerals.ts. */
export type ParameterValue = number | string | boolean;

export const scalarSchema = z.union([z.number(), z.string(), z.boolean(), z.null()]);
const plainValueSchema: z.ZodType<PlainValue, PlainValue> = z.lazy(() =>
  z.union([...scalarSchema.options, z.array(plainValueSchema)]),
);
export const parameterValueSchema = plainValueSchema.transform(marked);

/** Every active parameter of a solver, fixed. */
export type Params = Record<string, ParameterValue>;

/** Params as they are stored and hashed: JSON with sorted keys, and each number as the solver receives it. */
export const paramsToJson = (params: Params): string => spellNumerals(canonicalJson(params));

/** The inverse of `paramsToJson`. `JSON.parse` would turn 1.0 into 1. */
export function paramsFromJson(json: string): Params {
  return markedParams(parseWithNumerals(json) as PlainParams);
}

/** Params as JavaScript has them. */
export type PlainParams = Record<string, PlainValue>;

/** Params with null and lists held as choices are. Most have neither, and are given back as they are. */
export function markedParams(params: PlainParams): Params {
  if (!Object.values(params).some((value) => typeof value === "object")) return params as Params;
  return Object.fromEntries(Object.entries(params).map(([name, value]) => [name, marked(value)]));
}

const originals = new WeakMap<Params, Params>();

/** Params for a caller of the library, or for a module: 1.0 becomes 1, and null and lists are JavaScript's own. */
export function plainParams(params: Params): Params {
  const plain = Object.fromEntries(Object.entries(params).map(([name, value]) => [name, unmarked(value)])) as Params;
  originals.set(plain, params);
  return plain;
}

/** Undoes `plainParams`, for printing what the library gave out. */
export const originalParams = (params: Params): Params => originals.get(params) ?? params;

export interface NumberParameter {
  type: "integer" | "real";
  description: string;
  default: number;
  /** Legal values: `min` and `max` are inclusive, `above` is exclusive. */
  min?: number;
  above?: number;
  max?: number;
  /** The range that `params: tune` searches. Without one, the parameter keeps its default. */
  tune?: { min: number; max: number; log?: boolean };
}

export interface ChoiceParameter<Value = ParameterValue> {
  type: "choice";
  description: string;
  default: Value;
  choices: readonly Value[];
  /** Whether `params: tune` searches the choices. */
  tune?: boolean;
}

export type Parameter<Value = ParameterValue> = NumberParameter | ChoiceParameter<Value>;

/** What a solver declares, by parameter name. */
export type Parameters<Value = ParameterValue> = Readonly<Record<string, Parameter<Value>>>;

/** The `params` that a solver with these declarations receives. */
export type ParamsOf<Declared extends Parameters<PlainValue>> = {
  [Name in keyof Declared]: Declared[Name] extends ChoiceParameter<PlainValue>
    ? Declared[Name]["choices"][number]
    : number;
};

export function defaultParams(declared: Parameters): Params {
  return Object.fromEntries(Object.entries(declared).map(([name, parameter]) => [name, parameter.default]));
}

/** The legal values in words, such as "a number above 1". */
export function describeValues(parameter: Parameter): string {
  if (parameter.type === "choice") return `one of ${parameter.choices.map(textOf).join(", ")}`;
  const limits = [
    parameter.above !== undefined && `above ${parameter.above}`,
    parameter.min !== undefined && `at least ${parameter.min}`,
    parameter.max !== undefined && `at most ${parameter.max}`,
  ].filter(Boolean);
  return `${parameter.type === "integer" ? "a whole number" : "a number"} ${limits.join(" and ")}`.trim();
}

/** The declaration of `name`, or an input error at that key. */
export function parameterNamed(declared: Parameters, name: string): Parameter {
  if (Object.hasOwn(declared, name)) return declared[name]!;
  throw new InputError(`unknown parameter "${name}"; ${suggest(name, Object.keys(declared))}`, [name]);
}

/** Throws an input error at `name` unless the solver declares it and allows `value`. */
export function checkParameter(declared: Parameters, name: string, value: ParameterValue): void {
  const parameter = parameterNamed(declared, name);
  if (!allows(parameter, value)) {
    const hint = parameter.type === "choice" ? "" : numberHint(value);
    throw new InputError(`received ${quote(value)}; ${name} must be ${describeValues(parameter)}${hint}`, [name]);
  }
}

function allows(parameter: Parameter, value: ParameterValue): boolean {
  if (parameter.type === "choice") return parameter.choices.includes(value);
  const { type, min = -Infinity, above = -Infinity, max = Infinity } = parameter;
  if (typeof value !== "number" || (type === "integer" && !Number.isInteger(value))) return false;
  return value >= min && value > above && value <= max;
}
