import type { LiveMessage, TrialUpdate } from "@sweeplab/core";
import { LiveWriter, type Store } from "@sweeplab/store";
import type { PendingTrial } from "../dispatch/pending-trials.ts";
import { describeTrial, type SentBatches } from "../dispatch/sent-batches.ts";

interface Shown {
  pending: PendingTrial;
  execution: number;
  writer: LiveWriter;
}

/** Copies what workers report about their running trials to the database, and removes it when those end or are lost. */
export class LiveTrials {
  /** By batch, which runs one trial at a time. */
  private readonly shown = new Map<string, Shown>();

  constructor(
    private readonly store: Store,
    private readonly revision: number,
    private readonly run: string,
  ) {}

  update(messages: readonly LiveMessage[], sent: SentBatches): void {
    const own = messages.filter(({ run }) => run === this.run);
    const ended = [...this.shown].filter(([batch, { pending }]) => pending.isFinished || !sent.get(batch));
    if (own.length + ended.length === 0) return;
    this.store.writeLazily(() => {
      for (const [batch] of ended) this.remove(batch);
      for (const { worker, updates } of own)
        for (const update of updates) this.writerFor(update, worker, sent)?.add(update);
    });
  }

  private writerFor(update: TrialUpdate, worker: string, sent: SentBatches): LiveWriter | undefined {
    const { batch, execution, seed, fullSteps } = update;
    const known = this.shown.get(batch);
    if (known?.execution === execution) return known.writer;
    this.remove(batch);
    const { solver = "", trials = [] } = sent.get(batch) ?? {};
    const pending = trials.find(
      ({ trial }) =>
        trial.seed === seed &&
        trial.configuration.hash === update.configuration &&
        trial.instance.hash === update.instance,
    );
    if (!pending || pending.isFinished) return undefined;
    const { configuration, instance } = pending.trial;
    const writer = new LiveWriter(this.store, {
      revision: this.revision,
      configuration: configuration.id,
      instance: instance.id,
      seed,
      description: describeTrial(solver, pending.trial),
      worker,
      execution,
      fullSteps,
    });
    this.shown.set(batch, { pending, execution, writer });
    return writer;
  }

  private remove(batch: string): void {
    this.shown.get(batch)?.writer.remove();
    this.shown.delete(batch);
  }
}
