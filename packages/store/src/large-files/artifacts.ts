// The rows that say which artifacts there are, and which revisions hold on to them.

import type { AttemptFile } from "@sweeplab/core";
import { and, eq, gt, inArray, max, sql } from "drizzle-orm";
import type { TrialResult } from "../result-reader.ts";
import type { Revision } from "../revisions.ts";
import { attempts, soughtFiles } from "../schema/index.ts";
import { sqlList } from "../sql-list.ts";
import type { Store } from "../store.ts";
import { filesOfAttempt } from "./attempt-files.ts";
import { fileFolderOf } from "./file-folder.ts";

/** A successful trial, with what is kept of it. */
export interface TrialFiles {
  trial: number;
  instance: string;
  instanceId: number;
  seed: number;
  value: number;
  files: AttemptFile[];
  sought: (typeof soughtFiles.$inferSelect)[];
}

/** One configuration's successful trials in both stages, best first. */
export function trialFilesOf(store: Store, revision: Revision, entry: number, configuration: number): TrialFiles[] {
  const trials = store.db.all<Omit<TrialFiles, "files" | "sought">>(sql`
    SELECT DISTINCT trial, instance, instance_id AS instanceId, seed, value FROM _attempts
    WHERE revision_id = ${revision.id} AND entry = ${entry} AND configuration_id = ${configuration}
      AND counts AND status = 'ok'
    ORDER BY instance_position, value ${sql.raw(revision.direction === "maximize" ? "DESC" : "ASC")}, seed`);
  return trials.map((one) => ({
    ...one,
    files: filesOfAttempt(store, one.trial, "artifact"),
    sought: store.db.select().from(soughtFiles).where(eq(soughtFiles.attempt, one.trial)).all(),
  }));
}

/**
 * Makes `held` the configurations whose artifacts the revision holds. The sweep lets go of `passed`, whose artifacts are
 * deleted unless another sweep holds them. What an earlier revision holds and this one has not ranked stays.
 */
export function holdArtifacts(store: Store, revision: Revision, held: number[], passed: number[]): void {
  const { db } = store;
  const hashes = store.write(() => {
    db.run(sql`DELETE FROM kept_configurations
      WHERE revision IN (SELECT id FROM revisions WHERE sweep = ${revision.sweepId}) AND configuration IN ${sqlList(passed)}`);
    db.run(sql`INSERT OR IGNORE INTO kept_configurations SELECT ${revision.id}, value FROM ${sqlList(held)}`);
    return deleteUnheldArtifacts(store, passed);
  });
  fileFolderOf(store).collect(hashes);
}

/** Deletes the rows of those `configurations` that no revision holds, and gives the hashes to collect. Call it in a write. */
export function deleteUnheldArtifacts({ db }: Store, configurations: number[]): string[] {
  const unheld = sql`(SELECT s.attempt FROM sought_files AS s CROSS JOIN attempts AS a ON a.id = s.attempt
    WHERE a.configuration IN ${sqlList(configurations)}
      AND a.configuration NOT IN (SELECT configuration FROM kept_configurations))`;
  const rows = db.all<{ hash: string }>(
    sql`DELETE FROM attempt_files WHERE attempt IN ${unheld} AND kind = 'artifact' RETURNING hash`,
  );
  db.run(sql`DELETE FROM sought_files WHERE attempt IN ${unheld}`);
  return rows.map(({ hash }) => hash);
}

/** Forgets that these trials' files were looked for, so that they are collected when the trials run again. */
export function forgetSought(store: Store, trials: number[]): void {
  store.write(() =>
    store.db
      .delete(soughtFiles)
      .where(inArray(soughtFiles.attempt, sqlList(trials)))
      .run(),
  );
}

/** Follows the trials whose files arrive, as `ResultReader` follows those whose results do. */
export class SoughtFileReader {
  constructor(private readonly store: Store) {}

  get newest(): number {
    return (
      this.store.db
        .select({ id: max(soughtFiles.id) })
        .from(soughtFiles)
        .get()?.id ?? 0
    );
  }

  follow(cursor: number, visit: (result: TrialResult) => void): number {
    const { id: attempt, instance, configuration, seed, status, value, seconds } = attempts;
    const rows = this.store.db
      .select({ id: soughtFiles.id, result: { attempt, instance, configuration, seed, status, value, seconds } })
      .from(soughtFiles)
      .innerJoin(attempts, and(eq(attempt, soughtFiles.attempt), gt(soughtFiles.id, cursor)))
      .orderBy(soughtFiles.id)
      .all();
    for (const { result } of rows) visit(result);
    return rows.at(-1)?.id ?? cursor;
  }
}
