/** One configuration on one instance with a range of seeds, each counted from 0. */
export interface SeedRange {
  configuration: number;
  instance: number;
  firstSeed: number;
  lastSeed: number;
}

/** A solver whose first this many trials all fail is stopped, so they are spread over its whole grid. */
export const FIRST_TRIALS = 20;

/** Configurations are visited in this many interleaved sequences. With more, each stored trial would write another index page. */
const STRIDES = 64;

const MAX_RANGE_SEEDS = 1000;

/**
 * Visits a grid so that a run which stops early is still a fair comparison: every configuration meets an instance before any meets
 * the next, and no cell is more than an eighth ahead of another in seeds. The first `starts` configurations go before all
 * others. They and the `FIRST_TRIALS` are yielded again later, so callers must skip repeats.
 */
export function* gridOrder(configurations: number, instances: number, seeds: number, starts = 0): Generator<SeedRange> {
  for (let configuration = 0; configuration < starts; configuration++) {
    for (let instance = 0; instance < instances; instance++)
      yield { configuration, instance, firstSeed: 0, lastSeed: 0 };
  }
  for (let trial = 0; trial < FIRST_TRIALS; trial++) {
    const configuration = Math.floor((trial * configurations) / FIRST_TRIALS);
    yield { configuration, instance: trial % instances, firstSeed: 0, lastSeed: 0 };
  }
  const stride = Math.ceil(configurations / STRIDES);
  for (let firstSeed = 0; firstSeed < seeds; ) {
    const width = Math.max(1, Math.min(Math.floor(firstSeed / 8), MAX_RANGE_SEEDS));
    const lastSeed = Math.min(seeds, firstSeed + width) - 1;
    for (let instance = 0; instance < instances; instance++) {
      for (let offset = 0; offset < stride; offset++) {
        for (let configuration = offset; configuration < configurations; configuration += stride) {
          yield { configuration, instance, firstSeed, lastSeed };
        }
      }
    }
    firstSeed = lastSeed + 1;
  }
}

/** One item from each source after another, so that a run which is cut short has served them alike. */
export function* inTurn<Item>(sources: Iterator<Item>[]): Generator<Item> {
  const open = new Set(sources);
  while (open.size > 0) {
    for (const source of open) {
      const { done, value } = source.next();
      if (done) open.delete(source);
      else yield value;
    }
  }
}

/** Ascending positions as the fewest ranges, since a request covers one range of instances. */
export function consecutiveRuns(positions: readonly number[]): { firstInstance: number; lastInstance: number }[] {
  const runs: ReturnType<typeof consecutiveRuns> = [];
  for (const position of positions) {
    const last = runs.at(-1);
    if (last?.lastInstance === position - 1) last.lastInstance = position;
    else runs.push({ firstInstance: position, lastInstance: position });
  }
  return runs;
}
