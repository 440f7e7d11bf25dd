import { pruningOf, type Results, type Series } from "../results/results.ts";
import type { Measure } from "./measure.ts";
import { analyseParameters, type Depth, type ParameterAnalysis } from "./parameters.ts";

/**
 * Among the trials that were left to finish, the parameter that gets the others pruned would seem not to matter. So the
 * parameters' effects are modelled with estimates for those. The search's progress and the edges keep to real results.
 */
export function analyseWithPruned(
  series: readonly Series[],
  results: Results,
  measure: Measure,
  depth: Depth = "full",
): ParameterAnalysis {
  const real = analyseParameters(series, results, measure, depth);
  const { estimates = [] } = pruningOf(results, series[0]!.configuration) ?? {};
  if (estimates.length === 0) return real;
  const all = new Map(series.map((one) => [one.configuration, { ...one, costs: new Map(one.costs) }]));
  for (const { configuration, instance, cost } of estimates) {
    const one = all.get(configuration) ?? { configuration, costs: new Map(), evaluations: null, seconds: null };
    one.costs.set(instance, [...(one.costs.get(instance) ?? []), cost]);
    all.set(configuration, { isEstimated: true, ...one });
  }
  const whole = analyseParameters([...all.values()], results, measure, depth);
  const { edges, progress } = real.findings;
  return {
    ...whole,
    trajectory: real.trajectory,
    findings: { ...whole.findings, edges, progress, estimated: estimates.length },
  };
}
