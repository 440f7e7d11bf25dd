import type { Params, Tally } from "@sweeplab/core";
import {
  type Extent,
  type Lane,
  type RequestedGrid,
  type StageReader,
  type StoredConfiguration,
  type TrialResult,
  tallyLane,
} from "@sweeplab/store";
import { consecutiveRuns, gridOrder, inTurn } from "./grid-order.ts";
import { baseOf, countDone, type SourceContext, type Trial, type TrialSource } from "./source.ts";

/** Looked up in one transaction, since opening one costs more than a lookup does. */
export const TRIALS_PER_DRAW = 200;

/** Some configurations, each on all of some instances. */
export interface GridPart {
  /** Ascending positions in the plan. No two parts of a lane share one. */
  instances: readonly number[];
  /** Called only if the lane has requested nothing yet. */
  points(): Iterable<Params>;
}

type Seeds = Pick<Extent, "firstSeed" | "lastSeed">;

/** One configuration on one instance, with a range of seeds. */
type TrialRange = Omit<Trial, "seed"> & Seeds;

/** Trials that are all known in advance: a grid search, or a confirmation, which has a part for each group. */
export class GridSource implements TrialSource {
  readonly isFixed = true;
  readonly tally: Tally;
  /** Of all parts, so some may repeat. */
  private readonly configurations: StoredConfiguration[];
  private readonly ranges: Iterator<TrialRange>;

  constructor(
    private readonly context: SourceContext,
    private readonly stage: StageReader,
    readonly lane: Lane,
    private readonly seeds: Seeds,
    parts: readonly GridPart[],
  ) {
    const requested = stage.requestedBy(lane);
    const earlierOf = ({ instances }: GridPart): RequestedGrid => ({
      configurations: requested.filter(({ firstInstance }) => firstInstance === instances[0]),
      areNew: false,
    });
    const grids = requested.length === 0 ? this.request(parts) : parts.map(earlierOf);
    const byPart = grids.map(({ configurations }) => configurations);
    this.configurations = byPart.flat();
    // New configurations have no results to look for, which would take a query of each on each instance.
    const cells = parts.reduce((sum, { instances }, index) => sum + instances.length * byPart[index]!.length, 0);
    this.tally = grids.every(({ areNew }) => areNew)
      ? { planned: cells * (seeds.lastSeed - seeds.firstSeed + 1), done: 0, failed: 0, pruned: 0 }
      : tallyLane(context.store, lane, this.configurations);
    this.ranges = inTurn(parts.map(({ instances }, index) => this.rangesOf(byPart[index]!, instances)));
  }

  draw(): Trial[] | undefined {
    if (this.tally.done >= this.tally.planned) return undefined;
    const ranges: TrialRange[] = [];
    for (let trials = 0; trials < TRIALS_PER_DRAW; ) {
      const { done, value: range } = this.ranges.next();
      if (done) break;
      ranges.push(range);
      trials += range.lastSeed - range.firstSeed + 1;
    }
    if (ranges.length === 0) return undefined;
    const { store, results } = this.context;
    const missing: Trial[] = [];
    store.read(() => {
      for (const alike of groupNeighbours(ranges)) {
        const { instance, firstSeed, lastSeed } = alike[0]!;
        const ids = alike.map(({ configuration }) => configuration.id);
        const tried = results.triedAmong(ids, { instance: instance.id, firstSeed, lastSeed });
        for (const range of alike) this.addMissing(range, tried.has(range.configuration.id), missing);
      }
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

  /** All parts in one transaction, so that a resumed run finds all of them or none. */
  private request(parts: readonly GridPart[]): RequestedGrid[] {
    const { store, plan, requests } = this.context;
    const chosen = parts.map(({ points }) => points());
    return store.writeLazily(() =>
      parts.map(({ instances }, index) => {
        const extents = consecutiveRuns(instances).map((run) => ({ ...run, ...this.seeds }));
        return requests.addGrid(this.lane, baseOf(plan, this.lane), chosen[index]!, extents);
      }),
    );
  }

  private *rangesOf(configurations: StoredConfiguration[], positions: readonly number[]): Generator<TrialRange> {
    if (configurations.length === 0) return;
    const { plan, instances } = this.context;
    const { firstSeed, lastSeed } = this.seeds;
    const starts = this.lane.stage === "search" ? plan.entries[this.lane.entry]!.space.starts?.length : 0;
    for (const range of gridOrder(configurations.length, positions.length, lastSeed - firstSeed + 1, starts)) {
      yield {
        configuration: configurations[range.configuration]!,
        instance: instances[positions[range.instance]!]!,
        firstSeed: firstSeed + range.firstSeed,
        lastSeed: firstSeed + range.lastSeed,
      };
    }
  }

  private addMissing(
    { configuration, instance, firstSeed, lastSeed }: TrialRange,
    isTried: boolean,
    missing: Trial[],
  ): void {
    const { results } = this.context;
    const cell = { configuration: configuration.id, instance: instance.id, firstSeed, lastSeed };
    if (isTried && results.countIn(cell) > lastSeed - firstSeed) return;
    const stored = isTried ? results.ofCell(cell) : [];
    const answered = stored.length > 0 ? new Set(stored.map(({ seed }) => seed)) : undefined;
    for (let seed = firstSeed; seed <= lastSeed; seed++) {
      if (!answered?.has(seed)) missing.push({ configuration, instance, seed });
    }
  }
}

/** Groups of neighbouring ranges that differ only in their configuration. */
function* groupNeighbours(ranges: readonly TrialRange[]): Generator<TrialRange[]> {
  let start = 0;
  for (const [index, { instance, firstSeed, lastSeed }] of ranges.entries()) {
    const next = ranges[index + 1];
    if (next?.instance === instance && next.firstSeed === firstSeed && next.lastSeed === lastSeed) continue;
    yield ranges.slice(start, index + 1);
    start = index + 1;
  }
}
