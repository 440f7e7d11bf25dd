import { existsSync } from "node:fs";
import { messageOf, type Receipt } from "@sweeplab/core";
import { DatabaseDisplaced, hostsRun, ResultWriter, Store } from "@sweeplab/store";
import { LRUCache } from "lru-cache";

/** Kept short: waiting for SQLite blocks the heartbeat, and results can go through the queue instead. */
const BUSY_SECONDS = 2;

/** Writes results straight into a database, for the runs that it belongs to. */
export class DirectStore {
  /** By run; false for a run of some other database. */
  private readonly writers = new LRUCache<string, { store: Store; writer: ResultWriter } | false>({
    max: 32,
    dispose: (opened) => opened && this.closeOwn(opened.store),
  });

  /** A path is opened afresh for each run, since the file may have been made or replaced since the last. */
  constructor(
    private readonly database: string | Store,
    private readonly log: (line: string) => void,
  ) {}

  /** False when the results were not stored, and have to travel with the receipt. */
  store(receipt: Receipt): boolean {
    try {
      if (!this.writers.has(receipt.run)) this.open(receipt.run);
      const opened = this.writers.get(receipt.run);
      if (opened) opened.store.write(() => opened.writer.add(receipt));
      return Boolean(opened);
    } catch (error) {
      this.log(`${messageOf(error)}; sending this run's results to its coordinator instead`);
      if (!(error instanceof DatabaseDisplaced)) this.writers.set(receipt.run, false);
      return false;
    }
  }

  close(): void {
    this.writers.clear();
  }

  private open(run: string): void {
    const { database } = this;
    const store =
      typeof database !== "string"
        ? database
        : existsSync(database) && Store.open(database, { busySeconds: BUSY_SECONDS });
    if (store && hostsRun(store, run)) {
      this.writers.set(run, { store, writer: new ResultWriter(store) });
      return;
    }
    if (store) this.closeOwn(store);
    this.writers.set(run, false);
    this.log("--db is not this run's database, so its results go through the queue");
  }

  private closeOwn(store: Store): void {
    if (store !== this.database) store.close();
  }
}
