import { InputError, messageOf, suggest } from "@sweeplab/core";
import type Database from "better-sqlite3";
import { getViewName, getViewSelectedFields } from "drizzle-orm";
import type { Store } from "./store.ts";
import { PUBLIC_VIEWS } from "./views/index.ts";

/** Rows that are read as they are asked for. */
export interface Rows {
  columns: string[];
  rows: Iterable<unknown[]>;
}

const COLUMNS_BY_VIEW = Object.fromEntries(
  PUBLIC_VIEWS.map((view) => [getViewName(view), Object.keys(getViewSelectedFields(view))]),
);

/** Each public view's columns. */
export const viewColumns = (): Record<string, string[]> => COLUMNS_BY_VIEW;

export const resultColumns = (): string[] => COLUMNS_BY_VIEW.results!;

/** Runs one statement of a user's on a connection that cannot write. */
export function runQuery({ reader }: Store, statement: string): Rows {
  try {
    const prepared = reader.prepare<[], unknown[]>(statement);
    if (!prepared.reader || !prepared.readonly) throw new Error("it is not a SELECT, and queries are read-only");
    return { columns: prepared.columns().map(({ name }) => name), rows: rowsOf(prepared) };
  } catch (error) {
    const advice = adviceFor(messageOf(error));
    throw new InputError(`cannot run the query: ${messageOf(error)}${advice}`);
  }
}

/** An integer stays a bigint only where a number would round it. */
const numberIfExact = (cell: unknown): unknown =>
  typeof cell === "bigint" && Number.isSafeInteger(Number(cell)) ? Number(cell) : cell;

function* rowsOf(prepared: Database.Statement<[], unknown[]>): Generator<unknown[]> {
  try {
    for (const row of prepared.raw().safeIntegers().iterate()) yield row.map(numberIfExact);
  } catch (error) {
    throw new InputError(`cannot run the query: ${messageOf(error)}`);
  }
}

function adviceFor(message: string): string {
  const [, kind, name = ""] = /^no such (table|column): (\S+)/.exec(message) ?? [];
  if (kind === undefined) return "";
  if (kind === "table") return `; ${suggest(name, Object.keys(COLUMNS_BY_VIEW))}`;
  const columns = Object.values(COLUMNS_BY_VIEW).flat();
  const others = [...new Set(columns)].filter((column) => column !== name);
  const advice = columns.includes(name) ? "another view has it" : suggest(name, others);
  return `; ${advice} (a parameter is read as params->>'name')`;
}
