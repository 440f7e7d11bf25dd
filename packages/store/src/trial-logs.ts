// One trial's output and steps, whether it is running or stored.

import { DIVERGED, InputError, quote, type Step, type TrialLog } from "@sweeplab/core";
import { eq, sql } from "drizzle-orm";
import { liveOutputOf, liveStepsOf } from "./live.ts";
import { storedLogOf } from "./logs.ts";
import { findRevision } from "./revisions.ts";
import { isRunning } from "./runs.ts";
import { liveTrials } from "./schema/index.ts";
import type { Store } from "./store.ts";
import { parseRunningName, type TrialIds } from "./trial-ids.ts";
import { findPlacedTrial, placesOf, type TrialPlace } from "./trial-places.ts";
import { findTrial } from "./trials.ts";
import { IS_LIVE } from "./views/live.ts";

const NOTHING = { execution: null, stdout: [], stderr: [], unfinished: { stdout: "", stderr: "" }, steps: [] };

/**
 * `trial` is a stored trial's number, or the name that `status` gives a running one. With a sweep in `place`, the status
 * and steps are as that sweep counts them.
 */
export function trialLogOf(store: Store, trial: string, place: TrialPlace = {}): TrialLog {
  if (/^\d+$/.test(trial))
    return store.read(() => ({ ...storedPart(store, Number(trial), place), state: "finished", isWanted: false }));
  const key = parseRunningName(trial);
  if (!key) {
    throw new InputError(
      `${quote(trial)} is no trial; give a number from the trial column of the results, or a name such as 12.1.1 that status shows for a running trial`,
    );
  }
  const own = place.sweep === undefined ? undefined : findRevision(store, place.sweep);
  const sweeps = sweepsWanting(store, key).filter(
    ({ name, revision }) => !own || name === place.sweep || revision === own.id,
  );
  if (sweeps.length === 0 && own)
    throw new InputError(`${quote(place.sweep)} has no trial ${trial}; status lists those that are running`);
  // Locks are checked before results are read, since a run stores its last results before it releases its lock.
  const running = sweeps
    .filter(({ name, isLatest }) => isLatest && isRunning(store, name))
    .map(({ revision }) => revision);
  const isWanted = running.length > 0;
  return store.read(() => {
    const latest = latestAttempt(
      store,
      key,
      sweeps.map(({ revision }) => revision),
      own?.id,
    );
    const live = livePart(store, key, running);
    if (live) return { ...live, state: "running", trial: latest ?? null, status: null, isWanted };
    if (latest !== undefined) return { ...storedPart(store, latest, place), state: "finished", isWanted };
    if (sweeps.length > 0) return { ...NOTHING, state: "missing", trial: null, status: null, worker: null, isWanted };
    throw new InputError(`${store.path} has no trial ${trial}; status lists those that are running`);
  });
}

function sweepsWanting(store: Store, { configuration, instance, seed }: TrialIds) {
  return store.db.all<{ name: string; revision: number; isLatest: number }>(sql`
    SELECT r.sweep AS name, r.id AS revision, r.latest AS isLatest FROM _revisions AS r WHERE EXISTS (
      SELECT 1 FROM revision_entries AS e
      CROSS JOIN requests AS q ON q.revision = e.revision AND q.stage IN ('search', 'confirm') AND q.entry = e.position
        AND q.configuration = ${configuration} AND ${seed} BETWEEN q.first_seed AND q.last_seed
      CROSS JOIN revision_instances AS ri ON ri.revision = e.revision AND ri.instance = ${instance}
        AND ri.position BETWEEN q.first_instance AND q.last_instance
      WHERE e.revision = r.id)`);
}

/** The attempt that is the result of the revision `own`, or else the latest that one of `revisions` knows of. */
function latestAttempt(store: Store, key: TrialIds, revisions: number[], own: number | undefined): number | undefined {
  const { configuration, instance, seed } = key;
  const ids = store.db
    .values<[number]>(sql`SELECT id FROM attempts
    WHERE instance = ${instance} AND configuration = ${configuration} AND seed = ${seed} ORDER BY superseded = 0 DESC, id DESC`)
    .flat();
  if (own === undefined) return ids[0];
  const places = ids.flatMap((id) => placesOf(store, id)).filter(({ revision_id }) => revisions.includes(revision_id));
  return (places.find(({ revision_id, counts }) => revision_id === own && counts) ?? places[0])?.trial;
}

function livePart(store: Store, { configuration, instance, seed }: TrialIds, revisions: number[]) {
  const found = store.db.get<{ id: number } | undefined>(sql`
    SELECT l.id FROM live_trials AS l
    WHERE l.configuration = ${configuration} AND l.instance = ${instance} AND l.seed = ${seed}
      AND l.revision IN ${revisions} AND ${sql.raw(IS_LIVE)} ORDER BY l.id`);
  if (!found) return undefined;
  const { id, execution, worker, unfinished } = store.db
    .select()
    .from(liveTrials)
    .where(eq(liveTrials.id, found.id))
    .get()!;
  const [stdout, stderr] = [liveOutputOf(store, id, "stdout"), liveOutputOf(store, id, "stderr")];
  return {
    execution,
    worker,
    stdout,
    stderr,
    unfinished: unfinished ?? NOTHING.unfinished,
    steps: described(liveStepsOf(store, id)),
  };
}

function storedPart(store: Store, trial: number, place: TrialPlace) {
  const placed = place.sweep === undefined ? undefined : findPlacedTrial(store, trial, place);
  const { status } = placed ?? findTrial(store, trial);
  const { worker } = store.db.get<{ worker: string }>(
    sql`SELECT w.name AS worker FROM attempts AS a JOIN workers AS w ON w.id = a.worker WHERE a.id = ${trial}`,
  );
  const steps = store.db
    .values<Step>(sql`SELECT step, value, seconds, metrics FROM steps WHERE trial = ${trial} ORDER BY step`)
    .filter(([step]) => step <= (placed?.steps ?? step));
  return { ...NOTHING, ...storedLogOf(store, trial), trial, status, worker, steps: described(steps) };
}

function described(steps: Step[]): TrialLog["steps"] {
  return steps.map(([step, value, seconds, metrics]) => {
    return { step, value: value === DIVERGED ? null : value, seconds, metrics: JSON.parse(metrics) };
  });
}
