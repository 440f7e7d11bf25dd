import {
  buildSpace,
  InputError,
  messageOf,
  type ParameterValue,
  quote,
  suggest,
  type WrittenChoices,
  type WrittenRange,
} from "@sweeplab/core";
import type { Line } from "./lines.ts";
import { evaluate, type Value } from "./r-values.ts";

const DEFAULT_DIGITS = 4;

/** A bound is tried at both ends of every parameter that it reads. */
const MAX_BOUND_PARENTS = 8;

/** name, switch, type, log, values, condition */
const PARAMETER = /^([\w.]+)\s+"([^"]*)"\s+([cior])(,\s?log)?\s*\(((?:"[^"]*"|[^|"])+)\)\s*(?:\|\s*(.+))?$/;

/** An irace parameter file, as a sweep file would write it. */
export interface IraceSpace {
  params: Record<string, WrittenRange | WrittenChoices>;
  forbid: string[];
  /** What precedes each parameter's value on the command line, in the file's order. */
  switches: [name: string, label: string][];
}

interface Row {
  line: Line;
  name: string;
  label: string;
  type: string;
  log: boolean;
  values: string[];
  when: string | undefined;
}

/** What irace 3 has in the scenario rather than in the parameter file. */
export interface Extras {
  digits?: number;
  forbidden?: readonly Line[];
}

export function readParameters(file: string, lines: readonly Line[], extras: Extras = {}): IraceSpace {
  const sections = sectionsOf(lines);
  const rows = new Map<string, Row>();
  for (const row of sections.parameters.map(readRow)) {
    if (rows.has(row.name)) throw row.line.error(`${row.name} is defined twice; remove one`);
    rows.set(row.name, row);
  }
  if (rows.size === 0) throw new InputError(`${file} defines no parameter; add a line like: rate "--rate " r (0, 1)`);
  const digits = sections.global.map(readDigits).at(-1) ?? extras.digits ?? DEFAULT_DIGITS;
  const rules = [...sections.forbidden, ...(extras.forbidden ?? [])].map((line) => ({ line, rule: line.text }));
  const params: IraceSpace["params"] = {};
  for (const row of rows.values()) {
    if (!isRange(row)) {
      params[row.name] = { choices: row.values.map(choiceOf), ordered: row.type === "o", when: row.when };
      continue;
    }
    params[row.name] = rangeOf(row, rows, digits);
    rules.push(...boundRules(row).map((rule) => ({ line: row.line, rule })));
  }
  const forbid = rules.map(({ rule }) => rule);
  try {
    buildSpace({ params, forbid }, undefined, "sampled");
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const [part, key = 0] = error.path ?? [];
    throw (part === "params" ? rows.get(String(key))! : rules[Number(key)]!).line.error(error.message);
  }
  return { params, forbid, switches: [...rows.values()].map(({ name, label }) => [name, label]) };
}

/** A number where that gives the same text back, so that queries can compare it. */
export function choiceOf(text: string): ParameterValue {
  return /^-?[\d.]+$/.test(text) && String(Number(text)) === text ? Number(text) : text;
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
  if (digits >= 1 && digits <= 15) return digits;
  throw line.error(`received ${quote(line.text)}; [global] takes only digits = N, from 1 to 15`);
}

function readRow(line: Line): Row {
  const [, name, label = "", type = "", log, list = "", when] = PARAMETER.exec(line.text) ?? [];
  if (name === undefined) {
    const form = 'name "switch" type (values) | condition, where the type is c, o, i, r, i,log or r,log';
    throw line.error(`received ${quote(line.text)}; expected ${form}`);
  }
  const items = list.match(/(?:"[^"]*"|\([^()]*\)|[^,])+/g) ?? [];
  const values = items.map((item) => item.trim().replace(/^"(.*)"$/, "$1"));
  const row = { line, name, label, type, log: log !== undefined, values, when };
  if (isRange(row) && values.length !== 2) {
    throw line.error(`received (${list}); a range is (lowest, highest), with a point for decimals`);
  }
  if (!isRange(row) && (row.log || values.length === 0))
    throw line.error(`type ${type} takes values, and no log scale`);
  return row;
}

const isRange = ({ type }: Row): boolean => type === "i" || type === "r";

const parentsOf = (bound: string): string[] => [...new Set(bound.match(/(?<![\w.])[a-z][\w.]*(?![\w.]*\s*\()/gi))];

/** A bound that depends on other parameters becomes the widest range, narrowed by `boundRules`. */
function rangeOf(row: Row, rows: ReadonlyMap<string, Row>, digits: number): WrittenRange {
  const [min, max] = extentOf(row, rows, []);
  const parents = row.values.flatMap(parentsOf).map((parent) => `!is.na(${parent})`);
  const when = parents.length === 0 ? row.when : [...parents, ...(row.when ? [`(${row.when})`] : [])].join(" & ");
  const common = { log: row.log || undefined, when };
  if (row.type === "r") return { min, max, digits, ...common };
  const widen = (bound: number, round: (x: number) => number): number => (parents.length > 0 ? round(bound) : bound);
  return { min: widen(min, Math.ceil), max: widen(max, Math.floor), type: "integer", ...common };
}

function extentOf(row: Row, rows: ReadonlyMap<string, Row>, children: readonly string[]): [number, number] {
  const [lows = [], highs = []] = row.values.map((bound) => {
    const parents = parentsOf(bound);
    if (parents.length > MAX_BOUND_PARENTS) throw row.line.error(`a bound may read ${MAX_BOUND_PARENTS} parameters`);
    let corners = [new Map<string, Value>()];
    for (const name of parents) {
      const parent = rows.get(name);
      if (!parent || !isRange(parent) || children.includes(name)) {
        throw row.line.error(
          `received the bound ${quote(bound)}; give a number, or a formula of earlier i and r parameters`,
        );
      }
      const ends = extentOf(parent, rows, [...children, row.name]);
      corners = corners.flatMap((corner) => ends.map((end) => new Map([...corner, [name, [end]]])));
    }
    return corners.map((corner) => numberAt(row, bound, corner));
  });
  return [Math.min(...lows), Math.max(...highs)];
}

function numberAt(row: Row, bound: string, corner: ReadonlyMap<string, Value>): number {
  try {
    const [value] = evaluate(bound, corner);
    if (!Number.isFinite(value)) throw new Error("it is no finite number");
    return value as number;
  } catch (error) {
    throw row.line.error(`cannot read the bound ${quote(bound)}: ${messageOf(error)}`);
  }
}

function boundRules({ name, values }: Row): string[] {
  return values.flatMap((bound, end) => (parentsOf(bound).length > 0 ? `${name} ${"<>"[end]} (${bound})` : []));
}
