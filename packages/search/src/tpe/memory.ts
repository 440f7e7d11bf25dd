import { square } from "@sweeplab/stats";
import { bestFirst } from "../best-first.ts";
import type { Candidate } from "../candidates.ts";
import type { SearchScope } from "../strategy.ts";

export const MAX_GOOD = 25;
/** Only the latest of the other configurations are remembered, so a proposal's cost does not grow with the search. */
export const MAX_BAD = 100;
/** Finished configurations are sifted this many at a time. */
const CHUNK = 1000;

/** Configurations are alike when their positions differ by less than this, as a root mean square. */
const ALIKE = 0.15;

/** The best of each group of alike configurations, the best last. */
export function bestOfAlike(finished: readonly Candidate[], scope: SearchScope): Candidate[] {
  const kept: Candidate[] = [];
  for (const candidate of bestFirst(finished, scope)) {
    if (!kept.some((other) => areAlike(other.point, candidate.point))) kept.push(candidate);
    if (kept.length === MAX_GOOD + MAX_BAD) break;
  }
  return kept.reverse();
}

const areAlike = (a: Float64Array, b: Float64Array): boolean =>
  a.reduce((total, position, axis) => total + (square(position - b[axis]!) || 0), 0) <= square(ALIKE) * a.length;

/** Recalls what a new sampler should know of a search's finished configurations, without ranking them all again. */
export class Memory {
  /** The best among the first `sifted`, which is whole chunks, so it does not depend on when `recall` was called. */
  private best: Candidate[] = [];
  private sifted = 0;

  constructor(
    private readonly finished: readonly Candidate[],
    private readonly scope: SearchScope,
  ) {}

  /** The best of all, and the latest. */
  recall(): Candidate[] {
    const { finished } = this;
    for (; this.sifted + CHUNK <= finished.length; this.sifted += CHUNK) this.best = this.withNextChunk();
    return [...new Set([...this.withNextChunk(), ...finished.slice(-MAX_BAD)])];
  }

  private withNextChunk(): Candidate[] {
    return bestFirst([...this.best, ...this.finished.slice(this.sifted, this.sifted + CHUNK)], this.scope).slice(
      0,
      MAX_GOOD,
    );
  }
}
