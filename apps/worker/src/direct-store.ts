import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { type FileService, messageOf, type Receipt } from "@sweeplab/core";
import { DatabaseDisplaced, hostsRun, ResultWriter, RunFiles, Store } from "@sweeplab/store";
import { LRUCache } from "lru-cache";

/** Kept short: waiting for SQLite blocks the heartbeat, and results can go through the queue instead. */
const BUSY_SECONDS = 2;

interface Opened {
  store: Store;
  writer: ResultWriter;
  files: FileService;
}

/** Writes results and files straight into a database, for the runs that it belongs to. */
export class DirectStore {
  /** By run; false for a run of some other database. */
  private readonly writers = new LRUCache<string, Opened | false>({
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
    const write = (opened: Opened): boolean => {
      opened.store.write(() => opened.writer.add(receipt));
      return true;
    };
    return this.use(receipt.run, write) ?? false;
  }

  /** Undefined when the run's files have to go through the queue. */
  filesOf(run: string): FileService | undefined {
    return this.use(run, ({ files }) => files);
  }

  close(): void {
    this.writers.clear();
  }

  private use<T>(run: string, work: (opened: Opened) => T): T | undefined {
    try {
      if (!this.writers.has(run)) this.open(run);
      const opened = this.writers.get(run);
      return opened ? work(opened) : undefined;
    } catch (error) {
      this.log(`${messageOf(error)}; sending this run's results to its coordinator instead`);
      if (!(error instanceof DatabaseDisplaced)) this.writers.set(run, false);
      return undefined;
    }
  }

  private open(run: string): void {
    const { database } = this;
    const store =
      typeof database !== "string"
        ? database
        : existsSync(database) && Store.open(database, { busySeconds: BUSY_SECONDS });
    if (store && hostsRun(store, run)) {
      this.writers.set(run, { store, writer: new ResultWriter(store), files: new RunFiles(store, run, randomUUID()) });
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
