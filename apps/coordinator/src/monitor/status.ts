import type { Progress, RunState } from "@sweeplab/core";
import {
  type FailureCause,
  failuresOf,
  isRunning,
  latestRevision,
  latestRun,
  newestAttempt,
  type Revision,
  type Store,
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
}

const AT_REST = { rate: 0, secondsLeft: null, workers: [], obstacles: [], overlong: [] };

/** Needs only the database. It counts trials only when the last run's own count may be out of date. */
export function statusOf(store: Store, revision: Revision): SweepStatus {
  const isLive = latestRevision(store, revision.sweep)?.id === revision.id && isRunning(store, revision.sweep);
  const run = latestRun(store, revision.id);
  const recorded = run?.progress;
  const describe = (state: RunState, progress: Progress): SweepStatus => {
    const failures = progress.failed > 0 ? failuresOf(store, revision.id, FAILURE_CAUSES_SHOWN) : [];
    return { name: revision.sweep, revision: revision.number, state, ...progress, failures };
  };

  if (isLive && recorded && run.state === "running") {
    const silence = Date.now() - run.updatedAt;
    const silent = `its coordinator has been silent for ${Math.round(silence / 1000)} s; it may be suspended or short of disk`;
    return describe("running", silence > SILENCE_MS ? { ...recorded, obstacles: [silent] } : recorded);
  }
  const isFinal = run?.state === "finished" && recorded?.done === recorded?.planned && recorded?.failed === 0;
  const isCurrent = isFinal || run?.countedThrough === newestAttempt(store);
  const tally = recorded && isCurrent ? recorded : tallyRevision(store, revision.id);
  const planned = Math.max(tally.planned, revision.planned);
  const ended = !run || run.state === "running" ? "interrupted" : run.state;
  const progress = { planned, done: tally.done, failed: tally.failed, ...AT_REST, givenUp: recorded?.givenUp ?? [] };
  return describe(isLive ? "running" : ended, progress);
}
