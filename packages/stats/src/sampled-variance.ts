import { mean, square, sum } from "./descriptive.ts";
import type { Effect } from "./variance.ts";

/** Interactions are worked out among this many of the strongest factors. */
const INTERACTING_FACTORS = 5;
const SWEEPS = 8;

/** A factor's level at each point, counted from 0; negative where it is inactive. */
export type Levels = readonly number[];

export interface SampledDecomposition {
  effects: Effect[];
  /** Per factor, its main effect at each point. */
  mains: Float64Array[];
}

/**
 * Splits the variance of `values` over points that need not form a grid, by backfitting (Hastie and Tibshirani 1986).
 * A factor has no effect where it is inactive, so the credit for switching it on goes to the factor that does so.
 * `coarse` are the same factors with fewer levels, so that each pair of levels has enough points.
 */
export function decomposeSample(
  factors: readonly Levels[],
  coarse: readonly Levels[],
  values: readonly number[],
): SampledDecomposition {
  const centre = mean(values);
  const rest = Float64Array.from(values, (value) => value - centre);
  const total = sum(rest.map(square));
  const mains = factors.map(() => new Float64Array(values.length));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const [factor, levels] of factors.entries()) {
      for (const [point, step] of effectOf(levels, rest).entries()) {
        mains[factor]![point]! += step;
        rest[point]! -= step;
      }
    }
  }
  const shareOf = (effect: Float64Array): number => (total > 0 ? sum(effect.map(square)) / total : 0);
  const single = mains.map((effect, factor) => ({ factors: [factor], share: shareOf(effect) }));
  // Two factors may matter only together, which shows in how the rest spreads along each.
  const squares = rest.map(square);
  const strength = single.map(
    ({ share }, factor) =>
      share + Math.sqrt(sum(effectOf(coarse[factor]!, squares).map(square)) * values.length) / total,
  );
  const strongest = [...factors.keys()]
    .sort((a, b) => strength[b]! - strength[a]! || 0)
    .slice(0, INTERACTING_FACTORS)
    .sort((a, b) => a - b);
  const pairs = strongest.flatMap((a, index) =>
    strongest
      .slice(index + 1)
      .map((b) => ({ factors: [a, b], share: shareOf(effectOf(crossed(coarse[a]!, coarse[b]!), rest)) })),
  );
  // Where `forbid` ties factors together, their effects overlap.
  const overlap = Math.max(1, sum([...single, ...pairs].map(({ share }) => share)));
  return { effects: [...single, ...pairs].map((effect) => ({ ...effect, share: effect.share / overlap })), mains };
}

/** At each point, how far the mean at its level lies from the mean of all active points. */
function effectOf(levels: Levels, values: Float64Array): Float64Array {
  const size = levels.reduce((a, b) => Math.max(a, b), 0) + 1;
  const [totals, counts] = [new Float64Array(size), new Float64Array(size)];
  for (let point = 0; point < values.length; point++) {
    if (levels[point]! < 0) continue;
    totals[levels[point]!]! += values[point]!;
    counts[levels[point]!]!++;
  }
  const centre = sum(totals) / sum(counts);
  return values.map((_, point) =>
    levels[point]! < 0 ? 0 : totals[levels[point]!]! / counts[levels[point]!]! - centre,
  );
}

function crossed(a: Levels, b: Levels): Levels {
  const width = b.reduce((most, level) => Math.max(most, level), 0) + 1;
  return a.map((level, point) => (level < 0 || b[point]! < 0 ? -1 : level * width + b[point]!));
}
