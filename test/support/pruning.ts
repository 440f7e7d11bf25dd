import Database from "better-sqlite3";

/**
 * Marks a finished search's trials as a strategy would that keeps the best third at each of `rungs`. It stands in for
 * one, so that a test knows which trials were pruned and what they would have reached.
 */
export function pruneAt(db: string, rungs: number[]): void {
  const client = new Database(db);
  const cut = client.prepare(`
    UPDATE requests SET cut_attempt = worse.attempt, cut_step = :step, cut_seconds = worse.seconds
    FROM (
      SELECT s.attempt, s.seconds, q.rowid AS request, ntile(3) OVER (ORDER BY iif(r.direction = 'maximize', -s.value, s.value)) AS third
      FROM requests AS q JOIN revisions AS r ON r.id = q.revision
      JOIN attempts AS a ON a.configuration = q.configuration AND a.seed = q.first_seed
      JOIN attempt_steps AS s ON s.attempt = a.id AND s.step = :step
      WHERE q.stage = 'search' AND q.cut_attempt IS NULL
    ) AS worse
    WHERE requests.rowid = worse.request AND worse.third > 1
      AND configuration NOT IN (SELECT configuration FROM requests WHERE stage = 'confirm')`);
  for (const step of rungs) cut.run({ step });
  client.exec("UPDATE runs SET counted_through = NULL, state = 'paused'");
  client.close();
}
