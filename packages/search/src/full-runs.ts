import type { Params } from "@sweeplab/core";
import { bestFirst } from "./best-first.ts";
import { blockAt, blockCount } from "./blocks.ts";
import type { Candidate } from "./candidates.ts";
import type { Limits, Proposal, SearchScope, Strategy } from "./strategy.ts";

/** A configuration and its costs so far, by block. */
export interface Entrant extends Candidate {
  costs: number[];
}

/** Chooses the configurations of a search that runs each of them in full. */
export interface Sampler {
  /** Undefined once the space has no more. */
  next(): Candidate | undefined;
  /** Called with each finished configuration, in the order of `next`. */
  learn?(finished: Entrant): void;
}

/** Runs each of a sampler's configurations on every instance with every seed. */
export class FullRuns implements Strategy {
  private readonly entrants: Entrant[] = [];
  private readonly blocks: number;
  private asked = 0;
  private told = 0;

  constructor(
    private readonly sampler: Sampler,
    private readonly scope: SearchScope,
    private readonly limits: Limits,
  ) {
    this.blocks = Math.min(blockCount(scope, 1), limits.trials);
  }

  ask(): Proposal | undefined {
    if (this.asked - this.told >= this.limits.untold) return undefined;
    const block = this.asked % this.blocks;
    if (block === 0) {
      const candidate = this.asked + this.blocks <= this.limits.trials ? this.sampler.next() : undefined;
      if (!candidate) return undefined;
      this.entrants.push({ ...candidate, costs: [] });
    }
    this.asked++;
    return { params: this.entrants.at(-1)!.params, ...blockAt(block, this.scope.instances) };
  }

  tell(cost: number): void {
    const entrant = this.entrants[Math.floor(this.told++ / this.blocks)]!;
    if (entrant.costs.push(cost) === this.blocks) this.sampler.learn?.(entrant);
  }

  finalists(count: number): Params[] {
    const finished = this.entrants.slice(0, Math.floor(this.told / this.blocks));
    return bestFirst(finished, ({ costs }) => costs)
      .slice(0, count)
      .map(({ params }) => params);
  }
}
