/** A row that is not updated for this long has expired. Workers update each twice a second. */
const SILENCE_MS = 5000;

/** The Julian day on which 1970 began. `unixepoch` has no fractions before SQLite 3.42. */
const NOW_MS = "(julianday('now') - 2440587.5) * 86400000";

/** Whether the row `l` of `live_trials` is running. A row can be left by a killed process, and stays briefly after its trial has ended. */
export const IS_LIVE = `l.seen_at > ${NOW_MS} - ${SILENCE_MS} AND NOT EXISTS (
    SELECT 1 FROM attempts AS later WHERE later.instance = l.instance AND later.configuration = l.configuration
      AND later.seed = l.seed AND later.id > l.began_after)`;
