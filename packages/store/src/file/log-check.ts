// SQLite applies any log that lies beside a file, and deletes one beside an empty file
// (sqlite.org/howtocorrupt.html, 1.3 and 1.4). These checks come first.
import { existsSync, renameSync, statSync } from "node:fs";
import { InputError } from "@sweeplab/core";
import Database from "better-sqlite3";
import { codeOf } from "../database-errors.ts";
import { copyDatabase, withSpareName } from "./copy.ts";
import { readHeader } from "./header.ts";
import { type Log, readLog } from "./log.ts";
import { logOf } from "./names.ts";
import { RawFile } from "./raw-file.ts";
import { stampOnPage } from "./stamp.ts";

/** Throws if there are commits in the log but no main file. `shown` is the path that the user knows. */
export function refuseOrphanedLog(database: string, shown: string): void {
  const hasContent = (): boolean => (statSync(database, { throwIfNoEntry: false })?.size ?? 0) > 0;
  // Asked again, since another process may be making both just now.
  if (hasContent() || !readLog(logOf(database)) || hasContent()) return;
  throw new InputError(
    `${shown} is missing or empty, but ${logOf(shown)} holds its latest results. Nothing was changed. ` +
      `If you moved the database, move it back, or move that log beside it as NEW-NAME-wal. ` +
      `To start afresh, delete ${logOf(shown)}`,
  );
}

/** Throws if the log was written for another main file. Returns whether it holds any commit. */
export function checkLog(database: string, shown: string): boolean {
  refuseOrphanedLog(database, shown);
  const log = readLog(logOf(database));
  if (!log) return false;
  if (matchByStamps(database, log) ?? matchesByContent(database)) return true;
  // A program that takes no lease may have been writing while the two were read.
  if (JSON.stringify(readLog(logOf(database))) !== JSON.stringify(log)) return checkLog(database, shown);
  throw new InputError(
    `${logOf(shown)} does not belong to ${shown}, as when a backup is copied over a database that was not closed. ` +
      `Together they would be damaged, so nothing was changed. To use ${shown} as it is, move ${logOf(shown)} ` +
      "elsewhere. To keep the results in that log, put back the file that it was written for",
  );
}

/** Whether the main file is as of one of the log's commits, or of the one before them. Undefined if stamps cannot say. */
export function matchByStamps(database: string, { pageBytes, stamps }: Log): boolean | undefined {
  return RawFile.with(database, (file) => {
    const header = readHeader(file);
    if (!header?.usesLog || header.pageBytes !== pageBytes) return false;
    // The table moves to another page when the file is vacuumed.
    const pages = new Set(stamps.map(({ page }) => page));
    const own = [...pages].flatMap((page) => stampOnPage(file, page, pageBytes) ?? []);
    if (own.length === 0) return undefined;
    return own.some(({ count, writer }) =>
      stamps.some(
        ({ stamp }) =>
          (stamp.count === count && stamp.writer === writer) ||
          (stamp.count === count + 1 && stamp.previousWriter === writer),
      ),
    );
  });
}

/** For a log of an earlier release or another program: tries it on a copy, which must end up sound and lose nothing. */
function matchesByContent(database: string): boolean {
  return withSpareName(database, (copy) =>
    withSpareName(database, (log) => {
      copyDatabase(database, copy);
      if (!existsSync(logOf(copy))) return true;
      renameSync(logOf(copy), log);
      // Alone, the main file may lack tables, or be half-way through a checkpoint.
      const before = unlessDamaged(copy, identityOf);
      renameSync(log, logOf(copy));
      const matches = unlessDamaged(copy, (client) => {
        // With a view in the schema, SQLite's check can skip its search for pages that nothing refers to.
        const views = client.prepare<[], string>("SELECT name FROM sqlite_schema WHERE type = 'view'").pluck().all();
        for (const view of views) client.exec(`DROP VIEW "${view.replaceAll('"', '""')}"`);
        if (client.pragma("integrity_check(1)", { simple: true }) !== "ok") return false;
        const after = before && identityOf(client);
        return !after || (after.id === before.id && after.newestAttempt >= before.newestAttempt);
      });
      return matches ?? false;
    }),
  );
}

function identityOf(client: Database.Database): { id: string; newestAttempt: number } | undefined {
  const query = "SELECT id, (SELECT coalesce(max(id), 0) FROM attempts) AS newestAttempt FROM identity";
  return client.prepare<[], { id: string; newestAttempt: number }>(query).get();
}

function unlessDamaged<T>(path: string, read: (client: Database.Database) => T): T | undefined {
  const client = new Database(path);
  try {
    return read(client);
  } catch (error) {
    if (/^SQLITE_(CORRUPT|NOTADB|ERROR)/.test(codeOf(error))) return undefined;
    throw error;
  } finally {
    client.close();
  }
}
