/** Each is given the name of the newest sweep, as an SQL string. */
export const SAMPLE_QUERIES: Record<string, (sweep: string) => string> = {
  "The ten best configurations": (sweep) => `SELECT rank, solver, params, score, instances, failed
FROM ranking
WHERE sweep = ${sweep} AND stage = 'search'
ORDER BY rank LIMIT 10`,

  "Gap by solver and problem size": (sweep) => `SELECT tasks, solver, avg(gap) AS gap, count(*) AS trials
FROM results
WHERE sweep = ${sweep} AND stage = 'search'
GROUP BY tasks, solver ORDER BY tasks, gap`,

  "The effect of each parameter": (sweep) => `SELECT solver, p.key AS parameter, p.value AS setting, avg(mean) AS mean
FROM summary, json_each(params) AS p
WHERE sweep = ${sweep} AND stage = 'search'
GROUP BY 1, 2, 3`,

  "The best trial on each instance": (sweep) => `SELECT instance, value, trial, solver, params FROM (
  SELECT results.*, min(iif(direction = 'maximize', -value, value))
  FROM results JOIN sweeps ON name = sweep
  WHERE sweep = ${sweep} AND status = 'ok'
  GROUP BY instance
)`,

  "Failures by error": () => `SELECT sweep, solver, error, count(*) AS trials
FROM results
WHERE status IN ('failed', 'timeout')
GROUP BY 1, 2, 3 ORDER BY trials DESC`,

  "Solver time by worker": () => `SELECT worker, count(*) AS trials, sum(seconds) AS seconds
FROM results
GROUP BY worker ORDER BY seconds DESC`,
};

export const sqlString = (text: string): string => `'${text.replaceAll("'", "''")}'`;
