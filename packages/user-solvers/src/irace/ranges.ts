import { compileExpression, messageOf, parseExpression, quote, roundTo, type WrittenRange } from "@sweeplab/core";
import { isRange, type Row } from "./rows.ts";

export const MAX_DIGITS = 15;

/** R's usual one, the square root of the machine's epsilon, which irace applies to bounds. */
const TOLERANCE = Math.sqrt(Number.EPSILON);

/** An `i` or `r` parameter, without its condition. */
export function rangeOf(row: Row, rows: ReadonlyMap<string, Row>, digits: number): WrittenRange {
  const [min, max] = row.values.map((bound) => readBound(bound, row, rows)) as [number | string, number | string];
  const numbers = [min, max].filter((bound) => typeof bound === "number");
  if (numbers.length === 2 && min >= max) {
    const advice = `give the lowest first, or for a fixed value write c (${row.values[0]})`;
    throw row.line.error(`received (${row.values.join(", ")}), which is no range; ${advice}`);
  }
  const log = row.log || undefined;
  if (row.type === "i") return { min, max, type: "integer", log };

  let needed = digits;
  while (needed < MAX_DIGITS && !numbers.every((bound) => survivesRounding(bound, needed))) needed++;
  if (needed === digits) return { min, max, digits, log };
  const problem = `${row.name} is rounded to ${digits} decimals, which changes its range (${row.values.join(", ")})`;
  throw row.line.error(`${problem}; end the file with a line [global] and a line digits = ${needed}, or more`);
}

const survivesRounding = (bound: number, digits: number): boolean =>
  bound === 0 ||
  (Math.abs(roundTo(bound, digits) - bound) <= TOLERANCE * Math.max(1, Math.abs(bound)) &&
    Math.abs(bound) >= Number(`1e-${digits}`));

/** A number, or the formula if it reads other parameters. */
function readBound(bound: string, row: Row, rows: ReadonlyMap<string, Row>): number | string {
  try {
    const { names, evaluate } = compileExpression(parseExpression(bound));
    const unfit = names.find((name) => name === row.name || !isRange(rows.get(name) ?? { type: "" }));
    if (unfit !== undefined) throw new Error(`it reads ${unfit}, but can read only other i and r parameters`);
    if (names.length > 0) return bound;
    const value = evaluate({});
    if (typeof value !== "number" || !Number.isFinite(value)) throw new Error("it is no finite number");
    return value;
  } catch (error) {
    throw row.line.error(`cannot read the bound ${quote(bound)}: ${messageOf(error)}`);
  }
}
