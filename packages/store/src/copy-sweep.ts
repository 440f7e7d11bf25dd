import { BLOB_HASH } from "./blobs.ts";
import { ATTEMPT_TABLES, REVISION_TABLES } from "./owned-tables.ts";
import { sourceHashesIn } from "./sources.ts";
import { Store } from "./store.ts";

/**
 * Writes a new database at `path` that holds one sweep, up to the given revision, and nothing else.
 * `withheld` are the hashes of solver files to leave out. Copy the large files afterwards, with `FileFolder.fillFrom`.
 */
export function copySweep(
  store: Store,
  sweep: string,
  lastRevision: number,
  path: string,
  withheld: string[] = [],
  { hasLogs = true } = {},
): void {
  const copy = Store.open(path, { create: true });
  const keep = (table: string, condition: string): void => {
    const statement = `INSERT INTO main.${table} SELECT * FROM source.${table} WHERE ${condition}`;
    copy.client.prepare(statement).run({ sweep, lastRevision, withheld: JSON.stringify(withheld) });
  };
  const ofRevisions = "revision IN (SELECT id FROM main.revisions)";
  try {
    copy.client.prepare("ATTACH ? AS source").run(store.client.name);
    // A deferred transaction, so that the source is only read and a sweep that is running there carries on.
    copy.read(() => {
      copy.client.exec("UPDATE main.identity SET fingerprint = (SELECT fingerprint FROM source.identity)");
      keep("sweep_names", "name = :sweep");
      keep("revisions", "sweep IN (SELECT id FROM main.sweep_names) AND number <= :lastRevision");
      // Rows come after those that they refer to. Otherwise SQLite would search for the rows that refer to each.
      const ofInstances = `id IN (SELECT instance FROM source.revision_instances WHERE ${ofRevisions})`;
      keep(
        "blobs",
        `${BLOB_HASH} IN (SELECT hash FROM source.instances WHERE ${ofInstances}
          UNION SELECT value FROM (
            SELECT value FROM source.revision_entries, json_each(solver, '$.code.blobs') WHERE ${ofRevisions}
            UNION ${sourceHashesIn("source.revision_sources", ofRevisions)})
          WHERE value NOT IN (SELECT value FROM json_each(:withheld)))`,
      );
      keep("instances", ofInstances);
      keep("configurations", `id IN (SELECT configuration FROM source.requests WHERE ${ofRevisions})`);
      for (const table of REVISION_TABLES) keep(table, ofRevisions);
      keep("attempts", "id IN (SELECT trial FROM source._attempts WHERE sweep = :sweep AND revision <= :lastRevision)");
      // Logs are never written, rather than deleted, which would leave their text in the file's free pages.
      const withoutLogs: Record<string, string> = hasLogs ? {} : { attempt_logs: "0", attempt_files: "kind <> 'log'" };
      for (const table of ATTEMPT_TABLES)
        keep(table, `attempt IN (SELECT id FROM main.attempts) AND ${withoutLogs[table] ?? 1}`);
      keep("workers", "id IN (SELECT worker FROM main.attempts)");
      // Ids of another sweep's runs would be given out again here, and pass for this database's own.
      copy.client.exec("UPDATE main.attempts SET run = 0 WHERE run NOT IN (SELECT id FROM main.runs)");
      // Likewise, attempts that are added here must come after the revisions began.
      copy.client.exec(
        `UPDATE main.revisions SET began_after = min(began_after, newest), closed_after = min(closed_after, newest)
        FROM (SELECT coalesce(max(id), 0) AS newest FROM main.attempts)`,
      );
    });
  } finally {
    copy.close();
  }
}
