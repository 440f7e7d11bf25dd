import { canonicalJson } from "@sweeplab/core";
import type { LimitedResults, ResultReader, TrialResult } from "@sweeplab/store";
import type { Trial } from "../sources/source.ts";

/** Someone who waits for trials' results. */
export interface Requester {
  readonly isStopped: boolean;
  /** `trial` is the very object that it requested. */
  finish(trial: Trial, result: TrialResult): void;
  /** Takes back trials that have to be sent again. */
  putBack(pending: PendingTrial[]): void;
}

/** A trial that is on its way to a result. It runs once for each limit, however many solver entries want it. */
export interface PendingTrial {
  readonly trial: Trial;
  readonly requests: { requester: Requester; trial: Trial }[];
  isFinished: boolean;
  /** How often a worker took it and was never heard of again. */
  losses: number;
}

const keyOf = (configuration: number, instance: number, seed: number): string => `${configuration} ${instance} ${seed}`;
const keyOfTrial = ({ configuration, instance, seed }: Trial): string => keyOf(configuration.id, instance.id, seed);
const isLimitedAlike = (a: Trial, b: Trial): boolean =>
  a.limited === b.limited || canonicalJson(a.limited) === canonicalJson(b.limited);

/** The trials under way. They finish in one way only: by appearing in the attempts table, whoever wrote them. */
export class PendingTrials {
  /** How many have finished during this run. */
  ran = 0;
  private readonly pending = new Map<string, PendingTrial[]>();

  /** `cursor` is the newest attempt from before this run. */
  constructor(
    private readonly results: Pick<ResultReader, "follow">,
    private cursor: number,
    private readonly limitedResults: LimitedResults,
  ) {}

  /** Gives the trial back if it was not yet under way, and so has to be sent out. */
  request(trial: Trial, requester?: Requester): PendingTrial | undefined {
    const key = keyOfTrial(trial);
    const others = this.pending.get(key) ?? [];
    const existing = others.find((other) => isLimitedAlike(other.trial, trial));
    const pending = existing ?? { trial, requests: [], isFinished: false, losses: 0 };
    if (requester && !pending.requests.some((request) => request.requester === requester)) {
      pending.requests.push({ requester, trial });
    }
    if (existing) return undefined;
    this.pending.set(key, [...others, pending]);
    return pending;
  }

  /** Returns unfinished trials to whoever wants them. One that nobody has requested yet is forgotten until they do. */
  putBack(trials: PendingTrial[]): void {
    const byRequester = new Map<Requester, PendingTrial[]>();
    for (const pending of trials) {
      const { requests } = pending;
      const requester = (requests.find((request) => !request.requester.isStopped) ?? requests[0])?.requester;
      if (!requester) this.forget(keyOfTrial(pending.trial), pending);
      else if (byRequester.has(requester)) byRequester.get(requester)?.push(pending);
      else byRequester.set(requester, [pending]);
    }
    for (const [requester, returned] of byRequester) requester.putBack(returned);
  }

  /** Finishes the trials whose results have been stored since the last call. */
  follow(): void {
    this.cursor = this.results.follow(this.cursor, (result) => this.finish(result));
  }

  private finish(stored: TrialResult): void {
    const key = keyOf(stored.configuration, stored.instance, stored.seed);
    for (const pending of this.pending.get(key) ?? []) {
      const { limited } = pending.trial;
      const result = limited || stored.status === "pruned" ? this.limitedResults.ofTrial(stored, limited) : stored;
      if (!result) continue;
      this.forget(key, pending);
      pending.isFinished = true;
      if (pending.requests.length > 0) this.ran++;
      for (const { requester, trial } of pending.requests) requester.finish(trial, result);
    }
  }

  private forget(key: string, pending: PendingTrial): void {
    const others = this.pending.get(key)?.filter((other) => other !== pending) ?? [];
    if (others.length > 0) this.pending.set(key, others);
    else this.pending.delete(key);
  }
}
