import { charactersIn, linesFrom, type TrialUpdate } from "@sweeplab/core";
import { type Manifest, unlessUnavailable, type WorkQueue } from "@sweeplab/queue";
import type { HeldBatch } from "./held-batches.ts";
import type { WatchedTrial } from "./solver-process/watched-trial.ts";

/** A message takes no further trials once it has this many characters. The others go first in the next. */
const MESSAGE_CHARACTERS = 2_000_000;

/** Of one trial's new metrics in one message. */
const STEP_CHARACTERS = 500_000;

/** A place in a trial's lines and reports. */
type Position = Record<"stdout" | "stderr" | "reports", number>;

const START: Position = { stdout: 0, stderr: 0, reports: 0 };

/** What the last message to one run's coordinator added about a trial, and when. */
interface Sent {
  run: string;
  from: Position;
  to: Position;
  at: number;
}

/** Tells each run's coordinator what its running trials have printed and reported since it last heard. */
export class LiveUpdates {
  private readonly sent = new WeakMap<WatchedTrial, Sent>();

  constructor(
    private readonly queue: WorkQueue,
    private readonly worker: string,
  ) {}

  /** What does not get through is sent again the next time. */
  async send(manifests: readonly Manifest[], batches: readonly HeldBatch[]): Promise<void> {
    for (const { queue, run } of manifests) {
      const running = batches.flatMap(({ queue: own, batch, solver }) => {
        const seen = own === queue ? solver?.look() : undefined;
        return seen ? { ...seen, batch, before: this.sentTo(run, seen.watched) } : [];
      });
      const updates: TrialUpdate[] = [];
      const afterwards = new Map<WatchedTrial, Sent>();
      let characters = 0;
      for (const { watched, before, ...trial } of running.sort((a, b) => a.before.at - b.before.at)) {
        if (characters > MESSAGE_CHARACTERS) break;
        const { news, after, size } = newsOf(watched, before);
        updates.push({ ...trial, ...news });
        afterwards.set(watched, after);
        characters += size;
      }
      if (updates.length === 0) continue;
      if (!(await this.queue.post(queue, { run, worker: this.worker, updates }).catch(unlessUnavailable))) continue;
      for (const [watched, after] of afterwards) this.sent.set(watched, after);
    }
  }

  /** A coordinator that has taken over from another has seen nothing yet. */
  private sentTo(run: string, watched: WatchedTrial): Sent {
    const sent = this.sent.get(watched);
    return sent?.run === run ? sent : { run, from: START, to: START, at: 0 };
  }
}

/** It repeats what the last message added, since a Redis that restarts loses the message that was waiting in it. */
function newsOf(watched: WatchedTrial, { run, from, to }: Sent) {
  const { execution, seconds, reports } = watched;
  const stdout = linesFrom(watched.stdout.passages, from.stdout);
  const stderr = linesFrom(watched.stderr.passages, from.stderr);
  let [end, stepCharacters] = [to.reports, 0];
  for (; end < reports.length && stepCharacters < STEP_CHARACTERS; end++) stepCharacters += reports[end]![3].length;
  const unfinished = { stdout: watched.stdout.unfinished, stderr: watched.stderr.unfinished };
  const reached = { stdout: stdout.at(-1)?.to ?? to.stdout, stderr: stderr.at(-1)?.to ?? to.stderr, reports: end };
  return {
    news: { execution, seconds, stdout, stderr, unfinished, steps: reports.slice(from.reports, end) },
    after: { run, from: to, to: reached, at: performance.now() },
    size: charactersIn([...stdout, ...stderr]) + stepCharacters,
  };
}
