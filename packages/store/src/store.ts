import { existsSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError } from "@sweeplab/core";
import Database from "better-sqlite3";
import { type BetterSQLite3Database, drizzle } from "drizzle-orm/better-sqlite3";
import { explainDatabaseError } from "./database-errors.ts";
import { refuseNetworkFileSystem } from "./file-system.ts";
import { FileLock } from "./lock.ts";
import { APPLICATION_ID, FORMAT, migrate } from "./migrate.ts";
import { identity } from "./schema.ts";
import { checkSqliteBuild } from "./sqlite-build.ts";

export interface OpenOptions {
  /** Whether a missing file is made, or is an error. */
  create?: boolean;
  /** How long to wait for another program's write before giving up. */
  busySeconds?: number;
}

/** An open sweeplab database. The functions of this package take one. */
export class Store {
  readonly db: BetterSQLite3Database;

  private constructor(
    /** Absolute, with links resolved, so that every process finds the same locks. */
    readonly path: string,
    readonly client: Database.Database,
  ) {
    this.db = drizzle(client);
  }

  /** Opens `path`, migrating it if it is older. A file that is not ours, or is newer, is left untouched. */
  static open(path: string, { create = false, busySeconds = 10 }: OpenOptions = {}): Store {
    checkSqliteBuild();
    const folder = dirname(resolve(path));
    if (!existsSync(folder)) throw new InputError(`cannot open ${path}: the folder ${folder} does not exist`);
    if (!create && !existsSync(path)) {
      throw new InputError(`there is no database at ${path}; run a sweep first, or name another with --db`);
    }
    refuseNetworkFileSystem(existsSync(path) ? path : folder, path);
    let client: Database.Database | undefined;
    try {
      client = new Database(resolve(path), { timeout: busySeconds * 1000 });
      const store = new Store(realpathSync(path), client);
      store.prepare(path, create);
      return store;
    } catch (error) {
      client?.close();
      throw explainDatabaseError(error, path);
    }
  }

  private prepare(path: string, create: boolean): void {
    const [owner, format, schemaChanges] = this.db.transaction(() =>
      ["application_id", "user_version", "schema_version"].map((name) => this.pragma(name)),
    );
    const isBlank = owner === 0 && format === 0 && schemaChanges === 0;
    if (owner !== APPLICATION_ID && !(isBlank && create)) {
      throw new InputError(`${path} is not a sweeplab database, and was left as it is; name another file with --db`);
    }
    if (Number(format) > FORMAT) {
      throw new InputError(
        `${path} was written by a newer sweeplab (format ${format}; this release reads up to ${FORMAT}); upgrade sweeplab`,
      );
    }
    // With FULL, a commit that has returned survives power loss. fullfsync extends that to macOS.
    this.client.exec("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON");
    if (format !== FORMAT) this.migrate();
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

  private pragma(statement: string): unknown {
    return this.client.pragma(statement, { simple: true });
  }

  get identity(): { id: string; fingerprint: string } {
    return this.db.select().from(identity).get()!;
  }

  /** One transaction, on disk when it returns. `work` must be synchronous. */
  write<T>(work: () => T): T {
    try {
      return this.db.transaction(work, { behavior: "immediate" });
    } catch (error) {
      throw explainDatabaseError(error, this.path);
    }
  }

  /** Like `write`, but reaches the disk only with the next one: for what a rerun would work out again. */
  writeLazily<T>(work: () => T): T {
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
    this.client.close();
  }
}
