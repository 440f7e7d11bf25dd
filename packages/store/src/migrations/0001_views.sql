-- Views whose names start with "_" are building blocks, and may change between releases.
-- CROSS JOIN fixes the join order: from the few requests to the many attempts, by index.

CREATE VIEW _revisions AS
SELECT id, sweep, number, objective, direction, timeout, version,
  number = (SELECT max(number) FROM revisions AS later WHERE later.sweep = revisions.sweep) AS latest
FROM revisions;
--> statement-breakpoint

-- Every attempt at a trial that a revision requested. `counts` marks the one that stands for the trial:
-- the latest, unless it timed out under a shorter limit than the revision's.
CREATE VIEW _attempts AS
SELECT
  a.id AS trial, r.sweep, q.stage, c.hash AS configuration, e.name AS solver, c.params, c.budget,
  ri.name AS instance, ri."group", ri.held_out, i.tasks, i.machines, a.seed, a.status, a.stopped, a.value,
  a.makespan, a.mean_completion, a.weighted_completion, a.mean_response, a.imbalance, a.load_ratio,
  a.count_deviation, a.utilisation, a.cost, a.energy, i.lower_bound,
  CASE WHEN a.makespan = i.lower_bound THEN 0.0 ELSE a.makespan / i.lower_bound - 1 END AS gap,
  a.reported AS metrics, a.evaluations, a.iterations, a.seconds, w.name AS worker, a.error,
  r.id AS revision_id, r.number AS revision, r.latest, q.entry, c.id AS configuration_id,
  ri.position, i.id AS instance_id, w.cpu, coalesce(w.version, r.version) AS version, a.finished_at, a.trace,
  a.superseded = 0 AND (a.status <> 'timeout' OR coalesce(r.timeout <= a.time_limit, 0)) AS counts
FROM _revisions AS r
CROSS JOIN requests AS q ON q.revision = r.id
CROSS JOIN revision_entries AS e ON e.revision = r.id AND e.position = q.entry
CROSS JOIN configurations AS c ON c.id = q.configuration
CROSS JOIN revision_instances AS ri ON ri.revision = r.id AND ri.position BETWEEN q.first_instance AND q.last_instance
CROSS JOIN instances AS i ON i.id = ri.instance
CROSS JOIN attempts AS a
  ON a.instance = ri.instance AND a.configuration = q.configuration AND a.seed BETWEEN q.first_seed AND q.last_seed
LEFT JOIN workers AS w ON w.id = a.worker;
--> statement-breakpoint

CREATE VIEW results AS
SELECT
  trial, sweep, stage, configuration, solver, params, budget, instance, "group", held_out, tasks, machines,
  seed, status, stopped, value, makespan, mean_completion, weighted_completion, mean_response, imbalance,
  load_ratio, count_deviation, utilisation, cost, energy, lower_bound, gap, metrics, evaluations, iterations,
  seconds, worker, error
FROM _attempts WHERE latest AND counts;
--> statement-breakpoint

CREATE VIEW history AS
SELECT
  trial, sweep, stage, configuration, solver, params, budget, instance, "group", held_out, tasks, machines,
  seed, status, stopped, value, makespan, mean_completion, weighted_completion, mean_response, imbalance,
  load_ratio, count_deviation, utilisation, cost, energy, lower_bound, gap, metrics, evaluations, iterations,
  seconds, worker, error, revision, version, strftime('%Y-%m-%dT%H:%M:%fZ', finished_at / 1000.0, 'unixepoch') AS finished_at
FROM _attempts;
--> statement-breakpoint

-- Per request, how many of its trials are stored. Both counts read an index and hardly any rows.
CREATE VIEW _tallies AS
SELECT r.id AS revision_id, q.stage, q.entry, q.configuration AS configuration_id,
  q.last_seed - q.first_seed + 1 AS planned,
  (SELECT count(*) FROM attempts AS a
    WHERE a.instance = ri.instance AND a.configuration = q.configuration
      AND a.seed BETWEEN q.first_seed AND q.last_seed AND a.superseded = 0) AS attempted,
  (SELECT count(*) FROM attempts AS a INDEXED BY attempts_unsuccessful
    WHERE a.instance = ri.instance AND a.configuration = q.configuration
      AND a.seed BETWEEN q.first_seed AND q.last_seed AND a.status <> 'ok' AND a.superseded = 0) AS unsuccessful,
  (SELECT count(*) FROM attempts AS a INDEXED BY attempts_unsuccessful
    WHERE a.instance = ri.instance AND a.configuration = q.configuration
      AND a.seed BETWEEN q.first_seed AND q.last_seed AND a.status <> 'ok' AND a.superseded = 0
      AND a.status = 'timeout' AND NOT coalesce(r.timeout <= a.time_limit, 0)) AS outdated
FROM revisions AS r
CROSS JOIN requests AS q ON q.revision = r.id
CROSS JOIN revision_instances AS ri ON ri.revision = r.id AND ri.position BETWEEN q.first_instance AND q.last_instance;
--> statement-breakpoint

CREATE VIEW sweeps AS
SELECT sweep AS name, number AS revision, objective, direction, planned,
  (SELECT coalesce(sum(attempted - outdated), 0) FROM _tallies WHERE revision_id = revisions.id) AS done,
  definition
FROM revisions WHERE id IN (SELECT id FROM _revisions WHERE latest);
--> statement-breakpoint

-- Per revision, stage, entry, configuration and instance. The grouping follows the indexes, so that no
-- trial is sorted; the window joins the requests that a sampling strategy made one by one. It is a window,
-- here and in _ranking, since SQLite passes a filter on the sweep through those, but not through a second GROUP BY.
CREATE VIEW _cells AS
SELECT sweep, latest, revision_id, stage, entry, configuration_id, position,
  trials, trials - succeeded AS failed, succeeded,
  CASE WHEN least = most THEN least ELSE total / succeeded END AS mean_of_ok, least, most
FROM (
  SELECT sweep, latest, revision_id, stage, entry, configuration_id, position,
    request = min(request) OVER cell AS is_first, sum(trials) OVER cell AS trials, sum(succeeded) OVER cell AS succeeded,
    sum(total) OVER cell AS total, min(least) OVER cell AS least, max(most) OVER cell AS most
  FROM (
    SELECT r.sweep, r.latest, r.id AS revision_id, q.stage, q.entry, q.configuration AS configuration_id, ri.position,
      q.rowid AS request, count(*) AS trials, count(a.value) AS succeeded, sum(a.value) AS total,
      min(a.value) AS least, max(a.value) AS most
    FROM _revisions AS r
    CROSS JOIN requests AS q ON q.revision = r.id
    CROSS JOIN revision_instances AS ri ON ri.revision = r.id AND ri.position BETWEEN q.first_instance AND q.last_instance
    CROSS JOIN attempts AS a
      ON a.instance = ri.instance AND a.configuration = q.configuration AND a.seed BETWEEN q.first_seed AND q.last_seed
    WHERE a.superseded = 0 AND (a.status <> 'timeout' OR r.timeout <= a.time_limit)
    GROUP BY r.sweep, r.number, r.id, q.stage, q.entry, q.configuration, q.first_instance, q.first_seed, ri.position
  )
  WINDOW cell AS (PARTITION BY sweep, latest, revision_id, stage, entry, configuration_id, position)
)
WHERE is_first;
--> statement-breakpoint

-- `sd` takes a second pass around the mean, which keeps its digits when values are large and close.
CREATE VIEW summary AS
SELECT x.sweep, x.stage, c.hash AS configuration, e.name AS solver, c.params, c.budget,
  ri.name AS instance, ri."group", ri.held_out, i.tasks, i.machines, i.lower_bound, x.trials, x.failed,
  CASE WHEN x.failed = 0 THEN x.mean_of_ok END AS mean,
  CASE WHEN x.failed = 0 AND x.trials > 1 THEN (
    SELECT sqrt(sum((a.value - x.mean_of_ok) * (a.value - x.mean_of_ok)) / (x.trials - 1))
    FROM requests AS q
    CROSS JOIN attempts AS a ON a.instance = ri.instance AND a.configuration = q.configuration
      AND a.seed BETWEEN q.first_seed AND q.last_seed
    WHERE q.revision = x.revision_id AND q.stage = x.stage AND q.entry = x.entry
      AND q.configuration = x.configuration_id AND x.position BETWEEN q.first_instance AND q.last_instance
  ) END AS sd,
  CASE r.direction WHEN 'maximize' THEN x.most ELSE x.least END AS best,
  CASE r.direction WHEN 'maximize' THEN x.least ELSE x.most END AS worst
FROM _cells AS x
CROSS JOIN revisions AS r ON r.id = x.revision_id
CROSS JOIN revision_entries AS e ON e.revision = x.revision_id AND e.position = x.entry
CROSS JOIN configurations AS c ON c.id = x.configuration_id
CROSS JOIN revision_instances AS ri ON ri.revision = x.revision_id AND ri.position = x.position
CROSS JOIN instances AS i ON i.id = ri.instance
WHERE x.latest;
--> statement-breakpoint

-- Order: most instances solved without a failure, then fewest failures, then score. So failing or
-- skipping a hard instance cannot help. A mean gap that leaves out a failure is not shown.
CREATE VIEW _ranking AS
SELECT sweep, latest, revision_id, stage, entry, configuration_id, configuration, solver, params, budget, by_gap,
  row_number() OVER (
    PARTITION BY sweep, latest, revision_id, stage, budget
    ORDER BY solved DESC, failed, score IS NULL, score, entry, params
  ) AS rank,
  CASE WHEN failed = 0 OR NOT by_gap THEN score END AS score, instances, failed
FROM (
  SELECT sweep, latest, revision_id, stage, entry, configuration_id, configuration, solver, params, budget, by_gap,
    position = min(position) OVER own AS is_first,
    CASE WHEN by_gap THEN avg(gap) OVER own ELSE avg(midrank) OVER own END AS score,
    count(*) OVER own AS instances, count(cost) OVER own AS solved, sum(failed) OVER own AS failed
  FROM (
    SELECT *, (rank() OVER place + count(*) OVER place) / 2.0 AS midrank
    FROM (
      SELECT x.sweep, x.latest, x.revision_id, x.stage, x.entry, x.configuration_id, x.position, x.failed,
        c.hash AS configuration, e.name AS solver, c.params, c.budget,
        r.objective = 'makespan' AND i.lower_bound IS NOT NULL AS by_gap,
        CASE WHEN x.failed > 0 THEN NULL WHEN r.direction = 'maximize' THEN -x.mean_of_ok ELSE x.mean_of_ok END AS cost,
        CASE WHEN x.mean_of_ok = i.lower_bound THEN 0.0 ELSE x.mean_of_ok / i.lower_bound - 1 END AS gap
      FROM _cells AS x
      CROSS JOIN revisions AS r ON r.id = x.revision_id
      CROSS JOIN revision_entries AS e ON e.revision = x.revision_id AND e.position = x.entry
      CROSS JOIN configurations AS c ON c.id = x.configuration_id
      CROSS JOIN revision_instances AS ri ON ri.revision = x.revision_id AND ri.position = x.position
      CROSS JOIN instances AS i ON i.id = ri.instance
    )
    WINDOW place AS (PARTITION BY sweep, latest, revision_id, stage, budget, position ORDER BY cost IS NULL, cost)
  )
  WINDOW own AS (PARTITION BY sweep, latest, revision_id, stage, entry, configuration_id)
)
WHERE is_first;
--> statement-breakpoint

CREATE VIEW ranking AS
SELECT sweep, stage, rank, configuration, solver, params, budget, score, instances, failed
FROM _ranking WHERE latest;
