// The trials that are running, for any process that has the database. Their coordinator alone writes these tables.

import {
  bounded,
  charactersIn,
  LOG_BOUNDS,
  linesFrom,
  type Passage,
  type RunningStatus,
  STREAMS,
  type Step,
  type Stream,
  type TrialUpdate,
} from "@sweeplab/core";
import { and, eq, sql } from "drizzle-orm";
import { perStore } from "./per-store.ts";
import { newestAttempt } from "./result-reader.ts";
import { liveOutput, type liveTrials } from "./schema/index.ts";
import type { Store } from "./store.ts";
import { runningName } from "./trial-ids.ts";
import { IS_LIVE } from "./views/live.ts";
import { STEP_VALUE } from "./views/steps.ts";

const MAX_LISTED = 1000;
const LAST_LINE_CHARACTERS = 200;

/** A stream's rows are merged and cut to `LOG_BOUNDS` each time this much has been added. Each row adds `ROW_CHARACTERS`. */
const REWRITE_CHARACTERS = LOG_BOUNDS.end;
const ROW_CHARACTERS = 500;

export type LiveIdentity = Pick<
  typeof liveTrials.$inferInsert,
  "revision" | "configuration" | "instance" | "seed" | "description" | "worker" | "execution" | "fullSteps"
>;

/** Prepared once, since a large fleet starts and ends a thousand trials a second. */
const statementsOf = perStore(({ client }) => ({
  insertTrial: client.prepare(`
    INSERT INTO live_trials (revision, configuration, instance, seed, name, description, worker, execution, full_steps,
      began_after, seconds, seen_at)
    VALUES (:revision, :configuration, :instance, :seed, :name, :description, :worker, :execution, :fullSteps,
      :beganAfter, 0, 0)`),
  updateTrial: client.prepare(`
    UPDATE live_trials SET seconds = ?, unfinished = ?, last_line = coalesce(?, last_line), seen_at = ? WHERE id = ?`),
  insertStep: client.prepare(
    "INSERT OR REPLACE INTO live_steps (live, step, value, seconds, metrics) VALUES (?, ?, ?, ?, ?)",
  ),
  insertOutput: client.prepare(
    `INSERT INTO live_output (live, stream, "${liveOutput.from.name}", "${liveOutput.to.name}", text) VALUES (?, ?, ?, ?, ?)`,
  ),
  deletions: ["live_steps WHERE live", "live_output WHERE live", "live_trials WHERE id"].map((rows) =>
    client.prepare(`DELETE FROM ${rows} = ?`),
  ),
}));

/** Writes one execution of a trial. Call all of it inside a write. */
export class LiveWriter {
  private readonly id: number;
  private readonly streams = { stdout: { lines: 0, added: 0 }, stderr: { lines: 0, added: 0 } };

  constructor(
    private readonly store: Store,
    identity: LiveIdentity,
  ) {
    const name = runningName(identity);
    const row = { ...identity, name, fullSteps: identity.fullSteps ?? null, beganAfter: newestAttempt(store) };
    this.id = Number(statementsOf(store).insertTrial.run(row).lastInsertRowid);
  }

  /** An update that arrives twice changes nothing. */
  add(update: TrialUpdate): void {
    const { seconds, unfinished, stdout, stderr } = update;
    const { insertStep, updateTrial } = statementsOf(this.store);
    for (const step of update.steps) insertStep.run(this.id, ...step);
    for (const stream of STREAMS) this.append(stream, update[stream]);
    const printed = [stdout.at(-1)?.text, stderr.at(-1)?.text, unfinished.stdout, unfinished.stderr];
    const latest = printed.map((text) => text?.trimEnd()).find(Boolean);
    const lastLine = latest?.slice(latest.lastIndexOf("\n") + 1).slice(0, LAST_LINE_CHARACTERS);
    updateTrial.run(seconds, JSON.stringify(unfinished), lastLine, Date.now(), this.id);
  }

  remove(): void {
    removeLive(this.store, this.id);
  }

  private append(stream: Stream, passages: Passage[]): void {
    const { store, id: live } = this;
    const state = this.streams[stream];
    let rows = linesFrom(passages, state.lines);
    if (rows.length === 0) return;
    state.lines = rows.at(-1)!.to;
    state.added += charactersIn(rows) + ROW_CHARACTERS;
    if (state.added > REWRITE_CHARACTERS) {
      rows = bounded([...liveOutputOf(store, live, stream), ...rows]);
      store.db.delete(liveOutput).where(isOutputOf(live, stream)).run();
      state.added = 0;
    }
    for (const { from, to, text } of rows) statementsOf(store).insertOutput.run(live, stream, from, to, text);
  }
}

const isOutputOf = (live: number, stream: Stream) => and(eq(liveOutput.live, live), eq(liveOutput.stream, stream));

export function liveOutputOf(store: Store, live: number, stream: Stream): Passage[] {
  const { from, to, text } = liveOutput;
  return bounded(
    store.db.select({ from, to, text }).from(liveOutput).where(isOutputOf(live, stream)).orderBy(from).all(),
  );
}

export function liveStepsOf(store: Store, live: number): Step[] {
  return store.db.values<Step>(
    sql`SELECT step, value, seconds, metrics FROM live_steps WHERE live = ${live} ORDER BY step`,
  );
}

/** Removes the live rows of a revision's whole sweep, which a killed run may have left. Hold its lock, inside a write. */
export function clearLive(store: Store, revision: number): void {
  const left = store.db.values<[number]>(sql`
    SELECT l.id FROM live_trials AS l JOIN revisions AS r ON r.id = l.revision
    WHERE r.sweep = (SELECT sweep FROM revisions WHERE id = ${revision})`);
  for (const [id] of left) removeLive(store, id);
}

function removeLive(store: Store, id: number): void {
  for (const deletion of statementsOf(store).deletions) deletion.run(id);
}

/** In the order in which they began. */
export function runningTrialsOf(store: Store, revision: number): RunningStatus[] {
  return store.db.all<RunningStatus>(sql`
    SELECT l.name AS trial, l.description, l.worker, l.seconds, s.step, l.full_steps AS steps,
      ${sql.raw(STEP_VALUE)} AS value, l.last_line AS lastLine
    FROM live_trials AS l
    LEFT JOIN live_steps AS s ON s.live = l.id AND s.step = (SELECT max(step) FROM live_steps WHERE live = l.id)
    WHERE l.revision = ${revision} AND ${sql.raw(IS_LIVE)} ORDER BY l.id LIMIT ${MAX_LISTED}`);
}
