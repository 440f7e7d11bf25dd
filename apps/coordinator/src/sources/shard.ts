import type { Params, Shard, Tally } from "@sweeplab/core";
import {
  type Lane,
  newestAttempt,
  type Revision,
  type StoredConfiguration,
  setPlanned,
  type TrialResult,
} from "@sweeplab/store";
import { confirmTrials } from "../planning/counts.ts";
import { requestShare } from "../shards/requests.ts";
import { type LaneShare, Share } from "../shards/share.ts";
import { TRIALS_PER_DRAW } from "./grid.ts";
import { gridOrder } from "./grid-order.ts";
import { countDone, type SourceContext, type Trial, type TrialSource } from "./source.ts";

/** One source for each solver entry and budget, of one shard's trials. */
export function shardSources(context: SourceContext, revision: Revision, shard: Shard): TrialSource[] {
  const { store, plan, instances, requests } = context;
  const share = new Share(plan, instances, shard);
  const confirming = share.lanes.map(({ lane }) =>
    plan.confirm ? confirmTrials(plan, plan.entries[lane.entry]!, plan.confirm) : 0,
  );
  // The revision stands for the whole sweep, so that no report takes a shard's results for all.
  const planned = confirming.reduce((sum, count) => sum + count, share.wholeTrials);
  if (revision.planned === 0) store.writeLazily(() => setPlanned(store, revision.id, planned));
  return share.lanes.map((own) => {
    const configurations = store.writeLazily(() => requestShare(requests, revision, share, own));
    return new ShardSource(
      context,
      { ...own.lane, revision: revision.id, stage: "search" },
      share,
      own,
      configurations,
    );
  });
}

class ShardSource implements TrialSource {
  readonly isFixed = true;
  readonly tally: Tally = { planned: 0, done: 0, failed: 0, pruned: 0 };
  private readonly trials = this.inOrder();

  constructor(
    private readonly context: SourceContext,
    readonly lane: Lane,
    private readonly share: Share,
    private readonly own: LaneShare,
    /** One for each of the points. */
    private readonly configurations: StoredConfiguration[],
  ) {
    this.recount();
  }

  draw(): Trial[] | undefined {
    if (this.tally.done >= this.tally.planned) return undefined;
    const drawn: Trial[] = [];
    while (drawn.length < TRIALS_PER_DRAW) {
      const { done, value } = this.trials.next();
      if (done) break;
      drawn.push(value);
    }
    if (drawn.length === 0) return undefined;
    return this.context.store.read(() => drawn.filter((trial) => !this.resultOf(trial)));
  }

  finish(_: Trial, result: TrialResult): void {
    countDone(this.tally, result);
  }

  /** `tally` misses what another entry or sweep has stored for it meanwhile. */
  isComplete(): boolean {
    if (this.tally.done < this.tally.planned) this.recount();
    return this.tally.done >= this.tally.planned;
  }

  /** A shard sees too little to pick any. */
  finalists(): Params[] {
    return [];
  }

  private recount(): void {
    const { context, share, own, tally } = this;
    Object.assign(tally, { planned: own.trials, done: 0, failed: 0 });
    if (newestAttempt(context.store) === 0) return;
    context.store.read(() => {
      for (const [at, point] of own.points.entries()) {
        for (let index = share.countOf(own, point) - 1; index >= 0; index--) {
          const result = this.resultOf(this.trialAt(at, index));
          if (result) countDone(tally, result);
        }
      }
    });
  }

  /** As in a grid, with each configuration's trials cut into strips that stand in for its instances. */
  private *inOrder(): Generator<Trial, void> {
    const { share, own } = this;
    const counts = own.points.map((point) => share.countOf(own, point));
    const most = counts.reduce((a, b) => Math.max(a, b), 0);
    const strips = Math.min(most, this.context.instances.length);
    const length = Math.ceil(most / strips);
    for (const { configuration, instance: strip, firstSeed, lastSeed } of gridOrder(counts.length, strips, length)) {
      const end = Math.min(counts[configuration]!, strip * length + lastSeed + 1);
      for (let index = strip * length + firstSeed; index < end; index++) yield this.trialAt(configuration, index);
    }
  }

  private trialAt(point: number, index: number): Trial {
    const { instance, seed } = this.share.blockOf(this.own, this.own.points[point]!, index);
    return { configuration: this.configurations[point]!, instance: this.context.instances[instance]!, seed };
  }

  private resultOf({ configuration, instance, seed }: Trial): TrialResult | undefined {
    return this.context.results.ofTrial(configuration.id, instance.id, seed);
  }
}
