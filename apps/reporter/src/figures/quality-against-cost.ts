import { mean } from "@sweeplab/stats";
import type { Analysis } from "../findings/analysis.ts";
import { comparable } from "../findings/comparable.ts";
import { hasFailed, type Instance, type Series, signOf } from "../results/results.ts";
import { counted, whole } from "../wording/numbers.ts";
import type { Figure } from "./figure.ts";
import { scatterOf } from "./result-figures.ts";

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
