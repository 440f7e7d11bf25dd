// Before a run: reviews the stored results that it might reuse, and stops it if they are in doubt.

import type { Draft } from "@sweeplab/coordinator";
import { hashData, Memo, type Plan, ResultsInDoubt } from "@sweeplab/core";
import type { Broker } from "@sweeplab/queue";
import { hasPlan, latestRevision, latestRun, readBlob, revisionById, type Store } from "@sweeplab/store";
import type { HostGpus } from "@sweeplab/worker";
import { shortList } from "../../short-list.ts";
import { type OwnEntry, ownEntriesOf, predecessorsOf, type ReadBlob, writerOf } from "../evidence.ts";
import { blobsOf, identify } from "../identity/identify.ts";
import { fingerprintInputs, refreshInputs, settledEvidenceOf } from "../identity/inputs.ts";
import { mergeOutputs, outputsOf, rememberedOutputs } from "../identity/outputs.ts";
import { listingByWorkers } from "../identity/remote-data.ts";
import { disagreement, type Expected, referenceOf, variablesReferenceOf } from "../surroundings/agreement.ts";
import type { Survey } from "../surroundings/surroundings.ts";
import { newSalt, requestFor, surveyWith } from "../surroundings/surveying.ts";
import { surveySurroundings } from "../surroundings/surveyor.ts";
import { LocalProber, onAgreeingWorkers, type Prober, RemoteProber, WORKER_WAIT_MS } from "./probers.ts";
import { type Assessment, assessEntry, reviewEntry } from "./review.ts";
import { type Reusable, reusableBy } from "./stored-trials.ts";

const ADVICE =
  "run the sweep file with --fresh to start over, which keeps them in the history view, or add --reuse to accept them";

export interface CheckOptions {
  /** Whether trials run on this host. If not, workers run the probes. */
  isLocal: boolean;
  /** A service cannot keep a request waiting for a worker, so it reviews the results once one has come. */
  mayWait: boolean;
  isShard?: boolean;
  /** Given when the run starts its own workers. */
  startWorkers?: (() => void) | undefined;
  memoryBytes?: number;
  gpus: HostGpus;
  fresh?: boolean;
  reuse?: boolean;
  signal?: AbortSignal;
  log?(line: string): void;
}

interface Target {
  sweep: string;
  plan: Plan;
}

const describeDoubt = ({ entry }: OwnEntry, doubt: string): string =>
  `the stored results of ${entry.name} may no longer hold: ${doubt}`;

/** The parts of a plan that hold the fingerprints of its inputs. Asking for more trials leaves them as they are. */
const identitiesOf = ({ entries, instances }: Plan): string => hashData([entries, instances]);

function refuse(doubts: string[]): void {
  if (doubts.length > 0) throw new ResultsInDoubt([...doubts, ADVICE].join("\n"));
}

function takeOverRecord(store: Store, plan: Plan, own: OwnEntry, memo: Memo): Reusable {
  const { solver, gpus } = own.entry;
  const reusable = memo.get(["reusable", solver, gpus], () => reusableBy(store, plan, own.entry));
  const { surroundings, written, saved, isUnrepeatable, accepted, doubt } = reusable.earlier ?? {};
  Object.assign(own.evidence, { surroundings, written, saved, isUnrepeatable, accepted, doubt });
  return reusable;
}

/** For a dry run: throws as a run on this host would before its probes, and says where those would decide. */
export async function previewReview(
  store: Store,
  draft: Draft,
  all: readonly OwnEntry[],
  log: CheckOptions["log"],
): Promise<void> {
  const doubts: string[] = [];
  const [memo, read] = [new Memo(), blobsOf(draft, store)];
  for (const own of all) {
    const reusable = takeOverRecord(store, draft.plan, own, memo);
    if (reusable.trials.length === 0) continue;
    const request = requestFor(own, read, reusable.earlier?.surroundings?.salt ?? newSalt());
    const { doubt, changes } = assessEntry(own, reusable, await surveySurroundings(request, memo), request);
    const changed = shortList(changes.map(({ label }) => label));
    if (doubt) doubts.push(describeDoubt(own, doubt));
    else if (changed) log?.(`${own.entry.name}: ${changed} changed, so a run reuses results only if its probes agree`);
  }
  refuse(doubts);
}

/** The review of all of a run's own solvers. */
export class ReuseCheck {
  /** Each solver's surroundings when it was reviewed. */
  readonly surveys = new Map<OwnEntry, Survey>();
  /** This host's surroundings, if it only starts workers. They have to have the same variables. */
  private readonly surveysHere = new Map<OwnEntry, Survey>();
  isReviewed: boolean;
  private reusable = new Map<OwnEntry, Reusable>();

  private constructor(
    private readonly store: Store,
    private readonly broker: Broker,
    private readonly target: Target,
    readonly own: OwnEntry[],
    public read: ReadBlob,
    readonly options: CheckOptions,
  ) {
    this.isReviewed = own.length === 0;
  }

  /** Also completes the draft's identities. */
  static async ofDraft(store: Store, broker: Broker, draft: Draft, options: CheckOptions): Promise<ReuseCheck> {
    const listElsewhere = listingByWorkers(broker, store, draft, options);
    const own = await identify(draft, store, { ...options, listElsewhere });
    const check = new ReuseCheck(
      store,
      broker,
      { sweep: draft.name, plan: draft.plan },
      own,
      blobsOf(draft, store),
      options,
    );
    await check.reviewBeforeRun();
    // The draft's instances can be large, and are about to be stored.
    check.read = (hash, maxBytes) => readBlob(store, hash, maxBytes);
    return check;
  }

  /** A stored revision cannot take new identities, so a changed input stops it. */
  static async ofRevision(store: Store, broker: Broker, revision: Target, options: CheckOptions): Promise<ReuseCheck> {
    const { sweep, plan } = revision;
    const read: ReadBlob = (hash, maxBytes) => readBlob(store, hash, maxBytes);
    const all = ownEntriesOf(plan, read);
    const identities = identitiesOf(plan);
    const memo = new Memo();
    const identitiesIn = (id: number): string =>
      memo.get(["identities", id], () => identitiesOf(revisionById(store, id).plan));
    for (const own of all) {
      const predecessors = memo.get(["predecessors", own.entry.solver], () => predecessorsOf(store, own.entry));
      const recorded = predecessors.find(
        (one) =>
          one.recordedAt !== null &&
          one.sweep === sweep &&
          one.position === own.position &&
          identitiesIn(one.revision) === identities,
      );
      if (!recorded) {
        await fingerprintInputs([own], { store, plan, read, ...options });
        continue;
      }
      const { inputs, outputs } = await settledEvidenceOf(store, recorded, own);
      own.evidence = { inputs, outputs: outputsOf(inputs, mergeOutputs(outputs, rememberedOutputs([writerOf(own)]))) };
      const changed = await refreshInputs(own, options);
      if (changed.length === 0 || options.reuse) continue;
      throw new ResultsInDoubt(
        `${shortList(changed)} changed since the results of ${own.entry.name} were stored\nrun the sweep ` +
          "file again for the trials that this affects, with --fresh for all, or add --reuse to accept the results",
      );
    }
    const check = new ReuseCheck(store, broker, revision, all, read, options);
    await check.reviewBeforeRun();
    return check;
  }

  /** Calls `work` with a prober. If that needs a worker and none comes before `patience` aborts, it does nothing. */
  async withProber(patience: AbortSignal, work: (prober: Prober) => Promise<void>): Promise<void> {
    const { store, broker, target, read, options } = this;
    const prober = options.isLocal
      ? new LocalProber(read, options.gpus, options.memoryBytes)
      : new RemoteProber(broker, store, target, read);
    try {
      if (prober instanceof LocalProber || (await prober.waitForWorker(patience))) await work(prober);
    } finally {
      await prober.close();
    }
  }

  /** Notes which results are stored now, for the next review, and takes over what was recorded of them. */
  findReusable(): void {
    const memo = new Memo();
    this.reusable = new Map(this.own.map((own) => [own, takeOverRecord(this.store, this.target.plan, own, memo)]));
  }

  /** What a worker's surroundings have to agree with, once they have been surveyed here or on the first worker. */
  expectedFor(own: OwnEntry): Expected | undefined {
    const [here, survey] = [this.surveysHere.get(own), this.surveys.get(own)];
    const { written } = own.evidence;
    const references = [
      ...(here ? [variablesReferenceOf(here, written)] : []),
      ...(survey ? [referenceOf(survey, this.options.isLocal, written)] : []),
    ];
    const salt = references[0]?.surroundings.salt;
    return salt === undefined ? undefined : { request: requestFor(own, this.read, salt), references };
  }

  /** Throws if results are in doubt, unless told to `reuse` them. */
  async review(anyProber: Prober, signal: AbortSignal): Promise<void> {
    const { read, target, options } = this;
    const { reuse = false, log } = options;
    const proberFor = (own: OwnEntry): Prober => onAgreeingWorkers(anyProber, own, this.expectedFor(own));
    const assessments = new Map<OwnEntry, Assessment>();
    const [memo, sharedSalt] = [new Memo(), newSalt()];
    // Before any probe, since one entry's may write into another's folder.
    for (const [own, reusable] of this.reusable) {
      // Shards share a salt, so that a merge can compare their variables.
      const salt = options.isShard ? own.entry.solver.version : sharedSalt;
      const here = this.surveysHere.get(own);
      const request = requestFor(own, read, here?.salt ?? reusable.earlier?.surroundings?.salt ?? salt);
      if (!here && !options.isLocal && options.startWorkers)
        this.surveysHere.set(own, await surveySurroundings(request, memo));
      const survey = await surveyWith(proberFor(own), request, memo, signal);
      if (survey) this.surveys.set(own, survey);
      assessments.set(own, assessEntry(own, reusable, this.surveys.get(own), request));
    }
    if (signal.aborted) return;
    if (!reuse) refuse([...assessments].flatMap(([own, { doubt }]) => (doubt ? describeDoubt(own, doubt) : [])));
    for (const [own, assessment] of assessments) {
      const doubt = await reviewEntry(own, assessment, {
        plan: target.plan,
        prober: proberFor(own),
        signal,
        reuse,
        memo,
        log,
      });
      if (doubt && reuse) log?.(`accepted with --reuse, although ${describeDoubt(own, doubt)}`);
      else if (doubt) refuse([describeDoubt(own, doubt)]);
    }
    this.isReviewed = !signal.aborted;
  }

  private async reviewBeforeRun(): Promise<void> {
    if (this.isReviewed) return;
    const { isLocal, mayWait, startWorkers, log, signal = new AbortController().signal } = this.options;
    this.findReusable();
    if (signal.aborted) return;
    // Without stored results to check, the workers' surroundings are recorded once the run has begun.
    if (!isLocal && [...this.reusable.values()].every(({ trials }) => trials.length === 0)) return;
    const review = (prober: Prober): Promise<void> => this.review(prober, signal);
    const isFinished = !isLocal && this.isFinished() && !(startWorkers && (await this.haveVariablesChanged()));
    if (!isLocal && !isFinished) startWorkers?.();
    // A finished sweep is not worth starting workers for, and so none would come.
    const waitMs = isFinished && startWorkers ? 0 : WORKER_WAIT_MS;
    await this.withProber(AbortSignal.any([signal, AbortSignal.timeout(waitMs)]), review);
    if (this.isReviewed || signal.aborted) return;
    if (isFinished && startWorkers)
      log?.(
        "nothing is left to run, so no worker was started; the solver's files and variables were checked, without probes",
      );
    else if (isFinished)
      log?.("no worker is there to probe the stored results, so only the files that the sweep names were checked");
    else if (mayWait) {
      const advice = startWorkers ? "" : "; start one with: sweeplab worker --redis URL --allow-code";
      log?.(`waiting for a worker to probe the stored results${advice}`);
      await this.withProber(signal, review);
    }
  }

  /** Whether this host's variables differ from those that the stored results were computed with. */
  private async haveVariablesChanged(): Promise<boolean> {
    const memo = new Memo();
    for (const own of this.own) {
      const { surroundings, written } = own.evidence;
      if (!surroundings) continue;
      const here = await surveySurroundings(requestFor(own, this.read, surroundings.salt), memo);
      if (disagreement(variablesReferenceOf(here, written), surroundings) !== undefined) return true;
    }
    return false;
  }

  private isFinished(): boolean {
    const latest = latestRevision(this.store, this.target.sweep);
    return (
      latest !== undefined &&
      hasPlan(latest, this.target.plan) &&
      latestRun(this.store, latest.id)?.state === "finished"
    );
  }
}
