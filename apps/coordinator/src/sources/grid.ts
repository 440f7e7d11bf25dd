import type { Params, Tally } from "@sweeplab/core";
import {
  type Attempt,
  type Extent,
  type Lane,
  type StageReader,
  type StoredConfiguration,
  tallyLane,
} from "@sweeplab/store";
import { type Block, gridOrder } from "./grid-order.ts";
import { baseOf, countDone, type SourceContext, type Trial, type TrialSource } from "./source.ts";

/** Looked up in one transaction, since opening one costs more than a lookup does. */
const TRIALS_PER_DRAW = 200;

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
    private readonly stage: StageReader,
    readonly lane: Lane,
    private readonly extent: Extent,
    points: () => Iterable<Params>,
  ) {
    const { store, plan, requests } = context;
    this.configurations = stage.requestedBy(lane);
    if (this.configurations.length === 0) {
      const chosen = points();
      const request = requests.forLane(lane, baseOf(plan, lane));
      this.configurations = store.writeLazily(() => Array.from(chosen, (params) => request(params, extent)));
    }
    const { planned, done, failed } = this.recount();
    this.tally = context.retryFailed ? { planned, done: done - failed, failed: 0 } : { planned, done, failed };
    this.isResumed = done > 0;
    const instances = extent.lastInstance - extent.firstInstance + 1;
    this.blocks = gridOrder(this.configurations.length, instances, extent.lastSeed - extent.firstSeed + 1);
  }

  draw(): Trial[] | undefined {
    if (this.tally.done >= this.tally.planned) return undefined;
    const blocks: Block[] = [];
    for (let trials = 0; trials < TRIALS_PER_DRAW; ) {
      const { done, value: block } = this.blocks.next();
      if (done) break;
      blocks.push(block);
      trials += block.lastSeed - block.firstSeed + 1;
    }
    if (blocks.length === 0) return undefined;
    const missing: Trial[] = [];
    this.context.store.read(() => {
      for (const block of blocks) this.addMissing(block, missing);
    });
    return missing;
  }

  settle(_: Trial, attempt: Attempt): void {
    countDone(this.tally, attempt);
  }

  finalists(count: number): Params[] {
    const best = this.configurations.length <= count ? this.configurations : this.stage.leadersOf(this.lane, count);
    return best.map(({ params }) => params);
  }

  recount(): Tally {
    return tallyLane(this.context.store, this.lane, this.configurations);
  }

  private addMissing(block: Block, missing: Trial[]): void {
    const { attempts, instances, answers } = this.context;
    const configuration = this.configurations[block.configuration]!;
    const instance = instances[this.extent.firstInstance + block.instance]!;
    const firstSeed = this.extent.firstSeed + block.firstSeed;
    const lastSeed = this.extent.firstSeed + block.lastSeed;
    const cell = { configuration: configuration.id, instance: instance.id, firstSeed, lastSeed };
    if (this.isResumed && attempts.succeededIn(cell) > lastSeed - firstSeed) return;
    const stored = attempts.ofCell(cell);
    const answered = stored.length > 0 ? new Set(stored.filter(answers).map(({ seed }) => seed)) : undefined;
    for (let seed = firstSeed; seed <= lastSeed; seed++) {
      if (!answered?.has(seed)) missing.push({ configuration, instance, seed });
    }
  }
}
