import type { Params } from "@sweeplab/core";
import { bestFirst, promisingFirst } from "./best-first.ts";
import type { Candidate } from "./candidates.ts";
import type { History, Trial } from "./history.ts";
import type { Planner, SearchContext } from "./search.ts";
import type { SearchScope } from "./strategy.ts";

/** Runs configurations on every instance with every seed: the starts, those that have run in part, then new ones. */
export class FullRuns implements Planner {
  private readonly history: History;
  private readonly scope: SearchScope;
  private readonly trials: Iterator<Trial, void>;

  /** `sampled` gives new configurations, and is asked for one only when it will run. */
  constructor({ history, scope, candidates }: SearchContext, sampled: Iterator<Candidate, void>) {
    this.history = history;
    this.scope = scope;
    const partial = history.isFull ? [] : history.started.filter(({ costs }) => costs.size < history.blocks);
    const ordered = partial.length > 1 ? promisingFirst(partial, history.told) : partial;
    this.trials = this.plan([...candidates.takeStarts(), ...ordered], sampled);
  }

  next(): Trial | undefined {
    return this.trials.next().value ?? undefined;
  }

  finalists(count: number): Params[] {
    const { finished, started, told } = this.history;
    const best = bestFirst(finished, this.scope).slice(0, count);
    const partial = best.length < count ? started.filter((candidate) => candidate.told > 0) : [];
    return [...new Set([...best, ...promisingFirst(partial, told)])].slice(0, count).map(({ params }) => params);
  }

  private *plan(first: readonly Candidate[], sampled: Iterator<Candidate, void>): Generator<Trial, void> {
    const { history } = this;
    // A lone configuration may have more blocks than the search has trials.
    const blocks = Math.min(history.blocks, history.trials);
    for (const candidate of first) if (blocks - candidate.costs.size <= history.left) yield* this.missing(candidate);
    while (history.left >= blocks) {
      const candidate = sampled.next().value;
      if (!candidate) return;
      yield* this.missing(candidate);
    }
  }

  private *missing(candidate: Candidate): Generator<Trial, void> {
    for (let block = 0; block < this.history.blocks; block++) {
      if (!candidate.costs.has(block)) yield { candidate, block };
    }
  }
}
