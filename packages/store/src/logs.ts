// Stored logs. Most are a line or two, for which a file each would cost many times what the trial did.
// Workers send the large ones as files, compressed in the same way.

import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { InputError, type Log } from "@sweeplab/core";
import { eq } from "drizzle-orm";
import { filesFolderOf } from "./file/names.ts";
import { HotStatement } from "./hot-statement.ts";
import { filesOfAttempt } from "./large-files/attempt-files.ts";
import { fileFolderOf } from "./large-files/file-folder.ts";
import { placeholders } from "./placeholders.ts";
import { attemptLogs } from "./schema/index.ts";
import type { Store } from "./store.ts";

/** Starting gzip takes longer than storing this much. */
const MAX_PLAIN_BYTES = 1000;

/** The first byte of gzip's format (RFC 1952), with which no JSON starts. */
const GZIP_MARK = 0x1f;

export class LogWriter {
  private readonly insert;

  constructor(store: Store) {
    this.insert = new HotStatement(store, store.db.insert(attemptLogs).values(placeholders(["attempt", "content"])));
  }

  /** Call inside a write. */
  add(attempt: number | bigint, log: Log): void {
    const json = Buffer.from(JSON.stringify(log));
    const content = json.length > MAX_PLAIN_BYTES ? gzipSync(json) : json;
    this.insert.run({ attempt, content });
  }
}

/** Undefined for an attempt that printed nothing. */
export function storedLogOf(store: Store, attempt: number): Log | undefined {
  const row = store.db.select().from(attemptLogs).where(eq(attemptLogs.attempt, attempt)).get();
  const content = row?.content ?? fileOf(store, attempt);
  return content && (JSON.parse((content[0] === GZIP_MARK ? gunzipSync(content) : content).toString()) as Log);
}

function fileOf(store: Store, attempt: number): Buffer | undefined {
  const [file] = filesOfAttempt(store, attempt, "log");
  if (!file) return undefined;
  const path = fileFolderOf(store).find(file.hash);
  if (path !== undefined) return readFileSync(path);
  throw new InputError(
    `the log of trial ${attempt} is not in ${filesFolderOf(store.path)}; copy that folder along with the database`,
  );
}
