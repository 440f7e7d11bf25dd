/** Workers tell of each running trial twice a second. */
const SILENCE_MS = 5000;

/** The Julian day on which 1970 began. `unixepoch` has no fractions before SQLite 3.42. */
const NOW_MS = "(julianday('now') - 2440587.5) * 86400000";

/** Whether the row `l` of `live_trials` is running. A row outlasts a killed process, and for a moment its trial. */
export const IS_LIVE = `l.seen_at > ${NOW_MS} - ${SILENCE_MS} AND NOT EXISTS (
    SELECT 1 FROM attempts AS later WHERE later.instance = l.instance AND later.configuration = l.configuration
      AND later.seed = l.seed AND later.id > l.began_after)`;
