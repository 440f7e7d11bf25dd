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

/** The result code that SQLite would give for each error of the operating system's. */
const SYSTEM_ERRORS: Record<string, string> = {
  ENOSPC: "FULL",
  EDQUOT: "FULL",
  EFBIG: "IOERR",
  EIO: "IOERR",
  ESTALE: "IOERR",
  EROFS: "READONLY",
  EACCES: "CANTOPEN",
  EPERM: "CANTOPEN",
  ENOENT: "CANTOPEN",
  ENOTDIR: "CANTOPEN",
  EISDIR: "CANTOPEN",
  ELOOP: "CANTOPEN",
  EBUSY: "CANTOPEN",
  ENAMETOOLONG: "CANTOPEN",
};

/** The `code` of an error from Node or SQLite, such as ENOENT or SQLITE_BUSY. */
export const codeOf = (error: unknown): string => (error instanceof Error && "code" in error ? String(error.code) : "");

export const notOurDatabase = (path: string): InputError =>
  new InputError(`${path} is not a sweeplab database, and was left as it is; name another file with --db`);

export const cannotWrite = (path: string, reason: string): InputError =>
  new InputError(`cannot write to ${path}: ${reason}`);

/** Turns complaints about the file or disk into errors that say what to do. Others pass through. */
export function explainDatabaseError(error: unknown, path: string): unknown {
  // Drizzle wraps the errors of raw statements.
  const cause = error instanceof Error && error.cause instanceof Database.SqliteError ? error.cause : error;
  const code = codeOf(cause);
  const kind = (cause instanceof Database.SqliteError ? code.split("_")[1] : SYSTEM_ERRORS[code]) ?? "";
  if (kind === "NOTADB") return notOurDatabase(path);
  return ADVICE[kind] ? new ServiceError(`cannot use the database ${path}: ${ADVICE[kind]} (${code})`) : error;
}
