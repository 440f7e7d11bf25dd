import { textOf } from "@sweeplab/core";
import type { Survey } from "@sweeplab/queue";
import type { Trial } from "../sources/source.ts";
import type { PendingTrial, PendingTrials } from "./pending-trials.ts";

/**
 * How many healthy surveys in a row, at four a second, must miss a batch for it to count as lost. That covers the
 * workers' reconnecting after an outage; with the 8 s that a presence lasts, a killed worker's trials are out again
 * in about 12 s. Counting surveys rather than time keeps a coordinator that was itself paused from misjudging.
 */
const ABSENCES_TO_LOSE = 16;

const LOSSES_TO_GIVE_UP = 6;
const MAX_GIVEN_UP_SHOWN = 10;

/** A batch that has been sent and has no receipt yet. */
export interface SentBatch {
  id: string;
  solver: string;
  trials: PendingTrial[];
  gpus?: number | undefined;
  /** Of its slowest trial; 0 when unknown. */
  expectedSeconds: number;
  /** How many surveys in a row have not found it. */
  absences?: number;
}

export function describeTrial(solver: string, { configuration, instance, seed }: Trial): string {
  const params = Object.entries(configuration.params).map(([name, value]) => ` ${name}=${textOf(value)}`);
  return `${solver}${params.join("")} on ${instance.name}, seed ${seed}`;
}

/** The batches that are out, and what becomes of those that never come back. */
export class SentBatches {
  private readonly batches = new Map<string, SentBatch>();
  private readonly countsByGpus = new Map<number, number>();
  private readonly givenUp: string[] = [];
  private givenUpCount = 0;

  constructor(private readonly pending: PendingTrials) {}

  /** How many are out whose trials take this many GPUs. */
  countWith(gpus: number): number {
    return this.countsByGpus.get(gpus) ?? 0;
  }

  /** Whether any trial that somebody waits for is still out. */
  get isAwaited(): boolean {
    return [...this.batches.values()].some(({ trials }) =>
      trials.some((one) => !one.isFinished && one.requests.length > 0),
    );
  }

  get(id: string): SentBatch | undefined {
    return this.batches.get(id);
  }

  add(batch: SentBatch): void {
    if (!this.batches.has(batch.id)) this.count(batch, 1);
    this.batches.set(batch.id, batch);
  }

  /** Forgets a batch, and sends its unfinished trials round again. A `loss` says what went wrong, and counts against them. */
  remove(id: string, loss?: string): void {
    const batch = this.batches.get(id);
    if (!batch) return;
    this.batches.delete(id);
    this.count(batch, -1);
    const unfinished = batch.trials.filter((pending) => !pending.isFinished && pending.losses < LOSSES_TO_GIVE_UP);
    for (const pending of loss === undefined ? [] : unfinished) {
      if (++pending.losses < LOSSES_TO_GIVE_UP) continue;
      this.leaveMissing(batch, pending, `it was lost ${pending.losses} times, last because ${loss}`);
    }
    this.pending.putBack(unfinished.filter(({ losses }) => losses < LOSSES_TO_GIVE_UP));
  }

  /** Keeps one of a batch's trials from being sent again. */
  giveUp(id: string, index: number, reason: string): void {
    const batch = this.batches.get(id);
    const pending = batch?.trials[index];
    if (batch && pending && !pending.isFinished) this.leaveMissing(batch, pending, reason);
  }

  /** Removes the batches that are neither queued nor held by a live worker, and gives their ids. */
  removeLost({ workers, waiting, taken, delivered }: Survey): string[] {
    const held = new Set(workers.flatMap(({ holds }) => holds.map(({ batch }) => batch)));
    const lost: string[] = [];
    for (const batch of this.batches.values()) {
      batch.absences = [waiting, held, delivered].some((place) => place.has(batch.id)) ? 0 : (batch.absences ?? 0) + 1;
      if (batch.absences >= ABSENCES_TO_LOSE) lost.push(batch.id);
    }
    // A batch that Redis lost before any worker took it does not count against its trials.
    for (const id of lost) this.remove(id, taken.has(id) ? "its worker disappeared" : undefined);
    return lost;
  }

  /** While the queue is away, silence says nothing about the workers. */
  forgetAbsences(): void {
    for (const batch of this.batches.values()) batch.absences = 0;
  }

  describeGivenUp(): string[] {
    const more = this.givenUpCount - this.givenUp.length;
    return more > 0 ? [...this.givenUp, `${more} more trials are left missing in the same way`] : this.givenUp;
  }

  private leaveMissing({ solver }: SentBatch, pending: PendingTrial, reason: string): void {
    pending.losses = LOSSES_TO_GIVE_UP;
    if (this.givenUpCount++ < MAX_GIVEN_UP_SHOWN)
      this.givenUp.push(`${describeTrial(solver, pending.trial)} is left missing: ${reason}`);
  }

  private count({ gpus = 0 }: SentBatch, change: number): void {
    this.countsByGpus.set(gpus, this.countWith(gpus) + change);
  }
}
