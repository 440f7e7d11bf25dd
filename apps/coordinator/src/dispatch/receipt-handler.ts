import type { Receipt } from "@sweeplab/core";
import type { Malformed } from "@sweeplab/queue";
import { ForeignResults, ResultWriter } from "@sweeplab/store";
import type { DispatchContext } from "./context.ts";

const describeTooLong = (seconds: number): string =>
  `it takes longer than the ${Math.round(seconds)} s that a job's time limit leaves; ask for more, as in --sbatch "--time=8:00:00"`;

/** Stores the results that receipts carry, and sends round again what their batches still lack. */
export class ReceiptHandler {
  private readonly writer: ResultWriter;

  constructor(private readonly context: DispatchContext) {
    this.writer = new ResultWriter(context.store);
  }

  /** Catches up with the attempts table, and handles some receipts. False if none arrives within `waitMs`. */
  async receive(waitMs: number): Promise<boolean> {
    let hasReceived = false;
    this.context.pending.follow();
    await this.context.queue.receive((messages) => {
      hasReceived = true;
      this.accept(messages);
    }, waitMs);
    return hasReceived;
  }

  /** Handles every receipt that waits. */
  async drain(): Promise<void> {
    while (await this.receive(0));
  }

  private accept(messages: (Receipt | Malformed)[]): void {
    const { store, pending, sent, fleet, window } = this.context;
    const storeAll = (): (string | undefined)[] => messages.map((message) => this.store(message));
    // Receipts of workers that write for themselves need no turn at the write lock.
    const hasResults = messages.some((message) => "attempts" in message && message.attempts.length > 0);
    const losses = hasResults ? store.write(storeAll) : storeAll();
    pending.follow();
    for (const [index, message] of messages.entries()) {
      const finished = sent.get(message.batch)?.trials.filter(({ isFinished }) => isFinished) ?? [];
      if ("worker" in message) fleet.credit(message.worker.name, finished.length);
      if (finished.length > 0) window.grow();
      const tooLong = "worker" in message ? message.tooLong : undefined;
      if (tooLong && !fleet.outlasts(tooLong.seconds))
        sent.giveUp(message.batch, tooLong.trial, describeTooLong(tooLong.seconds));
      sent.remove(message.batch, losses[index]);
    }
  }

  /** Gives what went wrong with the batch, if anything did. */
  private store(message: Receipt | Malformed): string | undefined {
    if ("complaint" in message) return `its receipt was malformed (${message.complaint})`;
    try {
      this.writer.add(message);
      return undefined;
    } catch (error) {
      if (!(error instanceof ForeignResults)) throw error;
      return `the results of ${message.worker.name} were refused: ${error.message}`;
    }
  }
}
