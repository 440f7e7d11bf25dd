import { type Params, Random } from "@sweeplab/core";
import { Candidates } from "./candidates.ts";
import { latinHypercube } from "./latin-hypercube.ts";
import type { Proposal, SearchScope, SearchSettings, Strategy } from "./strategy.ts";

const MAX_UNTOLD = 20_000;

/** How many trials `random` and `tpe` give each configuration: every instance with every seed. */
export const trialsPerConfiguration = ({ instances, seeds = 1, deterministic }: SearchScope): number =>
  instances * (deterministic ? 1 : seeds);

/** Runs the default configuration and a Latin hypercube of others, each on every instance and seed. */
export class RandomSearch implements Strategy {
  private readonly configurations: Params[] = [];
  private readonly costs: number[] = [];
  private readonly proposals: Iterator<Proposal>;
  private asked = 0;

  constructor(
    settings: SearchSettings,
    private readonly scope: SearchScope,
  ) {
    this.proposals = this.propose(settings);
  }

  ask(): Proposal | undefined {
    if (this.asked - this.costs.length >= MAX_UNTOLD) return undefined;
    const { done, value } = this.proposals.next();
    if (!done) this.asked++;
    return value;
  }

  tell(cost: number): void {
    this.costs.push(cost);
  }

  finalists(count: number): Params[] {
    const each = trialsPerConfiguration(this.scope);
    const finished = this.configurations.slice(0, Math.floor(this.costs.length / each));
    const ranks = finished.map(() => 0);
    for (let block = 0; block < each; block++) {
      const cost = (index: number): number => this.costs[index * each + block]!;
      const order = [...finished.keys()].sort((a, b) => cost(a) - cost(b) || 0);
      for (const [rank, index] of order.entries()) ranks[index]! += rank;
    }
    const order = [...finished.keys()].sort((a, b) => ranks[a]! - ranks[b]!);
    return order.slice(0, count).map((index) => finished[index]!);
  }

  private *propose({ trials, seed }: SearchSettings): Generator<Proposal> {
    const { space, instances } = this.scope;
    const each = trialsPerConfiguration(this.scope);
    const count = Math.floor(trials / each);
    const random = Random.of("random", seed);
    const candidates = new Candidates(space);
    const points = latinHypercube(count - 1, space.dimensions.length, random);
    for (let index = 0; index < count; index++) {
      const candidate =
        index === 0
          ? candidates.takeDefault()
          : (candidates.takeAt(points.next().value) ?? candidates.takeAny(() => random.float()));
      if (!candidate) return;
      this.configurations.push(candidate.params);
      for (let block = 0; block < each; block++) {
        yield { params: candidate.params, instance: block % instances, seed: Math.floor(block / instances) + 1 };
      }
    }
  }
}
