import { bySolver, type Series } from "../results/results.ts";

/** A configuration that takes part in the tests. */
export interface Contender {
  series: Series;
  /** How many it was picked from by the very results that are tested. The adjustment must cover them all. */
  pickedFrom: number;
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
  if (count === pools.length) return pools.map((pool) => ({ series: pool[0]!, pickedFrom: pool.length }));
  return ranked.slice(0, count).map((series) => ({ series, pickedFrom: count === ranked.length ? 1 : ranked.length }));
}

/** Finalists have fresh results, except a deterministic one on the instances that it was picked on. */
export function confirmContenders(ranked: readonly Series[], search: readonly Series[], heldOut: boolean): Contender[] {
  if (ranked.length > MAX_SOLVERS)
    return ranked.slice(0, MAX_CONFIGURATIONS).map((series) => ({ series, pickedFrom: search.length }));
  const [pools, finalists] = [bySolver(search), bySolver(ranked)];
  return ranked.map((series) => {
    const { solver, deterministic } = series.configuration;
    const pool = pools.get(solver)?.length ?? 1;
    const isStale = deterministic && !heldOut && pool > finalists.get(solver)!.length;
    return { series, pickedFrom: isStale ? pool : 1 };
  });
}
