import {
  buildSpace,
  InputError,
  type ParameterValue,
  type Params,
  parseCondition,
  quote,
  suggest,
  type WrittenChoices,
  type WrittenRange,
} from "@sweeplab/core";
import { asInR, type Compared, MAX_CASES } from "./comparisons.ts";
import type { Line } from "./lines.ts";
import { MAX_DIGITS, rangeOf } from "./ranges.ts";
import { isRange, type Row, readRow } from "./rows.ts";

const DEFAULT_DIGITS = 4;

/** An irace parameter file, as a sweep file would write it. */
export interface IraceSpace {
  params: Record<string, WrittenRange | WrittenChoices>;
  forbid: string[];
  start?: Params[];
  /** What precedes each parameter's value on the command line, in the file's order. */
  switches: [name: string, label: string][];
}

/** What irace 3 has in the scenario rather than in the parameter file. */
export interface Extras {
  digits?: number;
  forbidden?: readonly Line[];
}

export function readParameters(file: string, lines: readonly Line[], notes: string[], extras: Extras = {}): IraceSpace {
  const sections = sectionsOf(lines);
  const rows = new Map<string, Row>();
  for (const row of sections.parameters.map(readRow)) {
    if (rows.has(row.name)) throw row.line.error(`${row.name} is defined twice; remove one`);
    rows.set(row.name, row);
  }
  if (rows.size === 0) throw new InputError(`${file} defines no parameter; add a line like: rate "--rate " r (0, 1)`);
  const digits = sections.global.map(readDigits).at(-1) ?? extras.digits ?? DEFAULT_DIGITS;
  const params: IraceSpace["params"] = Object.fromEntries(
    [...rows].map(([name, row]) => [
      name,
      isRange(row) ? rangeOf(row, rows, digits) : { choices: row.values.map(choiceOf), ordered: row.type === "o" },
    ]),
  );

  const compared = new Map([...rows].map(([name, row]) => [name, comparedValues(row, params[name]!)]));
  const translate = (rule: string, line: Line): string => {
    line.within(() => parseCondition(rule));
    return asInR(rule, line, compared, notes);
  };
  for (const { name, when, line } of rows.values()) params[name]!.when = when && translate(when, line);
  const rules = [...sections.forbidden, ...(extras.forbidden ?? [])];
  const forbid = rules.map((line) => translate(line.text, line));
  try {
    buildSpace({ params, forbid }, undefined, "sampled");
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const [part, key = 0] = error.path ?? [];
    throw (part === "params" ? rows.get(String(key))!.line : rules[Number(key)]!).error(error.message);
  }
  return { params, forbid, switches: [...rows.values()].map(({ name, label }) => [name, label]) };
}

/** Converts text to a number if that prints as the same text, so that queries can compare it. */
export function choiceOf(text: string): ParameterValue {
  return /^-?[\d.]+$/.test(text) && String(Number(text)) === text ? Number(text) : text;
}

function comparedValues({ padded }: Row, parameter: WrittenRange | WrittenChoices): Compared {
  if ("choices" in parameter) {
    return { isChoice: true, values: parameter.choices.map((ours, at) => ({ ours, theirs: padded[at]! })) };
  }
  const [min, max] = [Number(parameter.min), Number(parameter.max)];
  if (parameter.type !== "integer" || !(max - min < MAX_CASES)) return { isChoice: false, values: undefined };
  const values = Array.from({ length: max - min + 1 }, (_, at) => ({ ours: min + at, theirs: min + at }));
  return { isChoice: false, values };
}

function sectionsOf(lines: readonly Line[]): Record<"parameters" | "forbidden" | "global", Line[]> {
  const sections = { parameters: [] as Line[], forbidden: [] as Line[], global: [] as Line[] };
  let current = sections.parameters;
  for (const line of lines) {
    const heading = /^\[\s*(\w+)\s*\]$/.exec(line.text)?.[1]?.toLowerCase();
    if (heading === undefined) current.push(line);
    else if (heading === "forbidden" || heading === "global") current = sections[heading];
    else throw line.error(`there is no section [${heading}]; ${suggest(heading, ["forbidden", "global"])}`);
  }
  return sections;
}

function readDigits(line: Line): number {
  const digits = Number(/^digits\s*=\s*(\d+)$/.exec(line.text)?.[1]);
  if (digits >= 1 && digits <= MAX_DIGITS) return digits;
  throw line.error(`received ${quote(line.text)}; [global] takes only digits = N, from 1 to ${MAX_DIGITS}`);
}
