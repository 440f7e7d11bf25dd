import { bySolver, type Series } from "../results/results.ts";

/** Configurations of which some were picked by the very results that are tested. */
export interface Pool {
  size: number;
  picked: number;
}

/** A configuration that takes part in the tests. */
export interface Contender {
  series: Series;
  /** Shared by those that were picked together. Absent when the results that are tested picked nothing. */
  pool: Pool | undefined;
}

const poolOf = (size: number, picked: number): Pool | undefined => (picked < size ? { size, picked } : undefined);

function firstOf(ranked: readonly Series[], count: number, size = ranked.length): Contender[] {
  const pool = poolOf(size, count);
  return ranked.slice(0, count).map((series) => ({ series, pool }));
}

/** Up to this many configurations, or solvers with one each, every pair is tested. */
const MAX_CONFIGURATIONS = 10;
const MAX_SOLVERS = 40;

const SHORTLIST = 3;

/** How many contenders come from solvers with these numbers of configurations: all, or one each, or the best few. */
export function contenderCount(pools: readonly number[], sampled: boolean): number {
  const total = pools.reduce((a, b) => a + b, 0);
  if (pools.length > MAX_SOLVERS) return MAX_CONFIGURATIONS;
  if (total <= MAX_CONFIGURATIONS && !sampled) return total;
  return pools.length === 1 ? Math.min(total, SHORTLIST) : pools.length;
}

/** Best first, as `ranked` is. */
export function searchContenders(ranked: readonly Series[], sampled: boolean): Contender[] {
  const pools = [...bySolver(ranked).values()];
  const count = contenderCount(
    pools.map(({ length }) => length),
    sampled,
  );
  return count === pools.length ? pools.flatMap((pool) => firstOf(pool, 1)) : firstOf(ranked, count);
}

/** A rerun is independent of the picking, unless a deterministic solver repeats the instances that it was picked on. */
export function confirmContenders(ranked: readonly Series[], search: readonly Series[], heldOut: boolean): Contender[] {
  if (ranked.length > MAX_SOLVERS) return firstOf(ranked, MAX_CONFIGURATIONS, Math.max(search.length, ranked.length));
  const searched = bySolver(search);
  const pools = new Map(
    Array.from(bySolver(ranked), ([solver, { length }]) => [solver, poolOf(searched.get(solver)?.length ?? 0, length)]),
  );
  return ranked.map((series) => {
    const { solver, deterministic } = series.configuration;
    return { series, pool: deterministic && !heldOut ? pools.get(solver) : undefined };
  });
}
