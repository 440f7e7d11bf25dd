import { quote, tokensOf } from "@sweeplab/core";
import type { Line } from "./lines.ts";

/** name, switch, type, log, values, condition */
const PARAMETER = /^([\p{L}\p{N}._]+)\s+"([^"]*)"\s+([cior])(,\s?log)?\s*\(((?:"[^"]*"|[^|"])+)\)\s*(?:\|\s*(.+))?$/u;

/** A line of a parameter file that defines a parameter. */
export interface Row {
  line: Line;
  name: string;
  label: string;
  type: string;
  log: boolean;
  /** The two bounds of a range, or the choices, without quotes. */
  values: string[];
  /** The choices as irace holds them: one without quotes keeps the spaces before its comma. */
  padded: string[];
  when: string | undefined;
}

export const isRange = ({ type }: Pick<Row, "type">): boolean => type === "i" || type === "r";

export function readRow(line: Line): Row {
  const [, name, label = "", type = "", log, list = "", when] = PARAMETER.exec(line.text) ?? [];
  if (name === undefined) {
    const form = 'name "switch" type (values) | condition, where the type is c, o, i, r, i,log or r,log';
    throw line.error(`received ${quote(line.text)}; expected ${form}`);
  }
  const row = { line, name, label, type, log: log !== undefined, when };
  if (isRange(row)) {
    const values = boundsIn(list);
    if (values.length === 2) return { ...row, values, padded: [] };
    throw line.error(`received (${list}); a range is (lowest, highest), with a point for decimals`);
  }
  const items = [...list.trim().matchAll(/"([^"]*)"|[^,\s][^,]*/g)];
  const values = items.map(([whole, quoted]) => quoted ?? whole.trim());
  if (row.log || values.length === 0) throw line.error(`type ${type} takes values, and no log scale`);
  const repeated = values.find((value, index) => values.indexOf(value) < index);
  if (repeated !== undefined) throw line.error(`${name} has the value ${quote(repeated)} twice; remove one`);
  return { ...row, values, padded: items.map(([whole, quoted]) => quoted ?? whole) };
}

/** Splits at the commas outside brackets. A bound is an R expression, in quotes or not. */
function boundsIn(list: string): string[] {
  const cuts = [-1];
  let depth = 0;
  for (const { text, index } of tokensOf(list)) {
    if (text === "(" || text === ")") depth += text === "(" ? 1 : -1;
    if (text === "," && depth === 0) cuts.push(index);
  }
  return cuts.map((cut, at) =>
    list
      .slice(cut + 1, cuts[at + 1])
      .trim()
      .replace(/^(["'])(.*)\1$/, "$2"),
  );
}
