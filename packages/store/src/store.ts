import { InputError } from "@sweeplab/core";
import type Database from "better-sqlite3";
import { type BetterSQLite3Database, drizzle } from "drizzle-orm/better-sqlite3";
import { cannotWrite, explainDatabaseError } from "./database-errors.ts";
import { type Connection, NotWritable } from "./file/connection.ts";
import { LeasedConnection } from "./file/leased-connection.ts";
import { locate } from "./file/locate.ts";
import { ReadOnlyConnection } from "./file/read-only-connection.ts";
import { FileLock } from "./lock.ts";
import { FORMAT, migrate } from "./migrate.ts";
import { identity } from "./schema/index.ts";
import { checkSqliteBuild } from "./sqlite-build.ts";

export interface OpenOptions {
  /** Whether a missing file is made, or is an error. */
  create?: boolean;
  /** How long to wait for another program's write before giving up. */
  busySeconds?: number;
}

/** An open sweeplab database. The functions of this package take one. */
export class Store {
  readonly client: Database.Database;
  readonly db: BetterSQLite3Database;

  private constructor(
    /** Absolute, with links resolved, so that every process finds the same locks. */
    readonly path: string,
    private readonly connection: Connection,
  ) {
    this.client = connection.client;
    this.db = drizzle(this.client);
  }

  /**
   * Opens `path`, migrating it if it is older. A file that is not ours, or is newer, is left untouched.
   * One that cannot be written to is opened for reading, unless `create` says that writing is meant.
   */
  static open(path: string, { create = false, busySeconds = 10 }: OpenOptions = {}): Store {
    checkSqliteBuild();
    try {
      const real = locate(path, create);
      try {
        return Store.openToWrite(real, real, busySeconds);
      } catch (error) {
        if (!(error instanceof NotWritable)) throw error;
        const refusal = cannotWrite(path, error.message);
        if (create) throw refusal;
        const prepare = (copy: string): void => Store.openToWrite(copy, real, busySeconds).close();
        return new Store(real, ReadOnlyConnection.open(real, refusal, FORMAT, prepare));
      }
    } catch (error) {
      throw explainDatabaseError(error, path);
    }
  }

  /** Reads `path` through a private copy in the current format, and leaves the file and its log exactly as they are. */
  static openCopy(path: string): Store {
    checkSqliteBuild();
    try {
      const real = locate(path, false);
      const prepare = (copy: string): void => Store.openToWrite(copy, path, 0).close();
      return new Store(real, ReadOnlyConnection.openCopy(real, cannotWrite(path, "it is only being read"), prepare));
    } catch (error) {
      throw explainDatabaseError(error, path);
    }
  }

  private static openToWrite(path: string, shown: string, busySeconds: number): Store {
    const store = new Store(path, LeasedConnection.open(path, shown, busySeconds));
    try {
      const format = Number(store.client.pragma("user_version", { simple: true }));
      if (format > FORMAT) {
        throw new InputError(
          `${shown} was written by a newer sweeplab (format ${format}; this release reads up to ${FORMAT}); upgrade sweeplab`,
        );
      }
      if (format !== FORMAT) store.migrate();
      return store;
    } catch (error) {
      store.close();
      throw error;
    }
  }

  /** A connection that cannot write, for users' own statements. */
  get reader(): Database.Database {
    return this.connection.reader;
  }

  private migrate(): void {
    const lock = FileLock.acquire(this.path, "migration", 60);
    if (!lock) throw new InputError(`another sweeplab is still upgrading ${this.path}; try again when it has finished`);
    try {
      migrate(this);
    } finally {
      lock.release();
    }
  }

  get identity(): { id: string; fingerprint: string } {
    return this.db.select().from(identity).get()!;
  }

  /** One transaction, on disk when it returns. `work` must be synchronous. */
  write<T>(work: () => T): T {
    try {
      return this.connection.write(work);
    } catch (error) {
      throw explainDatabaseError(error, this.path);
    }
  }

  /** Like `write`, but does not wait for the disk, so a power cut can undo it. For what a rerun would work out again. */
  writeLazily<T>(work: () => T): T {
    if (this.client.inTransaction) return work();
    this.client.exec("PRAGMA synchronous = NORMAL");
    try {
      return this.write(work);
    } finally {
      this.client.exec("PRAGMA synchronous = FULL");
    }
  }

  /** Several reads that see one moment of the database. */
  read<T>(work: () => T): T {
    return this.db.transaction(work);
  }

  close(): void {
    this.connection.close();
  }
}
