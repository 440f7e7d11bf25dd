// Nothing in SQLite's formats ties a log to its main file, so every commit also rewrites a stamp that does.
// It is the last column of a table's only row, which puts it at the very end of that table's page.
import { randomBytes } from "node:crypto";
import type Database from "better-sqlite3";
import type { RawFile } from "./raw-file.ts";

const PATTERN = /^sweeplab stamp (\w{16}) (\d{15}) (\w{16}) (\w{16}) ([01])$/;

export interface Stamp {
  /** The same for a database and all its copies. */
  origin: string;
  /** How many commits it has had. */
  count: number;
  /** The connections that made this commit and the one before. They tell apart copies that went separate ways. */
  writer: string;
  previousWriter: string;
  /** False when this commit was the writer's last, before it closed. */
  isInUse: boolean;
}

const newId = (): string => randomBytes(8).toString("hex");

const format = ({ origin, count, writer, previousWriter, isInUse }: Stamp): string =>
  `sweeplab stamp ${origin} ${String(count).padStart(15, "0")} ${writer} ${previousWriter} ${Number(isInUse)}`;

const NOBODY = "0".repeat(16);
const BLANK: Stamp = { origin: NOBODY, count: 0, writer: NOBODY, previousWriter: NOBODY, isInUse: false };

export const STAMP_BYTES = format(BLANK).length;

export function parseStamp(text: Buffer | string): Stamp | undefined {
  const match = PATTERN.exec(text.toString("latin1"));
  if (!match) return undefined;
  const [, origin = "", count, writer = "", previousWriter = "", isInUse] = match;
  return { origin, count: Number(count), writer, previousWriter, isInUse: isInUse === "1" };
}

/** The stamp in the main file itself, whatever the log holds. Pages count from 1. */
export const stampOnPage = (file: RawFile, page: number, pageBytes: number): Stamp | undefined =>
  parseStamp(file.read(page * pageBytes - STAMP_BYTES, STAMP_BYTES));

/** Undefined for a database that only version 0.1 has written to. */
export const stampPage = (client: Database.Database): number | undefined =>
  client.prepare<[], number>("SELECT rootpage FROM sqlite_schema WHERE name = '_stamp'").pluck().get();

/** The latest stamp, and the path under which it was written. */
export function readStamp(client: Database.Database): (Stamp & { path: string }) | undefined {
  if (stampPage(client) === undefined) return undefined;
  const row = client.prepare<[], { path: string; stamp: string }>("SELECT path, stamp FROM _stamp").get();
  const stamp = row && parseStamp(row.stamp);
  return stamp && { ...stamp, path: row.path };
}

/** The table belongs to the file rather than to a format of the schema, so it is made here and not by a migration. */
export class StampWriter {
  private readonly writer = newId();
  private statements: { read: Database.Statement<[], string>; write: Database.Statement<[string, string]> } | undefined;

  constructor(
    private readonly client: Database.Database,
    private readonly path: string,
  ) {}

  /** Call last in each transaction. */
  advance(isInUse: boolean): void {
    const { read, write } = this.statements ?? this.prepare();
    const last = parseStamp(read.get() ?? "") ?? { ...BLANK, origin: newId() };
    const { origin, count, writer: previousWriter } = last;
    write.run(this.path, format({ origin, count: count + 1, writer: this.writer, previousWriter, isInUse }));
  }

  /** Call after a rollback, which may have taken the table with it. */
  reset(): void {
    this.statements = undefined;
  }

  private prepare(): NonNullable<StampWriter["statements"]> {
    const { client } = this;
    client.exec("CREATE TABLE IF NOT EXISTS _stamp (id INTEGER PRIMARY KEY, path TEXT NOT NULL, stamp TEXT NOT NULL)");
    this.statements = {
      read: client.prepare<[], string>("SELECT stamp FROM _stamp").pluck(),
      write: client.prepare("REPLACE INTO _stamp VALUES (1, ?, ?)"),
    };
    return this.statements;
  }
}
