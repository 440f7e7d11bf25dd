import { existsSync } from "node:fs";
import { join } from "node:path";
import { hashBytes } from "@sweeplab/core";
import Database from "better-sqlite3";
import { cannotWrite, codeOf, explainDatabaseError } from "./database-errors.ts";
import { lockFolderOf } from "./file/names.ts";
import { createShared, makeLockFolder, whyReadOnly } from "./file/permissions.ts";

/**
 * An operating-system lock, which ends with its process however that ends. The lease ensures that all who have a
 * database open share these locks. Node has no call for one, so this holds a transaction on an empty SQLite file.
 */
export class FileLock {
  private constructor(private readonly holder: Database.Database) {}

  /** Undefined when someone else still holds it after `waitSeconds`. */
  static acquire(database: string, name: string, waitSeconds: number): FileLock | undefined {
    try {
      makeLockFolder(database);
      return FileLock.acquireFile(lockFile(database, name), waitSeconds);
    } catch (error) {
      const reason = whyReadOnly(database);
      throw reason === undefined ? explainDatabaseError(error, database) : cannotWrite(database, reason);
    }
  }

  static isHeld(database: string, name: string): boolean {
    return FileLock.isFileHeld(lockFile(database, name));
  }

  static acquireFile(file: string, waitSeconds: number): FileLock | undefined {
    createShared(file, "");
    const holder = new Database(file, { timeout: waitSeconds * 1000 });
    try {
      return succeeds(holder, "PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE") ? new FileLock(holder) : undefined;
    } finally {
      if (!holder.inTransaction) holder.close();
    }
  }

  static isFileHeld(file: string): boolean {
    let reader: Database.Database | undefined;
    try {
      reader = existsSync(file) ? new Database(file, { timeout: 0, readonly: true }) : undefined;
      return reader !== undefined && !succeeds(reader, "PRAGMA schema_version");
    } catch (error) {
      if (existsSync(file)) throw error;
      return false;
    } finally {
      reader?.close();
    }
  }

  release(): void {
    this.holder.close();
  }
}

/** Not deleted while the lease lasts, since two processes could then lock two files of one name. */
const lockFile = (database: string, name: string): string => join(lockFolderOf(database), hashBytes(name));

function succeeds(connection: Database.Database, statements: string): boolean {
  try {
    connection.exec(statements);
    return true;
  } catch (error) {
    if (codeOf(error) === "SQLITE_BUSY") return false;
    throw error;
  }
}
