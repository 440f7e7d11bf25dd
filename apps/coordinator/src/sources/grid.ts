import type { Params, Tally } from "@sweeplab/core";
import {
  type Extent,
  type Lane,
  type StageReader,
  type StoredConfiguration,
  type TrialResult,
  tallyLane,
} from "@sweeplab/store";
import { gridOrder, type SeedRange } from "./grid-order.ts";
import { baseOf, countDone, type SourceContext, type Trial, type TrialSource } from "./source.ts";

/** Looked up in one transaction, since opening one costs more than a lookup does. */
const TRIALS_PER_DRAW = 200;

/** Every given configuration on every instance and seed of an extent: a grid search, or a confirmation. */
export class GridSource implements TrialSource {
  readonly isFixed = true;
  readonly tally: Tally;
  private readonly configurations: StoredConfiguration[];
  private readonly ranges: Iterator<SeedRange>;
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
    this.tally = tallyLane(store, lane, this.configurations);
    this.isResumed = this.tally.done > 0;
    const instances = extent.lastInstance - extent.firstInstance + 1;
    const starts = lane.stage === "search" ? plan.entries[lane.entry]!.space.starts?.length : 0;
    this.ranges = gridOrder(this.configurations.length, instances, extent.lastSeed - extent.firstSeed + 1, starts);
  }

  draw(): Trial[] | undefined {
    if (this.tally.done >= this.tally.planned) return undefined;
    const ranges: SeedRange[] = [];
    for (let trials = 0; trials < TRIALS_PER_DRAW; ) {
      const { done, value: range } = this.ranges.next();
      if (done) break;
      ranges.push(range);
      trials += range.lastSeed - range.firstSeed + 1;
    }
    if (ranges.length === 0) return undefined;
    const missing: Trial[] = [];
    this.context.store.read(() => {
      for (const range of ranges) this.addMissing(range, missing);
    });
    return missing;
  }

  finish(_: Trial, result: TrialResult): void {
    countDone(this.tally, result);
  }

  finalists(count: number): Params[] {
    const best = this.configurations.length <= count ? this.configurations : this.stage.leadersOf(this.lane, count);
    return best.map(({ params }) => params);
  }

  /** `tally` misses what another entry or sweep has stored for it meanwhile. */
  isComplete(): boolean {
    const isFull = ({ planned, done }: Tally): boolean => done >= planned;
    return isFull(this.tally) || isFull(tallyLane(this.context.store, this.lane, this.configurations));
  }

  private addMissing(range: SeedRange, missing: Trial[]): void {
    const { results, instances } = this.context;
    const configuration = this.configurations[range.configuration]!;
    const instance = instances[this.extent.firstInstance + range.instance]!;
    const firstSeed = this.extent.firstSeed + range.firstSeed;
    const lastSeed = this.extent.firstSeed + range.lastSeed;
    const cell = { configuration: configuration.id, instance: instance.id, firstSeed, lastSeed };
    if (this.isResumed && results.countIn(cell) > lastSeed - firstSeed) return;
    const stored = results.ofCell(cell);
    const answered = stored.length > 0 ? new Set(stored.map(({ seed }) => seed)) : undefined;
    for (let seed = firstSeed; seed <= lastSeed; seed++) {
      if (!answered?.has(seed)) missing.push({ configuration, instance, seed });
    }
  }
}
