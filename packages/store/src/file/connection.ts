import type Database from "better-sqlite3";

/** An open database file, as `Store` uses it. */
export interface Connection {
  readonly client: Database.Database;
  /** A second connection, which cannot write. */
  readonly reader: Database.Database;
  /** One immediate transaction. `work` must be synchronous. */
  write<T>(work: () => T): T;
  close(): void;
}

/** The database can be read, but not written. The message says why, and what to do. */
export class NotWritable extends Error {}

const open = new Set<Connection>();

/** So that process.exit leaves no lease or copy behind. Returns a function that is true the first time only. */
export function closeAtExit(connection: Connection): () => boolean {
  if (open.size === 0) process.on("exit", closeAll);
  open.add(connection);
  return () => {
    const wasOpen = open.delete(connection);
    if (open.size === 0) process.off("exit", closeAll);
    return wasOpen;
  };
}

function closeAll(): void {
  for (const connection of open) connection.close();
}

/** better-sqlite3 refuses while rows are half read, as at an exit. The connection then ends with the process. */
export function closeClient(client: Database.Database | undefined): void {
  try {
    client?.close();
  } catch {}
}
