import { type Confirmation, DEFAULT_CONFIRMATION, type Progress, type RunState, type Tally } from "@sweeplab/core";
import { type Broker, type RunQueue, unlessUnavailable } from "@sweeplab/queue";
import {
  AttemptReader,
  addRun,
  errorOf,
  hasStage,
  instancesOf,
  newestAttempt,
  RequestWriter,
  type Revision,
  readBlob,
  type Store,
  type StoredRun,
  tallyRevision,
  updateRun,
} from "@sweeplab/store";
import { Dispatcher } from "./dispatch/dispatcher.ts";
import { Feed } from "./dispatch/feed.ts";
import { Ledger } from "./dispatch/ledger.ts";
import { manifestOf } from "./manifest.ts";
import { Fleet } from "./monitor/fleet.ts";
import { RateMeter } from "./monitor/rate.ts";
import { confirmTrials } from "./planning/counts.ts";
import { answersUnder, type SourceContext, type TrialSource } from "./sources/source.ts";
import { confirmSources, searchSources } from "./sources/stages.ts";

const SAVE_MS = 1000;

export interface RunSettings {
  retryFailed: boolean;
  /** Confirm even if the sweep file does not ask for it. */
  confirm: boolean;
  onProgress?(progress: Progress): void;
}

/** One coordinator's work on one revision: its search, then its confirmation. Hold the sweep's lock throughout. */
export class Run {
  readonly queueName: string;
  private readonly record: StoredRun;
  private readonly context: SourceContext;
  private readonly queue: RunQueue;
  private readonly ledger: Ledger;
  private readonly fleet: Fleet;
  private readonly dispatcher: Dispatcher;
  private readonly confirmation: Confirmation | null;
  private rate = new RateMeter();
  private readonly feeds: Feed[] = [];
  /** Confirmation trials that are sure to come, but not yet chosen. */
  private unchosen = 0;
  private rated = 0;
  private savedAt = -Infinity;

  constructor(
    private readonly store: Store,
    private readonly revision: Revision,
    broker: Broker,
    private readonly settings: RunSettings,
  ) {
    const { plan } = revision;
    const { retryFailed } = settings;
    const newestBefore = newestAttempt(store);
    const answers = answersUnder(plan.timeout, retryFailed ? newestBefore : 0);
    const attempts = new AttemptReader(store);
    const instances = instancesOf(store, revision.id);
    this.context = { store, plan, instances, attempts, requests: new RequestWriter(store), retryFailed, answers };
    const wantsConfirming = settings.confirm || hasStage(store, revision.id, "confirm");
    this.confirmation = plan.confirm ?? (wantsConfirming ? DEFAULT_CONFIRMATION : null);

    this.record = addRun(store, revision.id);
    const manifest = manifestOf(store, revision, this.record.token);
    this.queueName = manifest.queue;
    this.queue = broker.openRun(manifest, (hash) => readBlob(store, hash));
    this.ledger = new Ledger(attempts, newestBefore, answers);
    this.fleet = new Fleet(manifest.queue);
    this.dispatcher = new Dispatcher(this.context, this.record.token, this.queue, this.ledger, this.fleet);
  }

  /** How many trials have been run for it so far. */
  get ran(): number {
    return this.ledger.ran;
  }

  /** Resolves when nothing more can be done, or soon after `signal` aborts. Call `end` afterwards, or `abandon` if it threw. */
  async drive(signal: AbortSignal): Promise<void> {
    const { context, confirmation } = this;
    // Receipts for an earlier run go in first, so that the sources count them as stored.
    await this.dispatcher.drain().catch(unlessUnavailable);
    const searches = searchSources(context, this.revision.id);
    for (const { lane } of searches) {
      if (confirmation) this.unchosen += confirmTrials(context.plan, context.plan.entries[lane.entry]!, confirmation);
    }
    await this.runStage(searches, signal);
    if (!confirmation || signal.aborted) return;
    // A source that was stopped early, or has lost a trial, has no finalists to trust.
    const complete = this.feeds.flatMap(({ isStopped, source }) => (!isStopped && isComplete(source) ? source : []));
    const confirmations = confirmSources(context, this.revision.id, complete, confirmation);
    this.unchosen = 0;
    await this.runStage(confirmations, signal);
  }

  /** Stores the receipts that still wait, records how the run ended, and clears its queue away. */
  async end(state: Exclude<RunState, "running">): Promise<Progress> {
    const { store, dispatcher } = this;
    try {
      if (!dispatcher.trouble) await dispatcher.drain().catch(unlessUnavailable);
      this.ledger.follow();
      const [exact, countedThrough] = store.read(
        () => [tallyRevision(store, this.revision.id), newestAttempt(store)] as const,
      );
      const planned = Math.max(exact.planned, this.tally().planned);
      const progress = { ...this.progress(), ...exact, planned, secondsLeft: null, obstacles: [], overlong: [] };
      updateRun(store, this.record, { state, progress, countedThrough });
      return progress;
    } finally {
      // Workers that are in the middle of a batch then still have somewhere to leave its results.
      const isResumable = state !== "finished" && state !== "cancelled" && (await this.isHeldElsewhere());
      await (isResumable ? this.queue.suspend() : this.queue.destroy()).catch(unlessUnavailable);
    }
  }

  /** Leaves the database alone, since it may be what failed, and keeps the receipts for the next run. */
  async abandon(): Promise<void> {
    await this.queue.suspend().catch(unlessUnavailable);
  }

  private async isHeldElsewhere(): Promise<boolean> {
    if (this.dispatcher.trouble) return true;
    const survey = await this.queue.survey().catch(unlessUnavailable);
    return !survey || survey.taken.size > 0 || survey.delivered.size > 0;
  }

  private async runStage(sources: TrialSource[], signal: AbortSignal): Promise<void> {
    const { entries } = this.context.plan;
    const feeds = sources.map((source) => new Feed(source, entries[source.lane.entry]!, this.ledger, sources.length));
    this.feeds.push(...feeds);
    await this.dispatcher.drive(feeds, signal, () => this.tick());
  }

  private tick(): void {
    const progress = this.progress();
    this.settings.onProgress?.(progress);
    if (performance.now() - this.savedAt < SAVE_MS) return;
    this.savedAt = performance.now();
    updateRun(this.store, this.record, { state: "running", progress });
  }

  private tally(): Tally {
    const sum = (key: keyof Tally): number => this.feeds.reduce((total, feed) => total + feed.source.tally[key], 0);
    return { planned: sum("planned") + this.unchosen, done: sum("done"), failed: sum("failed") };
  }

  private progress(): Progress {
    // Time spent waiting for the first worker says nothing about the pace.
    if (this.ran === 0 && this.fleet.slots === 0) this.rate = new RateMeter();
    this.rate.add(this.ran - this.rated);
    this.rated = this.ran;
    const tally = this.tally();
    const rate = this.rate.perSecond();
    const { flights } = this.dispatcher;
    const stopped = this.feeds.filter((feed) => feed.isStopped).map((feed) => this.describeStop(feed));
    return {
      ...tally,
      ran: this.ran,
      rate,
      secondsLeft: rate > 0 ? (tally.planned - tally.done) / rate : null,
      workers: this.fleet.describe(),
      obstacles: this.obstacles(),
      overlong: this.fleet.overlong(flights),
      givenUp: [...stopped, ...flights.describeGivenUp()],
    };
  }

  private describeStop({ entry, firstFailure, source }: Feed): string {
    const error = errorOf(this.store, firstFailure!);
    return `${entry.name} was stopped, since its first ${source.tally.failed} trials all failed: ${error}`;
  }

  private obstacles(): string[] {
    if (this.dispatcher.trouble) return [`${this.dispatcher.trouble}; waiting for it`];
    const { search } = this.context.plan;
    const open = this.feeds.filter(({ source: { tally } }) => tally.done < tally.planned);
    const isAdaptive = search.strategy !== "grid" && search.strategy !== "random";
    if (!isAdaptive || open.length === 0 || open.some((feed) => feed.source.isFixed)) return this.fleet.obstacles();
    const usable = open.reduce((sum, feed) => sum + search.parallel * feed.entry.cores, 0);
    const idle = `parallel: ${search.parallel} is enough for ${usable} of ${this.fleet.slots} slots; raise it to keep the rest busy`;
    return [...this.fleet.obstacles(), ...(usable < this.fleet.slots ? [idle] : [])];
  }
}

function isComplete(source: TrialSource): boolean {
  const isFull = ({ planned, done }: Tally): boolean => done >= planned;
  return isFull(source.tally) || (source.recount !== undefined && isFull(source.recount()));
}
