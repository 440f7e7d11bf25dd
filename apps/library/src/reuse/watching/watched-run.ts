// Wraps a run: has solver processes watch its inputs, stops it at an edit, and records evidence for the next run.
import { hostname } from "node:os";
import {
  type Batch,
  hashBytes,
  hashData,
  hashSchema,
  InputError,
  Memo,
  messageOf,
  type Progress,
  type SolverRef,
} from "@sweeplab/core";
import type { Broker } from "@sweeplab/queue";
import { lastFinishedAt, type Revision, type Store } from "@sweeplab/store";
import { dataOf } from "@sweeplab/user-solvers";
import { type Input, type OwnEntry, saveAll, writerOf } from "../evidence.ts";
import { canCache } from "../files/host-cache.ts";
import { stampsOf } from "../files/stamps.ts";
import { refreshInputs } from "../identity/inputs.ts";
import { isPresumedOutput } from "../identity/outputs.ts";
import { settleOutputs } from "../identity/settle.ts";
import { onAgreeingWorkers, type Prober, withWatch } from "../review/probers.ts";
import type { ReuseCheck } from "../review/reuse-check.ts";
import { noteSaved } from "../review/saved-files.ts";
import type { Surroundings, Survey } from "../surroundings/surroundings.ts";
import { requestFor, surveyWith } from "../surroundings/surveying.ts";
import { surveySurroundings } from "../surroundings/surveyor.ts";
import { gatedQueue } from "./gated-queue.ts";
import { CHANGED, type WatchedPath, type WatchList } from "./input-watch.ts";

/** How long the end of a run waits for a worker to describe its surroundings. */
const SURVEY_WAIT_MS = { forWorker: 1500, forAnswer: 20_000 };

/** What the wrapped run has to use. */
export interface Watched {
  revision: Revision;
  broker: Broker;
  signal: AbortSignal;
  /** Gives the progress to show. */
  onProgress(progress: Progress): Progress;
}

export class WatchedRun {
  private readonly stop = new AbortController();
  /** This host's surroundings. Workers may read the same scripts from a shared file system. */
  private readonly surveys = new Map<OwnEntry, Survey>();
  /** The names of all its solvers in the host's cache. */
  private readonly writers: string[];
  /** When the first batch was sent. Entries with the same solver thus get the same list, and load that solver once. */
  private sendingSince: number | undefined;
  private isCheckingEdit = false;

  constructor(
    private readonly store: Store,
    private readonly revision: Revision,
    private readonly check: ReuseCheck,
    /** Whether trials may run on other hosts. */
    private readonly hasWorkers: boolean,
  ) {
    this.writers = [...new Set(check.own.map(writerOf))];
  }

  async run<Summary extends { ran: number }>(
    broker: Broker,
    run: (watched: Watched) => Promise<Summary>,
  ): Promise<Summary> {
    const { check, stop } = this;
    const signal = AbortSignal.any([stop.signal, ...(check.options.signal ? [check.options.signal] : [])]);
    const since = Date.now();
    if (signal.aborted) {
      // No trial will start, so there is nothing to watch.
      this.save(undefined);
      return run({ revision: this.revision, broker, signal, onProgress: (progress) => progress });
    }
    this.save(since);
    const memo = new Memo();
    for (const own of check.own) {
      const reviewed = check.options.isLocal ? check.surveys.get(own) : undefined;
      this.surveys.set(own, reviewed ?? (await surveySurroundings(requestFor(own, check.read, ""), memo)));
    }
    const [ended, overdue] = [new AbortController(), new AbortController()];
    const reviewing = check.isReviewed ? undefined : this.reviewMeanwhile(since, ended.signal, overdue.signal);
    const onProgress = (progress: Progress): Progress => {
      void this.stopIfEdited(progress.obstacles);
      // The run is about to stop, and says why itself.
      const isEdit = !this.hasWorkers && progress.obstacles.some((line) => line.includes(CHANGED));
      return isEdit ? { ...progress, obstacles: [] } : progress;
    };
    const [outcome] = await Promise.allSettled([run({ ...this.withWatchLists(broker), signal, onProgress })]);
    const ran = outcome.status === "fulfilled" ? outcome.value.ran : 0;
    const isWorthWaiting = ran > 0 && !signal.aborted;
    const timers = [
      setTimeout(() => ended.abort(), isWorthWaiting ? SURVEY_WAIT_MS.forWorker : 0),
      setTimeout(() => overdue.abort(), isWorthWaiting ? SURVEY_WAIT_MS.forAnswer : 0),
    ];
    await reviewing;
    for (const timer of timers) clearTimeout(timer);
    if (outcome.status === "rejected") {
      if (!messageOf(outcome.reason).includes(CHANGED)) throw outcome.reason;
      stop.abort(editError(messageOf(outcome.reason)));
    }
    const hasNewWrites = await this.settle(since, signal, ran);
    stop.signal.throwIfAborted();
    if (hasNewWrites && ran > 0 && !signal.aborted) {
      // The solver's outputs, most likely. A probe shows if one was an input that somebody edited.
      check.findReusable();
      await check.withProber(AbortSignal.timeout(SURVEY_WAIT_MS.forWorker), (prober) => check.review(prober, signal));
      this.save(undefined);
    }
    return (outcome as PromiseFulfilledResult<Summary>).value;
  }

  private async reviewMeanwhile(since: number, ended: AbortSignal, overdue: AbortSignal): Promise<void> {
    try {
      await this.check.withProber(ended, (prober) => this.check.review(prober, overdue));
      this.save(since);
    } catch (error) {
      this.stop.abort(error);
    }
  }

  /**
   * The lists travel like a solver's files, but are no part of the stored plan, since they grow as outputs are learnt.
   * No trial is sent before the review, which settles the surroundings that every worker must have.
   */
  private withWatchLists(broker: Broker): Pick<Watched, "revision" | "broker"> {
    const lists = new Map<string, Uint8Array>();
    const entries = [...this.revision.plan.entries];
    // A placeholder hash identifies each entry's batches, until its list can be made.
    const marked = new Map(this.check.own.map((own) => [hashData(["entry", own.position]), own]));
    for (const [watch, { position, entry }] of marked) {
      entries[position] = { ...entry, solver: { ...entry.solver, code: { ...entry.solver.code!, watch } } };
    }
    const solvers = new Map<OwnEntry, SolverRef>();
    const complete = (batch: Batch): Batch => {
      const own = marked.get(batch.solver.code?.watch ?? "");
      if (own && !solvers.has(own)) solvers.set(own, this.watchedSolverOf(own, lists));
      return own ? { ...batch, solver: solvers.get(own)! } : batch;
    };
    return {
      revision: { ...this.revision, plan: { ...this.revision.plan, entries } },
      broker: {
        openRun: (manifest, read) => {
          const queue = broker.openRun(manifest, (hash) => (lists.has(hash) ? [lists.get(hash)!] : read(hash)));
          return gatedQueue(manifest.queue, queue, () => this.check.isReviewed, complete);
        },
        openWork: () => broker.openWork(),
        workers: () => broker.workers(),
        close: () => broker.close(),
      },
    };
  }

  /** Adds its list to `lists`, by hash. */
  private watchedSolverOf(own: OwnEntry, lists: Map<string, Uint8Array>): SolverRef {
    const list = this.watchListOf(own);
    if (list.paths.length === 0 && !list.expected) return own.entry.solver;
    const content = Buffer.from(JSON.stringify(list));
    const watch = hashBytes(content);
    lists.set(watch, content);
    return withWatch(own.entry.solver, watch);
  }

  private watchListOf(own: OwnEntry): WatchList {
    const { inputs, outputs } = own.evidence;
    const writer = writerOf(own);
    this.sendingSince ??= Date.now();
    return {
      paths: [...inputs.filter((input) => !isPresumedOutput(input)), ...this.usedCodeOf(own)],
      outputs,
      writer,
      otherWriters: this.writers.filter((other) => other !== writer),
      host: hostname(),
      dataFolders: dataOf(own.entry.solver).folders,
      since: this.sendingSince,
      expected: this.hasWorkers ? this.check.expectedFor(own) : undefined,
    };
  }

  private usedCodeOf(own: OwnEntry): WatchedPath[] {
    const survey = this.surveys.get(own)!;
    return [...survey.stamps].flatMap(([label, { file }]) => {
      const { isUsed, digest } = survey.parts[label]!;
      return isUsed && hashSchema.safeParse(digest).success
        ? { path: file, label, role: "program" as const, files: { "": digest } }
        : [];
    });
  }

  /** A worker whose own copy differs only stays away. If this host sees the change too, no worker can go on. */
  private async stopIfEdited(obstacles: readonly string[]): Promise<void> {
    const complaint = obstacles.find((line) => line.includes(CHANGED));
    if (complaint === undefined || this.isCheckingEdit) return;
    this.isCheckingEdit = true;
    for (const own of this.check.own) {
      const stamps = [...this.surveys.get(own)!.stamps].filter(([label]) => complaint.includes(label));
      const inputs = own.evidence.inputs.map((input) => ({ ...input }));
      const changed = await refreshInputs({ ...own, evidence: { ...own.evidence, inputs } });
      const isSeenHere =
        changed.some((file) => complaint.includes(file)) ||
        stamps.some(([, { file, text }]) => stampsOf(file).get("")?.text !== text);
      if (isSeenHere) this.stop.abort(editError(complaint));
    }
    this.isCheckingEdit = false;
  }

  /** Gives whether a file that was there at the start changed for the first time. */
  private async settle(since: number, signal: AbortSignal, ran: number): Promise<boolean> {
    const { check, store, revision, writers } = this;
    // A result is stored only if its process found the inputs unchanged, or written by the solver.
    const trustsResults = (this.hasWorkers || !canCache()) && !this.stop.signal.aborted;
    for (const own of ran > 0 || signal.aborted ? check.own : []) {
      const entry = { revision: revision.id, position: own.position };
      const wasOwn = (input: Input, changedAt: number): boolean =>
        trustsResults && changedAt <= lastFinishedAt(store, entry, input);
      await settleOutputs(own.evidence, { since, until: Infinity, writers: [writerOf(own), ...writers], wasOwn });
    }
    let hasNewWrites = false;
    const hasFiles = ({ parts }: Surroundings): boolean => Object.values(parts).some(({ kind }) => kind === "file");
    let isSettled = ran === 0 && !signal.aborted && ![...check.surveys.values()].some(hasFiles);
    if (!isSettled && (check.options.isLocal || !signal.aborted)) {
      await check.withProber(AbortSignal.timeout(SURVEY_WAIT_MS.forWorker), async (prober) => {
        const memo = new Memo();
        for (const own of check.own) if (await this.noteWrites(own, prober, memo)) hasNewWrites = true;
        isSettled = true;
      });
    }
    this.save(isSettled ? undefined : since);
    return hasNewWrites;
  }

  private async noteWrites(own: OwnEntry, anyProber: Prober, memo: Memo): Promise<boolean> {
    const prober = onAgreeingWorkers(anyProber, own, this.check.expectedFor(own));
    const before = this.check.surveys.get(own);
    const signal = AbortSignal.timeout(SURVEY_WAIT_MS.forAnswer);
    const after = before && (await surveyWith(prober, requestFor(own, this.check.read, before.salt), memo, signal));
    if (!before || after?.host !== before.host) return false;
    const known = new Set(own.evidence.written);
    const files = Object.entries({ ...before.parts, ...after.parts }).flatMap(([label, { kind }]) =>
      kind === "file" ? label : [],
    );
    const changed = files.filter((label) => before.parts[label]?.digest !== after.parts[label]?.digest);
    noteSaved(own, changed, before, after);
    own.evidence.written = [...new Set([...files.filter((label) => known.has(label)), ...changed])];
    return changed.some((label) => !known.has(label) && label in before.parts);
  }

  private save(runningSince: number | undefined): void {
    for (const { evidence } of this.check.own) evidence.runningSince = runningSince;
    saveAll(this.store, this.revision.id, this.check.own);
  }
}

function editError(complaint: string): InputError {
  const file = complaint.slice(0, complaint.indexOf(CHANGED)).replace(/^.*?: /s, "");
  return new InputError(
    `${file}changed during the run, which was stopped so that two versions' results do not mix; run again to start ` +
      "on the new version, adding --fresh or --reuse if asked. If the solver itself writes it, list it under outputs:",
  );
}
