import { type Interval, quantiles, type Uniform } from "./descriptive.ts";

const RESAMPLES = 1000;

/** Larger groups are resampled at this size and the interval narrowed to match (the m-out-of-n bootstrap). */
const MAX_DRAWS = 100;

/** Percentile intervals are too narrow for groups below this size: 95% covers about 89% with ten values. */
export const SMALL_SAMPLE = 15;

/** A percentile interval for `statistic`, resampling within each group. */
export function bootstrapInterval(
  groups: readonly (readonly number[])[],
  statistic: (groups: readonly (readonly number[])[]) => number,
  uniform: Uniform,
  level = 0.95,
): Interval {
  const sizes = groups.map((group) => group.length).filter((size) => size > 1);
  const share = sizes.length === 0 ? 1 : Math.min(1, MAX_DRAWS / sizes.reduce((a, b) => Math.min(a, b)));
  const drawn = groups.map((group) => group.slice(0, Math.ceil(group.length * share)));
  const replicates = Array.from({ length: RESAMPLES }, () => {
    for (const [index, group] of groups.entries()) {
      const draws = drawn[index]!;
      for (let draw = 0; draw < draws.length; draw++) draws[draw] = group[Math.floor(uniform() * group.length)]!;
    }
    return statistic(drawn);
  });
  const estimate = statistic(groups);
  const [low, high] = quantiles(replicates, [(1 - level) / 2, (1 + level) / 2]).map(
    (limit) => estimate + (limit - estimate) * Math.sqrt(share),
  );
  return { low: low!, high: high! };
}

/** How often each candidate has one of the `k` lowest totals when the columns of `scores` are resampled. */
export function topFrequencies(scores: readonly ArrayLike<number>[], k: number, uniform: Uniform): number[] {
  const units = scores[0]?.length ?? 0;
  const counts = scores.map(() => 0);
  const totals = new Float64Array(scores.length);
  const rounds = Math.max(100, Math.min(RESAMPLES, Math.floor(5e7 / (units * scores.length))));
  for (let round = 0; round < rounds; round++) {
    const picks = Int32Array.from({ length: units }, () => Math.floor(uniform() * units));
    for (const [candidate, row] of scores.entries()) {
      let total = 0;
      for (let pick = 0; pick < units; pick++) total += row[picks[pick]!]!;
      totals[candidate] = total;
    }
    const limit = totals.toSorted()[Math.min(k, scores.length) - 1]!;
    for (const [candidate, total] of totals.entries()) if (total <= limit) counts[candidate]!++;
  }
  return counts.map((count) => count / rounds);
}
