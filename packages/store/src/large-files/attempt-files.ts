import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import type { Attempt, AttemptFile } from "@sweeplab/core";
import { and, eq } from "drizzle-orm";
import { attemptFiles, soughtFiles } from "../schema/index.ts";
import type { Store } from "../store.ts";
import type { Arrivals } from "./arrivals.ts";
import { fileFolderOf } from "./file-folder.ts";

/** Gives the stored attempt `id` the files that came with `made`, which is that attempt or a rerun. Call it in a write. */
export function attachFiles(store: Store, arrivals: Arrivals, id: number, made: Attempt, isRerun = false): void {
  const { db } = store;
  if (isRerun && made.sought?.every(({ pattern }) => wasSought(store, id, pattern))) return;
  const sent = (made.files ?? []).filter(({ kind }) => !isRerun || kind === "artifact");
  const files = arrivals.admit(sent);
  for (const { kind, path, hash, bytes } of files) {
    const target = [attemptFiles.attempt, attemptFiles.kind, attemptFiles.path];
    const row = { attempt: id, kind, path, hash, bytes };
    db.insert(attemptFiles).values(row).onConflictDoUpdate({ target, set: row }).run();
  }
  const isWhole = sent.every((file) => file.kind !== "artifact" || files.includes(file));
  const loss = isWhole ? {} : { problem: "it was lost on its way to the database", mayPass: true };
  for (const sought of made.sought ?? []) {
    const row = { ...sought, ...loss, attempt: id, rerunValue: isRerun ? made.value : null };
    db.insert(soughtFiles).values(row).onConflictDoNothing().run();
  }
}

function wasSought({ db }: Store, attempt: number, pattern: string): boolean {
  const isSame = and(eq(soughtFiles.attempt, attempt), eq(soughtFiles.pattern, pattern));
  return db.select().from(soughtFiles).where(isSame).get() !== undefined;
}

/** By path. */
export function filesOfAttempt({ db }: Store, attempt: number, kind: AttemptFile["kind"]): AttemptFile[] {
  const { path, hash, bytes } = attemptFiles;
  return db
    .select({ kind: attemptFiles.kind, path, hash, bytes })
    .from(attemptFiles)
    .where(and(eq(attemptFiles.attempt, attempt), eq(attemptFiles.kind, kind)))
    .orderBy(path)
    .all();
}

/** Undefined if the file is lost, as when the database was copied to another host without its folder. */
export function openStoredFile(store: Store, hash: string): Readable | undefined {
  const path = fileFolderOf(store).find(hash);
  return path === undefined ? undefined : createReadStream(path);
}
