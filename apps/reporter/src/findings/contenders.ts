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

/** Everything when that is little; otherwise each solver's best, or the only solver's best few. Best first. */
export function searchContenders(ranked: readonly Series[], sampled: boolean): Contender[] {
  const solvers = [...bySolver(ranked).values()];
  const isFew = ranked.length <= (solvers.length === ranked.length ? MAX_SOLVERS : sampled ? 0 : MAX_CONFIGURATIONS);
  if (isFew) return ranked.map((series) => ({ series, pickedFrom: 1 }));
  if (solvers.length === 1 || solvers.length > MAX_SOLVERS) {
    const shortlist = ranked.slice(0, solvers.length === 1 ? SHORTLIST : MAX_CONFIGURATIONS);
    return shortlist.map((series) => ({ series, pickedFrom: ranked.length }));
  }
  return solvers.map((pool) => ({ series: pool[0]!, pickedFrom: pool.length }));
}

/** Finalists have fresh results, except a deterministic one on the instances that it was picked on. */
export function confirmContenders(ranked: readonly Series[], search: readonly Series[], heldOut: boolean): Contender[] {
  const [pools, finalists] = [bySolver(search), bySolver(ranked)];
  return ranked.map((series) => {
    const { solver, deterministic } = series.configuration;
    const pool = pools.get(solver)?.length ?? 1;
    const isStale = deterministic && !heldOut && pool > finalists.get(solver)!.length;
    return { series, pickedFrom: isStale ? pool : 1 };
  });
}
