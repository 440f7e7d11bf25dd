import { type Costs, dominates } from "@sweeplab/core";
import { mean } from "@sweeplab/stats";
import { blockAt } from "../blocks.ts";
import type { Candidate } from "../candidates.ts";
import type { SearchContext } from "../search.ts";

/** A configuration with its average for each objective. They are all Infinity after a failure. */
export interface Measured {
  candidate: Candidate;
  costs: Costs;
}

export const costsOf = ({ costs }: Measured): Costs => costs;

/** The configurations that have a result on each of some blocks, and their front. It follows the history. */
export class Archive {
  /** In the order in which they got their last result. */
  readonly all: Measured[] = [];
  front: Measured[] = [];
  private readonly blocks: ReadonlySet<number>;
  private readonly counts = new Map<Candidate, number>();
  private read = 0;

  constructor(
    private readonly context: SearchContext,
    blocks: readonly number[],
  ) {
    this.blocks = new Set(blocks);
  }

  /** Takes in the results that were told since the last call. */
  update(): this {
    const { told } = this.context.history;
    for (; this.read < told.length; this.read++) {
      const { candidate, block } = told[this.read]!;
      if (!this.blocks.has(block)) continue;
      const count = (this.counts.get(candidate) ?? 0) + 1;
      this.counts.set(candidate, count);
      if (count === this.blocks.size) this.add({ candidate, costs: this.averagesOf(candidate) });
    }
    return this;
  }

  private add(measured: Measured): void {
    this.all.push(measured);
    const { costs } = measured;
    if (costs[0] === Infinity || this.front.some((member) => dominates(member.costs, costs))) return;
    this.front = [...this.front.filter((member) => !dominates(costs, member.costs)), measured];
  }

  /** As core's front.ts combines seeds and instances. */
  private averagesOf({ costs, otherCosts }: Candidate): Costs {
    const { objectives, instances, aggregate } = this.context.scope;
    const cells = new Map<number, Costs[]>();
    for (const block of this.blocks) {
      if (costs.get(block) === Infinity) return Array.from({ length: objectives! }, () => Infinity);
      const { instance } = blockAt(block, instances);
      cells.set(instance, [...(cells.get(instance) ?? []), [costs.get(block)!, ...otherCosts!.get(block)!]]);
    }
    return Array.from({ length: objectives! }, (_, objective) => {
      const means = Array.from(cells.values(), (cell) => mean(cell.map((one) => one[objective]!)));
      if (aggregate !== "geomean") return mean(means);
      return Math.sign(means[0]!) * Math.exp(mean(means.map((cost) => Math.log(Math.abs(cost)))));
    });
  }
}
