import { existsSync, mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { hashBytes } from "@sweeplab/core";
import Database from "better-sqlite3";

/**
 * An operating-system lock, which ends with its process however that ends.
 * Node has no call for one, so this holds a transaction on an empty SQLite file beside the database.
 */
export class FileLock {
  private constructor(private readonly holder: Database.Database) {}

  /** Undefined when someone else still holds it after `waitSeconds`. */
  static acquire(database: string, name: string, waitSeconds: number): FileLock | undefined {
    const file = lockFile(database, name);
    mkdirSync(dirname(file), { recursive: true });
    const holder = new Database(file, { timeout: waitSeconds * 1000 });
    if (succeeds(holder, "PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE")) return new FileLock(holder);
    holder.close();
    return undefined;
  }

  static isHeld(database: string, name: string): boolean {
    const file = lockFile(database, name);
    if (!existsSync(file)) return false;
    const reader = new Database(file, { timeout: 0, readonly: true });
    const isFree = succeeds(reader, "PRAGMA schema_version");
    reader.close();
    return !isFree;
  }

  release(): void {
    this.holder.close();
  }
}

/** Lock files are never deleted, since two processes could then lock two files of one name. */
function lockFile(database: string, name: string): string {
  return join(dirname(database), `.${basename(database)}.locks`, hashBytes(name));
}

function succeeds(connection: Database.Database, statements: string): boolean {
  try {
    connection.exec(statements);
    return true;
  } catch (error) {
    if (error instanceof Database.SqliteError && error.code === "SQLITE_BUSY") return false;
    throw error;
  }
}
