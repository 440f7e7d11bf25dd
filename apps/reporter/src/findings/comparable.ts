import type { Instance, Series } from "../results/results.ts";

/** As many configurations as can be compared on at least this share of the instances that the most-run one has. */
const MIN_SHARED = 0.5;

/** Both quality and cost depend on the instance, so only configurations that share instances can share a figure. */
export function comparable(series: readonly Series[]): { members: Series[]; instances: Instance[] } {
  const byCoverage = series.toSorted((a, b) => b.costs.size - a.costs.size);
  let instances = [...(byCoverage[0]?.costs.keys() ?? [])];
  const needed = MIN_SHARED * instances.length;
  const members = new Set<Series>();
  for (const one of byCoverage) {
    const ran = (instance: Instance): boolean => one.costs.has(instance);
    const shared = instances.every(ran) ? instances : instances.filter(ran);
    // A few stragglers are not worth the instances that all others would lose.
    const isWorthIt = shared.length === instances.length || members.size < Math.min(10, series.length / 2);
    if (shared.length < needed || !isWorthIt) continue;
    members.add(one);
    instances = shared;
  }
  return { members: series.filter((one) => members.has(one)), instances };
}
