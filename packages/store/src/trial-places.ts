// Sweeps share trials, and each has its own names for a trial's solver and instance, and its own limits on it.
import { InputError, quote, type Stage, type TrialStatus } from "@sweeplab/core";
import { sql } from "drizzle-orm";
import { resultColumns } from "./query.ts";
import { columnList, type ResultRow } from "./result-pages.ts";
import { findRevision } from "./revisions.ts";
import type { Store } from "./store.ts";
import { findTrial } from "./trials.ts";

/** Whose view of a trial is wanted. One sweep can have a trial twice, as when two entries share a configuration. */
export interface TrialPlace {
  /** NAME or NAME@REVISION. */
  sweep?: string;
  stage?: Stage;
  solver?: string;
  instance?: string;
}

/** An attempt as one revision sees it: a row of the `history` view. */
export interface PlacedTrial extends ResultRow {
  trial: number;
  sweep: string;
  revision: number;
  stage: Stage;
  solver: string;
  instance: string;
  status: TrialStatus;
  steps: number | null;
  revision_id: number;
  latest: number;
  /** Whether it is the revision's result, rather than another attempt at the same trial. */
  counts: number;
}

/** Everywhere that an attempt is asked for: first where it is the result, and then the newest revision first. */
export function placesOf({ db }: Store, trial: number): PlacedTrial[] {
  return db.all<PlacedTrial>(sql`
    SELECT ${columnList(resultColumns())}, revision, revision_id, latest, counts FROM _attempts
    WHERE trial = ${trial} AND (configuration_id, instance_id) = (SELECT configuration, instance FROM attempts WHERE id = ${trial})
    ORDER BY counts DESC, revision_id DESC, stage DESC, entry, instance_position`);
}

/** The first of `placesOf` that fits. Without a sweep, one where the trial is `ok` comes first. */
export function findPlacedTrial(store: Store, trial: number, place: TrialPlace): PlacedTrial {
  const { sweep: reference, ...within } = place;
  const revision = reference === undefined ? undefined : findRevision(store, reference);
  const given = Object.entries(within).filter(([, value]) => value !== undefined);
  const places = placesOf(store, trial);
  const fitting = places
    .filter((one) => !revision || one.sweep === reference || one.revision_id === revision.id)
    .filter((one) => given.every(([column, value]) => one[column] === value));
  const found = (revision ? undefined : fitting.find(({ status }) => status === "ok")) ?? fitting[0];
  if (found) return found;
  // This throws if no sweep has the trial.
  findTrial(store, trial);
  const described = given.map(([column, value]) => ` with the ${column} ${quote(value)}`).join("");
  const owners = [...new Set(places.map(({ sweep, revision }) => `${sweep}@${revision}`))].join(", ");
  throw new InputError(`${quote(reference ?? store.path)} has no trial ${trial}${described}; it belongs to ${owners}`);
}
