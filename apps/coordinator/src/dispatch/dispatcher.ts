import { setTimeout } from "node:timers/promises";
import { type Batch, type Cell, MAX_BATCH_TRIALS, type Receipt } from "@sweeplab/core";
import { type Malformed, QueueFull, QueueUnavailable, type RunQueue, unlessUnavailable } from "@sweeplab/queue";
import { ForeignResults, ResultWriter } from "@sweeplab/store";
import type { Fleet } from "../monitor/fleet.ts";
import type { SourceContext } from "../sources/source.ts";
import type { Feed } from "./feed.ts";
import { Flights } from "./flights.ts";
import type { Ledger, Pending } from "./ledger.ts";

const TICK_MS = 250;

/** Planning shares its thread with storing, so it works in slices. */
const PLANNING_SLICE_MS = 20;

/** Enough halvings to bring any window down to one batch of one trial. */
const MAX_SQUEEZE = 14;

/** Keeps a bounded window of batches in flight until the feeds have nothing more to give. */
export class Dispatcher {
  readonly flights: Flights;
  /** Why the queue cannot be used just now. */
  trouble: string | undefined;
  private readonly writer: ResultWriter;
  private hasTakenOver = false;
  /** Whether the last fill asked every feed, and none gave anything. */
  private isDry = false;
  /** How often the window and the batches are halved, because the queue was full. Each stored batch undoes one. */
  private squeeze = 0;
  private batches = 0;
  private turn = 0;

  constructor(
    private readonly context: SourceContext,
    private readonly run: string,
    private readonly queue: RunQueue,
    private readonly ledger: Ledger,
    private readonly fleet: Fleet,
  ) {
    this.flights = new Flights(ledger);
    this.writer = new ResultWriter(context.store);
  }

  async drive(feeds: Feed[], signal: AbortSignal, onTick: () => void): Promise<void> {
    let nextTick = 0;
    let isOver = false;
    while (!isOver && !signal.aborted) {
      const isTick = performance.now() >= nextTick;
      if (isTick) nextTick = performance.now() + TICK_MS;
      try {
        if (!this.hasTakenOver) await this.takeOver();
        if (isTick) await this.survey();
        isOver = await this.cycle(feeds, nextTick);
        this.trouble = undefined;
      } catch (error) {
        if (!(error instanceof QueueUnavailable)) throw error;
        this.trouble = error.message;
        this.flights.forgetAbsences();
        if (error instanceof QueueFull) await this.makeRoom().catch(unlessUnavailable);
        await setTimeout(TICK_MS);
      }
      if (isTick) onTick();
    }
  }

  /** Stores every receipt that waits. */
  async drain(): Promise<void> {
    while (await this.receive(0));
  }

  /** Catches up with the table, and stores some receipts. False if none arrives within `waitMs`. */
  private async receive(waitMs: number): Promise<boolean> {
    let hasReceived = false;
    this.ledger.follow();
    await this.queue.receive((messages) => {
      hasReceived = true;
      this.accept(messages);
    }, waitMs);
    return hasReceived;
  }

  /** A full Redis refuses every write, and may well be full of our own receipts and instances. */
  private async makeRoom(): Promise<void> {
    await this.drain();
    this.squeeze = Math.min(this.squeeze + 2, MAX_SQUEEZE);
    await this.queue.shedContent();
  }

  private async send(batches: Batch[]): Promise<void> {
    try {
      await this.queue.add(batches);
    } catch (error) {
      // After any other error they may yet arrive, and the audit will tell.
      if (error instanceof QueueFull) for (const { id } of batches) this.flights.land(id);
      throw error;
    }
  }

  /** True when there is nothing left to send or to wait for. */
  private async cycle(feeds: Feed[], nextTick: number): Promise<boolean> {
    const batches = this.fill(feeds);
    if (batches.length > 0) await this.send(batches);
    const canSend = this.flights.size < this.window && feeds.some((feed) => feed.hasBacklog);
    if (!canSend && !this.flights.isAwaited && this.isDry) return true;
    await this.receive(canSend ? 0 : nextTick - performance.now());
    return false;
  }

  /** One batch running, one on its way and one waiting for each slot. */
  private get window(): number {
    return Math.max(1, (3 * this.fleet.slots + 2) >> this.squeeze);
  }

  private fill(feeds: Feed[]): Batch[] {
    const deadline = performance.now() + PLANNING_SLICE_MS;
    const batches: Batch[] = [];
    const open = feeds.reduce((count, feed) => count + Number(feed.isOpen), 0);
    const slotsPerFeed = Math.max(1, this.fleet.slots) / Math.max(1, open);
    let declined = 0;
    while (declined < feeds.length && this.flights.size < this.window) {
      const feed = feeds[this.turn++ % feeds.length]!;
      const trials = feed.nextBatch(slotsPerFeed, deadline, Math.max(1, MAX_BATCH_TRIALS >> this.squeeze));
      declined = trials.length === 0 ? declined + 1 : 0;
      if (trials.length > 0) batches.push(this.launch(feed, trials));
    }
    this.isDry = declined === feeds.length;
    return batches;
  }

  private launch(feed: Feed, trials: Pending[]): Batch {
    const { problem, objective, timeout } = this.context.plan;
    const { budget } = feed.source.lane;
    const cells: Cell[] = [];
    for (const { trial } of trials) {
      const { hash: configuration, params } = trial.configuration;
      const last = cells.at(-1);
      if (last?.configuration === configuration && last.instance === trial.instance.hash) last.seeds.push(trial.seed);
      else {
        const expectedSeconds = feed.expectedSeconds(trial) ?? budget.seconds ?? 0;
        cells.push({
          configuration,
          params,
          instance: trial.instance.hash,
          seeds: [trial.seed],
          expectedSeconds,
        });
      }
    }
    const id = `batch-${this.run.slice(0, 12)}-${++this.batches}`;
    const expectedSeconds = Math.max(...cells.map((cell) => cell.expectedSeconds));
    this.flights.add({ id, solver: feed.entry.name, trials, expectedSeconds });
    return {
      id,
      run: this.run,
      problem,
      budget,
      objective,
      timeout,
      solver: feed.entry.solver,
      cores: feed.entry.cores,
      cells,
    };
  }

  private accept(messages: (Receipt | Malformed)[]): void {
    const storeAll = (): (string | undefined)[] => messages.map((message) => this.store(message));
    // Receipts of workers that write for themselves need no turn at the write lock.
    const hasResults = messages.some((message) => "results" in message && message.results.length > 0);
    const losses = hasResults ? this.context.store.write(storeAll) : storeAll();
    this.ledger.follow();
    for (const [index, message] of messages.entries()) {
      const settled = this.flights.get(message.batch)?.trials.filter((pending) => pending.isSettled) ?? [];
      if ("worker" in message) this.fleet.credit(message.worker.name, settled.length);
      if (settled.length > 0 && this.squeeze > 0) this.squeeze--;
      this.flights.land(message.batch, losses[index]);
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

  private async survey(): Promise<void> {
    const survey = await this.queue.survey();
    this.fleet.update(survey.workers);
    this.ledger.follow();
    for (const lost of this.flights.audit(survey)) await this.queue.remove(lost);
  }

  /** Waits for the batches that workers still hold from a run that died, instead of running them twice. */
  private async takeOver(): Promise<void> {
    const { attempts, instances, answers } = this.context;
    const inherited = await this.queue.takeOver();
    // A receipt that waits already would otherwise be stored only after its trials had gone out again.
    await this.drain();
    const instancesByHash = new Map(instances.map((instance) => [instance.hash, instance]));
    for (const batch of inherited) {
      const trials = batch.cells.flatMap(({ configuration: hash, params, instance: instanceHash, seeds }) => {
        const id = attempts.configurationId(hash);
        const instance = instancesByHash.get(instanceHash);
        if (id === undefined || !instance) return [];
        const isStored = (seed: number): boolean =>
          attempts.ofCell({ configuration: id, instance: instance.id, firstSeed: seed, lastSeed: seed }).some(answers);
        const missing = seeds.filter((seed) => !isStored(seed));
        return missing.flatMap(
          (seed) => this.ledger.claim({ configuration: { id, hash, params }, instance, seed }) ?? [],
        );
      });
      this.flights.add({ id: batch.id, solver: batch.solver.name, trials, expectedSeconds: 0 });
    }
    this.hasTakenOver = true;
  }
}
