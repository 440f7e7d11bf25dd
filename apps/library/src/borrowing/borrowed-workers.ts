import { randomBytes } from "node:crypto";
import { messageOf, type PendingWorker, type Progress } from "@sweeplab/core";
import { type Broker, unlessUnavailable } from "@sweeplab/queue";
import type { Borrower, WorkerSource } from "./worker-source.ts";

export interface BorrowingSettings extends Pick<Borrower, "hasOwnCores" | "sweep" | "plan" | "database" | "log"> {
  redis: string;
}

/** The workers that one run starts on other hosts. They are started when there is work, and serve that run alone. */
export class BorrowedWorkers {
  /** Offers its runs to these workers. */
  readonly broker: Broker;
  private readonly owner = randomBytes(16).toString("hex");
  private readonly stopping = new AbortController();
  private readonly givingUp = new AbortController();
  private supplying: Promise<unknown> | undefined;
  /** Before the run has counted its trials, all that is wanted is a worker for probes. */
  private trialsLeft = 1;
  private progress: Progress | undefined;

  constructor(
    private readonly sources: readonly WorkerSource[],
    broker: Broker,
    private readonly settings: BorrowingSettings,
  ) {
    this.broker = {
      openRun: (manifest, read) => broker.openRun({ ...manifest, owner: this.owner }, read),
      openWork: () => broker.openWork(),
      workers: () => broker.workers(),
      close: () => broker.close(),
    };
  }

  /** Aborts, with the error as its reason, when nobody is left to run the trials. */
  get failure(): AbortSignal {
    return this.givingUp.signal;
  }

  readonly pending = (): PendingWorker[] => this.sources.flatMap((source) => source.pending());

  follow(progress: Progress): void {
    this.progress = progress;
    this.trialsLeft = progress.planned - progress.done;
  }

  /** Starts the workers, unless that has been done. */
  readonly start = (): void => {
    if (this.supplying) return;
    const { redis, ...about } = this.settings;
    const borrower: Borrower = {
      ...about,
      invitation: { redis, owner: this.owner },
      trialsLeft: () => this.trialsLeft,
      progress: () => this.progress,
      workers: async () => (await this.broker.workers()).filter(({ owner }) => owner === this.owner),
    };
    let sourcesLeft = this.sources.length;
    const giveUp = async (error: unknown): Promise<void> => {
      const isLast = --sourcesLeft === 0 && !about.hasOwnCores;
      // The user's own Redis may have workers that somebody else started.
      const others = isLast ? await this.broker.workers().catch(unlessUnavailable) : undefined;
      if (isLast && !others?.some(({ owner }) => owner === undefined)) this.givingUp.abort(error);
      else about.log(`${messageOf(error)}; going on with the other workers`);
    };
    this.supplying = Promise.all(
      this.sources.map((source) => source.supply(borrower, this.stopping.signal).catch(giveUp)),
    );
  };

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.supplying;
  }
}
