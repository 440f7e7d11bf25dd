import { InputError } from "@sweeplab/core";
import type { Spreadsheet } from "@sweeplab/spreadsheets";
import { checkSize } from "../../limits.ts";
import type { Matrix } from "../../parts.ts";
import type { FileEntry, Reading } from "../reader.ts";
import { isCounting, Table } from "./table.ts";

/* Tables with no header, whose meaning comes from the sweep file. */

/** The lengths of GoCJ jobs, in million instructions (Hussain and Aleem 2018). */
const GOCJ_LENGTHS = { min: 15_000, max: 900_000 };

const MIN_COUNTED_LIST = 10;

export const countsTasks = ({ rows }: Table, column: number): boolean =>
  isCounting(rows.map(({ cells }) => cells[column]));

export function readBareLengths(path: string, sheet: Spreadsheet, { tasks }: FileEntry): Reading {
  const table = new Table(path, sheet);
  if (table.width === 1) return { work: { length: withoutCount(table.amounts(0), tasks) } };
  if (table.rows.length === 1 && tasks !== 1) {
    throw new InputError(`it is one row of ${table.width} cells; give each task a line, or write tasks: 1`);
  }

  const numeric = [...table.rows[0]!.cells.keys()].filter((at) => !table.isText(at) && !countsTasks(table, at));
  const likeGocj = numeric.filter((column) =>
    table.rows.every((row) => {
      const value = sheet.numberAt(row, column);
      return value >= GOCJ_LENGTHS.min && value <= GOCJ_LENGTHS.max;
    }),
  );
  const column = [likeGocj, numeric].find((columns) => columns.length === 1)?.[0];
  if (column === undefined) {
    const advice = "add a header that names one length or, if they are times per machine, remove mips:";
    throw new InputError(`it has ${table.width} columns and no header; ${advice}`);
  }
  const notes = [`column ${column + 1} of ${table.width} is read as the length, and the others are ignored`];
  return { work: { length: table.amounts(column) }, notes };
}

/** Many benchmark lists start with their number of jobs. In a short list, a length may well equal it by chance. */
function withoutCount(values: number[], tasks: number | undefined): number[] {
  const count = values.length - 1;
  if (values[0] !== count) return values;
  if (tasks === undefined && count >= MIN_COUNTED_LIST) {
    const advice = `write tasks: ${count} if it is their number, or tasks: ${count + 1} if it is a length`;
    throw new InputError(`its first value is ${count}, and as many follow; ${advice}`);
  }
  return tasks === count ? values.slice(1) : values;
}

export function readBareTimes(path: string, sheet: Spreadsheet, { tasks, machines }: FileEntry): Reading {
  const { cells } = sheet.rows[0]!;
  if (cells.length === 1 && machines !== 1) {
    const asLengths = "for task lengths give the machines' speeds, such as mips: [1000, 2000]";
    const asMatrix = "for a matrix give its shape, such as tasks: 512 and machines: 16";
    throw new InputError(`it is one column of ${sheet.rows.length} values with no header; ${asLengths}; ${asMatrix}`);
  }
  const numbersMachines = isCounting(cells);
  if (numbersMachines && tasks === undefined) throw unclear("row", "tasks", sheet.rows.length);
  const table = new Table(path, sheet, numbersMachines && tasks !== sheet.rows.length);

  const numbersTasks = countsTasks(table, 0);
  if (numbersTasks && machines === undefined) throw unclear("column", "machines", table.width);
  const hasIds = table.isText(0) || (numbersTasks && machines !== table.width);
  return {
    work: timesIn(table, [...cells.keys()].slice(hasIds ? 1 : 0)),
    taskIds: hasIds ? table.rows.map((row) => row.cells[0]!) : undefined,
  };
}

function unclear(part: string, key: string, count: number): InputError {
  const advice = `write ${key}: ${count - 1} if it holds labels, or ${key}: ${count} if it holds times`;
  return new InputError(`its first ${part} counts up by one; ${advice}`);
}

export function timesIn(table: Table, columns: number[]): Matrix {
  checkSize(table.rows.length, columns.length);
  const times = new Float64Array(table.rows.length * columns.length);
  let cell = 0;
  for (const row of table.rows) for (const column of columns) times[cell++] = table.amountAt(row, column);
  return { times, machines: columns.length };
}
