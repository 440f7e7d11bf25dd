import { mean } from "@sweeplab/stats";
import type { Analysis } from "../findings/analysis.ts";
import { hasFailed, type Instance, type Series, signOf } from "../results/results.ts";
import { counted, whole } from "../wording/numbers.ts";
import type { Figure } from "./figure.ts";
import { scatterOf } from "./result-figures.ts";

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

export function qualityAgainstCost(analysis: Analysis): Figure[] {
  const { results, measure } = analysis;
  const sound = results.search.filter((one) => !hasFailed(one));
  const { members, instances } = comparable(sound);
  const counts = members
    .filter(({ configuration }) => !configuration.deterministic)
    .map((one) => effortOf(one, "evaluations", instances));
  // Where all spend the same budget, only time tells their costs apart.
  const isCounted =
    members.every(({ evaluations }) => evaluations) && counts.some((count) => Math.abs(count / counts[0]! - 1) > 0.05);
  const cost = isCounted ? "evaluations" : "seconds";
  const placed = members.map((series) => ({
    series,
    x: effortOf(series, cost, instances),
    y: mean(instances.map((instance) => measure.of(mean(series.costs.get(instance)!), instance))),
  }));
  const scatter = scatterOf(analysis, placed, [1, signOf(results.metric)]);
  if (scatter.points.length < 2) return [];
  const notes = [
    `A point per configuration without failures: its means on ${counted(instances.length, "instance")}.`,
    members.length < sound.length &&
      `Only ${whole(members.length)} of ${whole(sound.length)} ran on all of those, and the rest are left out.`,
    "The line joins those that nothing cheaper beats.",
    !isCounted && "Seconds depend on the host and its load.",
  ];
  const caption = notes.filter(Boolean).join(" ");
  return [
    {
      ...scatter,
      id: "quality-against-cost",
      title: "Quality against cost",
      caption,
      x: `${cost} per trial`,
      y: measure.label,
    },
  ];
}

function effortOf(series: Series, cost: "evaluations" | "seconds", instances: readonly Instance[]): number {
  const { efforts, costs } = series;
  if (!efforts) return series[cost] ?? Number.NaN;
  return mean(instances.map((instance) => efforts.get(instance)![cost] / costs.get(instance)!.length));
}
