import type { Params, Tally } from "@sweeplab/core";
import {
  type Extent,
  type Lane,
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
  private readonly isResumed: boolean;

  constructor(
    private readonly context: SourceContext,
    private readonly stage: StageReader,
    readonly lane: Lane,
    private readonly seeds: Seeds,
    parts: readonly GridPart[],
  ) {
    const requested = stage.requestedBy(lane);
    const byPart =
      requested.length === 0
        ? this.request(parts)
        : parts.map(({ instances }) => requested.filter(({ firstInstance }) => firstInstance === instances[0]));
    this.configurations = byPart.flat();
    this.tally = tallyLane(context.store, lane, this.configurations);
    this.isResumed = this.tally.done > 0;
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

  /** All parts in one transaction, so that a resumed run finds all of them or none. */
  private request(parts: readonly GridPart[]): StoredConfiguration[][] {
    const { store, plan, requests } = this.context;
    const chosen = parts.map(({ points }) => points());
    const add = requests.forLane(this.lane, baseOf(plan, this.lane));
    return store.writeLazily(() =>
      parts.map(({ instances }, index) => {
        const extents = consecutiveRuns(instances).map((run) => ({ ...run, ...this.seeds }));
        return Array.from(chosen[index]!, (params) => extents.map((extent) => add(params, extent))[0]!);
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

  private addMissing({ configuration, instance, firstSeed, lastSeed }: TrialRange, missing: Trial[]): void {
    const { results } = this.context;
    const cell = { configuration: configuration.id, instance: instance.id, firstSeed, lastSeed };
    if (this.isResumed && results.countIn(cell) > lastSeed - firstSeed) return;
    const stored = results.ofCell(cell);
    const answered = stored.length > 0 ? new Set(stored.map(({ seed }) => seed)) : undefined;
    for (let seed = firstSeed; seed <= lastSeed; seed++) {
      if (!answered?.has(seed)) missing.push({ configuration, instance, seed });
    }
  }
}
