// CROSS JOIN fixes the join order: from the few requests to the many attempts, by index.

/** Each request `q` of the revision `r`, with each instance `ri` that it covers. */
export const REQUESTED_CELLS = `
  CROSS JOIN requests AS q ON q.revision = r.id
  CROSS JOIN revision_instances AS ri
    ON ri.revision = r.id AND ri.position BETWEEN q.first_instance AND q.last_instance`;

/** Whether the attempt `a` is at a trial that `q` asks for on `ri`. */
export const IS_IN_REQUEST = `
  a.instance = ri.instance AND a.configuration = q.configuration AND a.seed BETWEEN q.first_seed AND q.last_seed`;

/** The same, and it was stored before `r` was closed. */
export const IS_REQUESTED = `${IS_IN_REQUEST} AND (r.closed_after IS NULL OR a.id <= r.closed_after)`;

/** How many trials a row of `requests` asks for. */
export const TRIALS_IN_REQUEST = "(last_instance - first_instance + 1) * (last_seed - first_seed + 1)";
