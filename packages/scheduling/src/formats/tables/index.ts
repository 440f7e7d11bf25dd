import { InputError, readSpreadsheet } from "@sweeplab/core";
import { checkSize } from "../../limits.ts";
import { indexIds, resolveEdges } from "../precedence.ts";
import { RECORDED_MIPS, type Reading, type Source } from "../reader.ts";
import { readBareLengths, readBareTimes, timesIn } from "./bare.ts";
import { type Role, roleOf, startsWithHeader, Table } from "./table.ts";

/** A row per task: its length, or its time on each machine. GoCJ files are tables of lengths with no header. */
export async function readTable({ path, text, entry }: Source): Promise<Reading> {
  const sheet = await readSpreadsheet(path, text);
  checkSize(sheet.rows.length, 1);
  const readBare = entry.mips || entry.format === "gocj" ? readBareLengths : readBareTimes;
  const reading = startsWithHeader(sheet)
    ? readHeaded(new Table(path, sheet), !!entry.mips)
    : readBare(path, sheet, entry);
  return { ...reading, notes: [...sheet.notes, ...(reading.notes ?? [])] };
}

function readHeaded(table: Table, hasSpeeds: boolean): Reading {
  const optional = (role: Role, usual: number): number[] | undefined => {
    const column = table.columnOf(role);
    return column === undefined ? undefined : table.amounts(column, usual);
  };
  const idColumn = table.columnOf("id") ?? (!roleOf(table.header![0]!) && table.isText(0) ? 0 : undefined);
  const taskIds = table.rows.map(({ cells }, task) => (idColumn !== undefined && cells[idColumn]) || String(task));
  const others = [...table.header!.keys()].filter((column) => column !== idColumn && !roleOf(table.header![column]!));
  return {
    ...workOf(table, others, hasSpeeds),
    taskIds,
    edges: edgesOf(table, taskIds),
    release: optional("release", 0),
    priority: optional("priority", 1),
  };
}

function workOf(table: Table, others: number[], hasSpeeds: boolean): Reading {
  const headings = others.map((column) => table.header![column]!);
  const listed = `${headings.slice(0, 12).join(", ")}${headings.length > 12 ? ", ..." : ""}`;
  const [length, runtime] = [table.columnOf("length"), table.columnOf("runtime")];
  if (length !== undefined || runtime !== undefined) {
    const lengths =
      length === undefined ? table.amounts(runtime!).map((seconds) => seconds * RECORDED_MIPS) : table.amounts(length);
    const notes = others.length > 0 ? [`columns ignored: ${listed}`] : [];
    if (length !== undefined && runtime !== undefined) notes.push("runtimes are ignored, since there are lengths");
    return { work: { length: lengths }, notes };
  }
  if (hasSpeeds || others.length === 0) {
    const advice = "name one so or, for a table with a column of times per machine, remove mips:";
    throw new InputError(
      `none of its columns (${table.header!.slice(0, 12).join(", ")}) is length or runtime; ${advice}`,
    );
  }
  return { work: timesIn(table, others), machineIds: headings, notes: [`columns read as machines: ${listed}`] };
}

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
