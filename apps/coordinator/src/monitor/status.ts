import type { Progress, RunState } from "@sweeplab/core";
import {
  type FailureCause,
  failuresOf,
  isRunning,
  latestRevision,
  latestRun,
  newestAttempt,
  type Revision,
  type RevisionHead,
  runningTrialsOf,
  runsOf,
  type Store,
  type StoredRun,
  tallyRevision,
} from "@sweeplab/store";

const FAILURE_CAUSES_SHOWN = 10;

/** A running coordinator records its progress every second. */
const SILENCE_MS = 15_000;

export interface SweepStatus extends Progress {
  name: string;
  revision: number;
  state: RunState;
  failures: FailureCause[];
  /** When the counts cover several shards that no whole run has followed: the finished ones, each as "I/N". */
  shards?: string[];
}

const AT_REST = { rate: 0, secondsLeft: null, workers: [], running: [], overlong: [] };

/** Needs only the database. It counts trials only when the last run's own count may be out of date. */
export function statusOf(store: Store, revision: Revision): SweepStatus {
  const isLive = latestRevision(store, revision.sweep)?.id === revision.id && isRunning(store, revision.sweep);
  const { status, isCurrent } = recordedStatus(store, revision, latestRun(store, revision.id), isLive);
  const { planned, done, failed, pruned } = isCurrent ? status : tallyRevision(store, revision.id);
  const failures = failed > 0 ? failuresOf(store, revision, FAILURE_CAUSES_SHOWN) : [];
  if (status.shard) return { ...status, done: Math.min(done, status.planned), failed, pruned, failures };
  const whole = { ...status, planned: Math.max(planned, revision.planned), done, failed, pruned, failures };
  return status.shards && done >= whole.planned ? { ...whole, state: "finished" } : whole;
}

/** What a revision's latest run recorded, without failures. It reads no trial, so it is quick at any size. */
export function recordedStatus(
  store: Store,
  revision: RevisionHead,
  run: StoredRun | undefined,
  isLive: boolean,
): { status: SweepStatus; isCurrent: boolean } {
  const recorded = run?.progress;
  const describe = (state: RunState, progress: Progress): SweepStatus => {
    return { name: revision.sweep, revision: revision.number, state, ...progress, failures: [] };
  };

  if (isLive && recorded && run.state === "running") {
    const silence = Date.now() - run.updatedAt;
    const silent = `its coordinator has been silent for ${Math.round(silence / 1000)} s; it may be suspended or short of disk`;
    const progress = silence > SILENCE_MS ? { ...recorded, obstacles: [silent] } : recorded;
    return {
      status: describe("running", { ...progress, running: runningTrialsOf(store, revision.id) }),
      isCurrent: true,
    };
  }
  const runs = run?.shard && !isLive ? runsOf(store, revision.id) : [];
  if (runs.some(({ shard }) => shard !== run?.shard)) {
    const shards = [...new Set(runs.flatMap(({ shard, state }) => (shard && state === "finished" ? shard : [])))];
    const counts = { planned: revision.planned, done: 0, failed: 0, pruned: 0, ran: 0, postponed: 0 };
    const status = describe("paused", { ...counts, ...AT_REST, obstacles: [], givenUp: [] });
    return {
      status: { ...status, shards: shards.sort(new Intl.Collator("en", { numeric: true }).compare) },
      isCurrent: false,
    };
  }
  const {
    planned = revision.planned,
    done = 0,
    failed = 0,
    pruned = 0,
    ran = 0,
    postponed = 0,
    givenUp = [],
  } = recorded ?? {};
  // A run that ended in good order recorded only what would also hinder the next.
  const obstacles = (run?.state !== "running" && recorded?.obstacles) || [];
  const isFinal = run?.state === "finished" && done === planned && failed === 0;
  const ended = !run || run.state === "running" ? "interrupted" : run.state;
  return {
    status: describe(isLive ? "running" : ended, {
      ...(run?.shard && { shard: run.shard }),
      planned,
      done,
      failed,
      pruned,
      ran,
      postponed,
      ...AT_REST,
      obstacles,
      givenUp,
    }),
    isCurrent: isFinal || run?.countedThrough === newestAttempt(store),
  };
}
