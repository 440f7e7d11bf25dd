import { InputError, ServiceError } from "@sweeplab/core";
import Database from "better-sqlite3";

const RESUME = "then run the same command; every stored trial is kept";

/** What to say for each primary result code (sqlite.org/rescode.html) that is no fault of ours. */
const ADVICE: Record<string, string> = {
  FULL: `the disk is full; free some space, ${RESUME}`,
  IOERR: `the disk refused a read or write, as when it is full or over quota; check it, ${RESUME}`,
  BUSY: `another program keeps it locked; end that program's transaction, ${RESUME}`,
  READONLY: "it or its folder is read-only; change the permissions, or copy it elsewhere",
  CANTOPEN: "it cannot be opened; check that it is a file, and that you may write to it and its folder",
  CORRUPT: "the file is damaged; restore a copy, or salvage it with sqlite3's .recover",
};

/** Turns SQLite's complaints about the file or disk into errors that say what to do. Others pass through. */
export function explainDatabaseError(error: unknown, path: string): unknown {
  // Drizzle wraps the errors of raw statements.
  const cause = error instanceof Error && error.cause instanceof Database.SqliteError ? error.cause : error;
  if (!(cause instanceof Database.SqliteError)) return error;
  const code = cause.code.split("_")[1] ?? "";
  if (code === "NOTADB") {
    return new InputError(`${path} is not a sweeplab database, and was left as it is; name another file with --db`);
  }
  return ADVICE[code] ? new ServiceError(`cannot use the database ${path}: ${ADVICE[code]} (${cause.code})`) : error;
}
