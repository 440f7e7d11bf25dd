import { InputError } from "@sweeplab/core";
import { readSpreadsheet } from "@sweeplab/spreadsheets";
import { checkSize } from "../../limits.ts";
import { indexIds, resolveEdges } from "../edges.ts";
import { type FileEntry, RECORDED_MIPS, type Reading, type Source } from "../reader.ts";
import { readBareLengths, readBareTimes, timesIn } from "./bare.ts";
import { checkMachineColumns } from "./machine-columns.ts";
import { isCorner, type Role, roleOf, startsWithHeader, Table } from "./table.ts";

/** A row per task: its length, or its time on each machine. GoCJ files are tables of lengths with no header. */
export async function readTable({ path, text, entry }: Source): Promise<Reading> {
  const sheet = await readSpreadsheet(path, text);
  checkSize(sheet.rows.length, 1);
  checkSize(1, sheet.rows[0]!.cells.length);
  const readBare = entry.mips || entry.format === "gocj" ? readBareLengths : readBareTimes;
  const reading = startsWithHeader(sheet) ? readHeaded(new Table(path, sheet), entry) : readBare(path, sheet, entry);
  return { ...reading, notes: [...sheet.notes, ...(reading.notes ?? [])] };
}

function readHeaded(table: Table, entry: FileEntry): Reading {
  const optional = (role: Role, usual: number): number[] | undefined => {
    const column = table.columnOf(role);
    return column === undefined ? undefined : table.amounts(column, usual);
  };
  const first = table.header![0]!;
  const startsWithIds = !roleOf(first) && (table.isText(0) || (!entry.mips && isCorner(first)));
  const idColumn = table.columnOf("id") ?? (startsWithIds ? 0 : undefined);
  const taskIds = table.rows.map(({ cells }, task) => (idColumn !== undefined && cells[idColumn]) || String(task));
  const others = [...table.header!.keys()].filter((column) => column !== idColumn && !roleOf(table.header![column]!));
  return {
    ...workOf(table, others, entry),
    taskIds,
    edges: edgesOf(table, taskIds),
    release: optional("release", 0),
    priority: optional("priority", 1),
  };
}

function workOf(table: Table, others: number[], entry: FileEntry): Reading {
  const headings = (columns: number[]): string[] => columns.map((column) => table.header![column]!);
  const ignored = (columns: number[]): string[] =>
    columns.length > 0 ? [`columns ignored: ${listed(headings(columns))}`] : [];
  const [length, runtime] = [table.columnOf("length"), table.columnOf("runtime")];
  if (length !== undefined) {
    return {
      work: { length: table.amounts(length) },
      notes: ignored(runtime === undefined ? others : [runtime, ...others]),
    };
  }
  if (runtime !== undefined) {
    return { work: { length: table.amounts(runtime).map((time) => time * RECORDED_MIPS) }, notes: ignored(others) };
  }

  const remarks = others.filter((column) => table.isRemarks(column));
  const machines = others.filter((column) => !remarks.includes(column));
  if (entry.mips || machines.length === 0) {
    const advice = "name one so or, for a table with a column of times per machine, remove mips:";
    throw new InputError(`none of its columns (${listed(table.header!)}) is length or runtime; ${advice}`);
  }
  checkMachineColumns(table, machines, entry);
  const machineIds = headings(machines);
  const notes = [`columns read as machines: ${listed(machineIds)}`, ...ignored(remarks)];
  return { work: timesIn(table, machines), machineIds, notes };
}

const listed = (names: string[]): string => `${names.slice(0, 12).join(", ")}${names.length > 12 ? ", ..." : ""}`;

function edgesOf(table: Table, taskIds: string[]): Reading["edges"] {
  const indexes = indexIds(taskIds, table.blame);
  const column = table.columnOf("parents");
  if (column === undefined) return undefined;
  const edges = table.rows.flatMap(({ cells }, task) => {
    const cell = cells[column] ?? "";
    const parents = indexes.has(cell) ? [cell] : cell.split(/[\s,;|]+/).filter(Boolean);
    return [...new Set(parents)].map((from) => ({ from, to: taskIds[task]!, task }));
  });
  const resolved = resolveEdges(indexes, edges, (index, message) => table.blame(edges[index]!.task, message));
  return resolved.map((edge) => ({ ...edge, cost: 0 }));
}
