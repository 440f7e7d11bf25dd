// A log is found by its database's name. These checks are for a main file that has, or had, another name:
// one that was moved, copied, hard-linked or mounted by itself (sqlite.org/howtocorrupt.html, 2.5 and 2.6).
import { existsSync, rmSync, statSync } from "node:fs";
import { InputError, ServiceError } from "@sweeplab/core";
import Database from "better-sqlite3";
import { codeOf } from "../database-errors.ts";
import { installLog } from "./copy.ts";
import { holdersOf } from "./holders.ts";
import { readLog } from "./log.ts";
import { matchByStamps } from "./log-check.ts";
import { logIndexOf, logOf } from "./names.ts";
import { notice } from "./notice.ts";
import { readStamp } from "./stamp.ts";

/** A run whose database has just been moved needs a moment to notice and let go. */
const WAIT_MS = 2000;

/** For a main file without a log. Returns whether it was in use when it lost its log, which could not be found. */
export function checkLoneFile(database: string, shown: string): boolean {
  const stamp = readStampAlone(database, shown);
  if (!stamp) return false;
  const isElsewhere = stamp.path !== database;
  // A copy of a closed database is a backup, and has no claim to what the original stored later.
  if (isElsewhere && (stamp.isInUse || !existsSync(stamp.path)) && takeLogFrom(stamp.path, database)) return false;
  if (!stamp.isInUse) return false;
  if (withClient(database, (client) => client.pragma("quick_check(1)", { simple: true })) !== "ok") {
    throw new InputError(
      `${shown} is incomplete: it was parted from its log, ${logOf(stamp.path)}, while being written. ` +
        `Nothing was changed. Put that log beside it as ${logOf(shown)}, or restore a backup`,
    );
  }
  if (isElsewhere && stamp.path !== shown) {
    notice(
      `${shown} was copied or moved from ${stamp.path} before it was closed, and its -wal file was not found. ` +
        "It is sound, but may lack the last results; running the sweep again makes up for them",
    );
  }
  return true;
}

/** Of a file's hard links, only the one that it was last written under may write: each would have a log of its own. */
export function whyLinkCannotWrite(database: string, client: Database.Database): string | undefined {
  if (statSync(database).nlink <= 1) return undefined;
  const path = readStamp(client)?.path;
  if (path === database) return undefined;
  const instead = path === undefined ? "" : `use ${path}, `;
  return `it has another name (a hard link), and writing under two would damage it; ${instead}remove the other name, or make a real copy`;
}

function takeLogFrom(earlierPath: string, database: string): boolean {
  const matches = (path: string): boolean => {
    const log = readLog(path);
    return log !== undefined && matchByStamps(database, log) === true;
  };
  try {
    if (!statSync(logOf(earlierPath)).isFile() || !matches(logOf(earlierPath))) return false;
  } catch {
    // The path may be another user's, or mean nothing on this host.
    return false;
  }
  return installLog(logOf(earlierPath), database, matches);
}

/** Throws if the file is open under another name, which shows as a lock on it with no log index beside it. */
function readStampAlone(database: string, shown: string): ReturnType<typeof readStamp> {
  const isOpenHere = (): boolean => existsSync(logIndexOf(database));
  try {
    return withClient(database, (client) => {
      if (!isOpenHere()) client.pragma("locking_mode = EXCLUSIVE");
      return readStamp(client);
    });
  } catch (error) {
    if (codeOf(error) !== "SQLITE_BUSY") throw error;
    if (isOpenHere()) return withClient(database, readStamp);
  }
  const path = withClient(database, readStamp)?.path;
  // Left there, the index would pass for a sign that the file is open under this name.
  for (const file of [logOf(database), logIndexOf(database)]) rmSync(file, { force: true });
  const [holder] = path === undefined || path === database ? [] : holdersOf(path);
  throw new ServiceError(
    `${shown} is open under another name, by ${holder?.description ?? "another process"}. ` +
      "Using one file under two names would damage it; use that name, or wait until that process has ended",
  );
}

function withClient<T>(database: string, read: (client: Database.Database) => T): T {
  const client = new Database(database, { timeout: WAIT_MS, fileMustExist: true });
  try {
    return read(client);
  } finally {
    client.close();
  }
}
