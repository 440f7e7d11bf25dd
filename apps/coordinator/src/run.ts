import {
  type Confirmation,
  defaultConfirmation,
  hasUserCode,
  type PendingWorker,
  type Progress,
  type RunState,
  type Shard,
  shardText,
  type Tally,
} from "@sweeplab/core";
import { answerFileCall, type Broker, unlessUnavailable } from "@sweeplab/queue";
import {
  addRun,
  doneAfter,
  fileFolderOf,
  hasStage,
  instancesOf,
  LimitedResults,
  markConfirmedEarly,
  newestAttempt,
  RequestWriter,
  ResultReader,
  type Revision,
  RunFiles,
  readBlobPieces,
  SoughtFileReader,
  type Store,
  type StoredRun,
  tallyRevision,
  updateRun,
} from "@sweeplab/store";
import type { DispatchContext } from "./dispatch/context.ts";
import { Dispatcher } from "./dispatch/dispatcher.ts";
import { LaneBatcher } from "./dispatch/lane-batcher.ts";
import { PendingTrials } from "./dispatch/pending-trials.ts";
import { SendWindow } from "./dispatch/send-window.ts";
import { SentBatches } from "./dispatch/sent-batches.ts";
import { FileKeeper } from "./files/file-keeper.ts";
import { manifestOf } from "./manifest.ts";
import { Fleet } from "./monitor/fleet.ts";
import { LiveTrials } from "./monitor/live-trials.ts";
import { ParallelAdvice } from "./monitor/parallel-advice.ts";
import { ProgressMeter } from "./monitor/progress.ts";
import { confirmTrials } from "./planning/counts.ts";
import { completeRequests } from "./shards/requests.ts";
import { shardSources } from "./sources/shard.ts";
import type { TrialSource } from "./sources/source.ts";
import { confirmSources, searchSources } from "./sources/stages.ts";
import { Pace, secondsToConfirm, type TimeLimit } from "./time-limit.ts";

const SAVE_MS = 1000;

export interface RunSettings {
  /** For a run that carries on another, whose results it does not count as reused: that one's `storedBefore`. */
  storedBefore?: number | undefined;
  /** Search no further, and confirm the present finalists, even if the sweep file does not ask for that. */
  confirmOnly: boolean;
  timeLimit?: TimeLimit | undefined;
  /** Run only this share of the search, and confirm nothing. */
  shard?: Shard | undefined;
  /** Given when the run starts its own workers. */
  pendingWorkers?: (() => PendingWorker[]) | undefined;
  /** Called repeatedly while trials wait for a worker or run, and so never in a run that has nothing to do. */
  onWork?: (() => void) | undefined;
  onProgress?(progress: Progress): void;
}

/** One coordinator's work on one revision: its search, then its confirmation. Hold the sweep's lock throughout. */
export class Run {
  readonly queueName: string;
  /** Whether its time for searching was up, with finalists still to confirm. */
  owesConfirmation = false;
  /** The newest attempt from before it began. Results up to that one count as reused. */
  storedBefore: number;
  private readonly record: StoredRun;
  private readonly context: DispatchContext;
  private readonly dispatcher: Dispatcher;
  private readonly meter: ProgressMeter;
  private readonly advice: ParallelAdvice;
  private readonly confirmation: Confirmation | null;
  private readonly ending = new AbortController();
  private answering: Promise<void> | undefined;
  private hasPostponed = false;
  private savedAt = -Infinity;

  constructor(
    private readonly store: Store,
    private readonly revision: Revision,
    broker: Broker,
    private readonly settings: RunSettings,
  ) {
    const { id, plan } = revision;
    const wantsConfirming = settings.confirmOnly || hasStage(store, id, "confirm");
    const confirmation = plan.confirm ?? (wantsConfirming ? defaultConfirmation(plan.objective) : null);
    const { shard } = settings;
    this.confirmation = shard ? null : confirmation;
    if (!shard) completeRequests(store, revision);
    this.record = addRun(store, id, shard && shardText(shard));
    this.storedBefore = settings.storedBefore ?? newestAttempt(store);
    const manifest = manifestOf(store, revision, this.record.token);
    this.queueName = manifest.queue;
    const results = new ResultReader(store, revision);
    const limitedResults = new LimitedResults(store, results, revision);
    const pending = new PendingTrials(results, newestAttempt(store), limitedResults);
    this.context = {
      store,
      plan,
      instances: instancesOf(store, id),
      results,
      limitedResults,
      requests: new RequestWriter(store),
      run: this.record.token,
      queue: broker.openRun(manifest, (hash) => readBlobPieces(store, hash)),
      fleet: new Fleet(manifest.queue, settings.pendingWorkers !== undefined),
      live: new LiveTrials(store, id, this.record.token),
      pending,
      sent: new SentBatches(pending),
      window: new SendWindow(),
      onWork: settings.onWork,
      keeper: new FileKeeper(store, revision, confirmation, shard !== undefined),
    };
    this.dispatcher = new Dispatcher(this.context);
    this.meter = new ProgressMeter(this.context, revision, this.record.shard);
    this.advice = new ParallelAdvice(plan);
  }

  /** How many trials have been run for it so far. */
  get ran(): number {
    return this.context.pending.ran;
  }

  /** Resolves when nothing more can be done, or soon after `signal` aborts. Call `end` afterwards, or `abandon` if it threw. */
  async drive(signal: AbortSignal): Promise<void> {
    const { plan, run, queue, keeper } = this.context;
    if (!hasUserCode(plan)) return this.runStages(signal);
    fileFolderOf(this.store).fetchFromEarlierFolders();
    const files = new RunFiles(this.store, run);
    this.answering = queue.answer((call) => answerFileCall(files, call), this.ending.signal);
    await this.runStages(signal);
    if (signal.aborted || this.owesConfirmation) return;
    // Which configurations are the best is known only after the merge.
    if (this.settings.shard) keeper.tidy(this.ran, true);
    else {
      if (!this.hasPostponed) keeper.settle();
      await this.rerunForFiles(signal);
    }
    if (!signal.aborted) keeper.clearUnnamed();
  }

  private async runStages(signal: AbortSignal): Promise<void> {
    const { context, confirmation, meter } = this;
    // Receipts for an earlier run go in first, so that the sources count them as stored.
    await this.dispatcher.receipts.drain().catch(unlessUnavailable);
    this.storedBefore = this.settings.storedBefore ?? newestAttempt(this.store);
    const { shard } = this.settings;
    const searches = this.lanesOf(
      shard ? shardSources(context, this.revision, shard) : searchSources(context, this.revision.id),
    );
    for (const { entry } of searches)
      if (confirmation) meter.unchosen += confirmTrials(context.plan, entry, confirmation);
    if (!this.settings.confirmOnly) await this.search(searches, signal);
    if (!confirmation || signal.aborted || this.hasPostponed) return;
    const confirmations = confirmSources(context, this.revision, this.confirmable(searches), confirmation);
    meter.unchosen = 0;
    await this.runStage(this.lanesOf(confirmations), signal, () => 0);
  }

  /** The best trials lack their files if they ran before `keep` was added, for another sweep, or while far behind. */
  private async rerunForFiles(signal: AbortSignal): Promise<void> {
    const { context, settings } = this;
    const sources = context.keeper.rerunSources(context.instances);
    if (sources.length === 0) return;
    // These trials finish when their files arrive. Their results stay as they are.
    const reader = new SoughtFileReader(this.store);
    const pending = new PendingTrials(reader, reader.newest, context.limitedResults);
    const lanes = sources.map((source) => new LaneBatcher(source, context.plan.entries[source.lane.entry]!, pending));
    const dispatcher = new Dispatcher({ ...context, pending, sent: new SentBatches(pending) });
    const timeUp = new AbortController();
    await dispatcher.drive(lanes, AbortSignal.any([signal, timeUp.signal]), () => {
      const { done } = this.report(dispatcher.trouble, [
        "running the best trials again, for the files that keep names",
      ]);
      if (settings.timeLimit?.isUp(done)) timeUp.abort();
    });
  }

  /** Stores the receipts that still wait, records how the run ended, and clears its queue away. */
  async end(state: Exclude<RunState, "running">): Promise<Progress> {
    const { store, dispatcher } = this;
    const { queue, pending } = this.context;
    try {
      this.ending.abort();
      await this.answering;
      if (!dispatcher.trouble) await dispatcher.receipts.drain().catch(unlessUnavailable);
      pending.follow();
      const [exact, countedThrough] = store.read(() => [this.countExactly(), newestAttempt(store)] as const);
      const last = this.meter.measure(this.advice.text ? [this.advice.text] : []);
      const planned = Math.max(exact.planned, last.planned);
      const postponed = this.hasPostponed && state === "finished" ? planned - exact.done : 0;
      const ran = this.countRan(exact.done, countedThrough);
      const progress = { ...last, ...exact, ran, planned, postponed, secondsLeft: null, running: [], overlong: [] };
      // The run has done what was asked of it, but its sweep is not finished.
      updateRun(store, this.record, { state: postponed > 0 ? "paused" : state, progress, countedThrough });
      return progress;
    } finally {
      // Workers that are in the middle of a batch then still have somewhere to leave its results.
      const isResumable = state !== "finished" && state !== "cancelled" && (await this.isHeldElsewhere());
      await (isResumable ? queue.suspend() : queue.destroy()).catch(unlessUnavailable);
    }
  }

  /** Leaves the database alone, since it may be what failed, and keeps the receipts for the next run. */
  async abandon(): Promise<void> {
    this.ending.abort();
    await this.answering;
    await this.context.queue.suspend().catch(unlessUnavailable);
  }

  /** One attempt can be the result of several trials, as when two entries or both stages ask for it. */
  private countRan(done: number, newest: number): number {
    if (newest === this.storedBefore) return 0;
    if (this.storedBefore === 0 || this.ran === done) return done;
    return Math.min(done, doneAfter(this.store, this.revision.id, this.storedBefore));
  }

  private countExactly(): Tally {
    if (!this.settings.shard) return tallyRevision(this.store, this.revision.id);
    // This makes a shard's sources count again.
    for (const { source } of this.meter.lanes) source.isComplete();
    return this.meter.tally();
  }

  private async isHeldElsewhere(): Promise<boolean> {
    if (this.dispatcher.trouble) return true;
    const survey = await this.context.queue.survey().catch(unlessUnavailable);
    return !survey || survey.taken.size > 0 || survey.delivered.size > 0;
  }

  private lanesOf(sources: TrialSource[]): LaneBatcher[] {
    const { plan, pending } = this.context;
    const lanes = sources.map(
      (source) => new LaneBatcher(source, plan.entries[source.lane.entry]!, pending, sources.length),
    );
    this.meter.lanes.push(...lanes);
    return lanes;
  }

  private async search(lanes: LaneBatcher[], signal: AbortSignal): Promise<void> {
    const { advice, confirmation } = this;
    const { plan, fleet } = this.context;
    const pace = new Pace(performance.now());
    const slots = (): number => lanes.reduce((most, { entry }) => Math.max(most, fleet.slotsFor(entry)), 0);
    const reserve = (): number => (confirmation ? secondsToConfirm(plan, confirmation, lanes, slots(), pace) : 0);
    await this.runStage(lanes, signal, reserve, () => {
      advice.sample(lanes, slots());
      pace.record(this.ran, performance.now());
    });
    this.owesConfirmation = this.hasPostponed && confirmation !== null;
    if (advice.text || this.ran === 0) return;
    advice.judge();
    if (advice.text) this.report();
  }

  /** Ends early when no more than `reserve()` seconds are left of the time limit. */
  private async runStage(lanes: LaneBatcher[], signal: AbortSignal, reserve: () => number, onTick?: () => void) {
    const timeUp = new AbortController();
    await this.dispatcher.drive(lanes, AbortSignal.any([signal, timeUp.signal]), () => {
      onTick?.();
      this.context.keeper.tidy(this.ran);
      const { done, planned } = this.report();
      if (done < planned && this.settings.timeLimit?.isUp(done, reserve())) timeUp.abort();
    });
    this.hasPostponed ||= timeUp.signal.aborted;
  }

  /** A search that was stopped, only failed or has lost a trial has no finalists to trust, unless the user asks for its present ones. */
  private confirmable(searches: LaneBatcher[]): TrialSource[] {
    return searches.flatMap(({ source, isStopped }) => {
      const hasOnlyFailures = source.tally.done === source.tally.failed;
      if (!isStopped && source.isComplete()) return hasOnlyFailures && !source.isFixed ? [] : source;
      if (!this.settings.confirmOnly) return [];
      this.hasPostponed = true;
      if (hasOnlyFailures) return [];
      markConfirmedEarly(this.store, this.revision.id);
      return source;
    });
  }

  private report(trouble = this.dispatcher.trouble, notes = this.context.keeper.warnings): Progress {
    const notices = [...this.context.fleet.obstacles(), ...(this.advice.text ? [this.advice.text] : []), ...notes];
    const unfinished = this.meter.lanes.filter((lane) => lane.isOpen || lane.underWay > 0).map(({ entry }) => entry);
    const waits = this.context.fleet.waitsForGpus(unfinished);
    const progress = this.meter.measure(trouble ? [`${trouble}; waiting for it`] : [...waits, ...notices]);
    if (waits.length > 0) progress.waitsForGpus = true;
    const pendingWorkers = this.settings.pendingWorkers?.();
    if (pendingWorkers?.length) progress.pendingWorkers = pendingWorkers;
    this.settings.onProgress?.(progress);
    if (performance.now() - this.savedAt >= SAVE_MS) {
      this.savedAt = performance.now();
      updateRun(this.store, this.record, { state: "running", progress });
    }
    return progress;
  }
}
