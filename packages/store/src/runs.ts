import { randomBytes } from "node:crypto";
import { InputError, type Progress, type RunState } from "@sweeplab/core";
import { desc, eq, inArray, max } from "drizzle-orm";
import { clearLive } from "./live.ts";
import { FileLock } from "./lock.ts";
import { latestRevision, setPlanned } from "./revisions.ts";
import { revisions, runs, sweeps } from "./schema/index.ts";
import type { Store } from "./store.ts";

export type StoredRun = typeof runs.$inferSelect;

/** Someone who merely asks whether a sweep is running holds its lock for a moment. */
const LOCK_WAIT_SECONDS = 0.5;

const lockName = (sweep: string): string => `sweep ${sweep}`;

export class SweepRunning extends InputError {}

/** Held for the whole of a run. */
export function lockSweep(store: Store, sweep: string): FileLock {
  const lock = FileLock.acquire(store.path, lockName(sweep), LOCK_WAIT_SECONDS);
  if (lock) return lock;
  throw new SweepRunning(`"${sweep}" is already running on ${store.path}; follow it with: sweeplab status --watch`);
}

export function isRunning(store: Store, sweep: string): boolean {
  return FileLock.isHeld(store.path, lockName(sweep));
}

/** Whether the run writes to this very file. A copy made meanwhile has its token too, but not its lock. */
export function hostsRun(store: Store, token: string): boolean {
  const run = store.db
    .select({ sweep: sweeps.name })
    .from(runs)
    .innerJoin(revisions, eq(revisions.id, runs.revision))
    .innerJoin(sweeps, eq(sweeps.id, revisions.sweepId))
    .where(eq(runs.token, token))
    .get();
  return run !== undefined && isRunning(store, run.sweep);
}

export function addRun(store: Store, revision: number, shard?: string): StoredRun {
  const now = Date.now();
  const token = randomBytes(16).toString("hex");
  const run = { token, revision, shard, state: "running" as const, startedAt: now, updatedAt: now };
  return store.write(() => {
    clearLive(store, revision);
    const own = store.db.select({ id: revisions.sweepId }).from(revisions).where(eq(revisions.id, revision));
    store.db.update(sweeps).set({ mergedName: null }).where(inArray(sweeps.id, own)).run();
    return store.db.insert(runs).values(run).returning().get();
  });
}

export interface RunUpdate {
  state: RunState;
  progress: Progress;
  /** The newest attempt in the database, when `progress` holds an exact count. */
  countedThrough?: number;
}

export function updateRun(store: Store, run: StoredRun, { state, progress, countedThrough }: RunUpdate): void {
  store.writeLazily(() => {
    if (state !== "running") clearLive(store, run.revision);
    // Readers take running trials from their own table, which is fresher.
    const changes = { state, progress: { ...progress, running: [] }, countedThrough, updatedAt: Date.now() };
    store.db.update(runs).set(changes).where(eq(runs.id, run.id)).run();
    if (run.shard === null) setPlanned(store, run.revision, progress.planned);
  });
}

/** For a run that has ended. Hold the sweep's lock. */
export function setRunState(store: Store, run: StoredRun, state: RunState): void {
  store.write(() => store.db.update(runs).set({ state }).where(eq(runs.id, run.id)).run());
}

/**
 * Call it on taking a sweep's lock in order to run it. A killed run's row still says "running", so with the lock held,
 * `status` would show that row as the new run until the new run has its own.
 */
export function closeKilledRun(store: Store, sweep: string): void {
  const revision = latestRevision(store, sweep);
  const run = revision && latestRun(store, revision.id);
  if (run?.state !== "running") return;
  const progress = run.progress && { ...run.progress, obstacles: [] };
  store.write(() => {
    clearLive(store, run.revision);
    store.db.update(runs).set({ state: "interrupted", progress }).where(eq(runs.id, run.id)).run();
  });
}

/** Each revision's latest run, in one query. */
export function latestRuns(store: Store): Map<number, StoredRun> {
  const newest = store.db
    .select({ id: max(runs.id) })
    .from(runs)
    .groupBy(runs.revision);
  const rows = store.db.select().from(runs).where(inArray(runs.id, newest)).all();
  return new Map(rows.map((run) => [run.revision, run]));
}

export function latestRun(store: Store, revision: number): StoredRun | undefined {
  return store.db.select().from(runs).where(eq(runs.revision, revision)).orderBy(desc(runs.id)).get();
}

/** Oldest first. */
export function runsOf(store: Store, revision: number): Pick<StoredRun, "token" | "state" | "shard">[] {
  const { token, state, shard } = runs;
  return store.db.select({ token, state, shard }).from(runs).where(eq(runs.revision, revision)).orderBy(runs.id).all();
}
