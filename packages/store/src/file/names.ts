import { basename, dirname, join } from "node:path";

/** SQLite's write-ahead log, which holds commits until a checkpoint copies them into the main file. */
export const logOf = (database: string): string => `${database}-wal`;

/** The log's index, which connections share as memory. SQLite rebuilds it from the log. */
export const logIndexOf = (database: string): string => `${database}-shm`;

/** Holds the locks and leases. */
export const lockFolderOf = (database: string): string => join(dirname(database), `.${basename(database)}.locks`);

/** Holds logs, artifacts and checkpoints. */
export const filesFolderOf = (database: string): string => `${database}-files`;

/** The rollback journal, which only a database that another program took out of WAL mode can have. */
export const journalOf = (database: string): string => `${database}-journal`;
