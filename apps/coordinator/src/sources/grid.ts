import type { Params, Tally } from "@sweeplab/core";
import {
  type Attempt,
  bestParams,
  type Extent,
  type Lane,
  requestedConfigurations,
  type StoredConfiguration,
  tallyLane,
} from "@sweeplab/store";
import { type Block, gridOrder } from "./grid-order.ts";
import { baseOf, countDone, type SourceContext, type Trial, type TrialSource } from "./source.ts";

/** Every given configuration on every instance and seed of an extent: a grid search, or a confirmation. */
export class GridSource implements TrialSource {
  readonly isFixed = true;
  readonly tally: Tally;
  private readonly configurations: StoredConfiguration[];
  private readonly blocks: Iterator<Block>;
  private readonly isResumed: boolean;

  /** `points` is called only if the lane has requested nothing yet. */
  constructor(
    private readonly context: SourceContext,
    readonly lane: Lane,
    private readonly extent: Extent,
    points: () => Iterable<Params>,
  ) {
    const { store, plan, requests } = context;
    this.configurations = requestedConfigurations(store, lane);
    if (this.configurations.length === 0) {
      const chosen = points();
      const request = requests.forLane(lane, baseOf(plan, lane));
      this.configurations = store.writeLazily(() => Array.from(chosen, (params) => request(params, extent)));
    }
    const { planned, done, failed } = tallyLane(store, lane);
    this.tally = context.retryFailed ? { planned, done: done - failed, failed: 0 } : { planned, done, failed };
    this.isResumed = done > 0;
    const instances = extent.lastInstance - extent.firstInstance + 1;
    this.blocks = gridOrder(this.configurations.length, instances, extent.lastSeed - extent.firstSeed + 1);
  }

  draw(): Trial[] | undefined {
    if (this.tally.done >= this.tally.planned) return undefined;
    const next = this.blocks.next();
    if (next.done) return undefined;
    const { attempts, instances, answers } = this.context;
    const configuration = this.configurations[next.value.configuration]!;
    const instance = instances[this.extent.firstInstance + next.value.instance]!;
    const firstSeed = this.extent.firstSeed + next.value.firstSeed;
    const lastSeed = this.extent.firstSeed + next.value.lastSeed;
    const cell = { configuration: configuration.id, instance: instance.id, firstSeed, lastSeed };
    if (this.isResumed && attempts.succeededIn(cell) > lastSeed - firstSeed) return [];
    const answered = new Set(attempts.ofCell(cell).flatMap((attempt) => (answers(attempt) ? attempt.seed : [])));
    const missing: Trial[] = [];
    for (let seed = firstSeed; seed <= lastSeed; seed++) {
      if (!answered.has(seed)) missing.push({ configuration, instance, seed });
    }
    return missing;
  }

  settle(_: Trial, attempt: Attempt): void {
    countDone(this.tally, attempt);
  }

  finalists(count: number): Params[] {
    if (this.configurations.length <= count) return this.configurations.map(({ params }) => params);
    return bestParams(this.context.store, this.lane, count);
  }
}
