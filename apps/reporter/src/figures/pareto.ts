import { mean } from "@sweeplab/stats";
import type { Analysis } from "../findings/analysis.ts";
import { comparable } from "../findings/comparable.ts";
import { type Results, signOf } from "../results/results.ts";
import { counted } from "../wording/numbers.ts";
import type { Figure } from "./figure.ts";
import { scatterOf } from "./result-figures.ts";

/** `x` and `y` are the same trials' results for two metrics. */
export function paretoFigure(analysis: Analysis, x: Results, y: Results): Figure[] {
  const { members, instances } = comparable(x.search);
  const chosen = new Set(members);
  const complete = [...x.search.keys()].filter((index) => chosen.has(x.search[index]!));
  const shared = new Set(instances);
  const positions = [...x.instances.keys()].filter((position) => shared.has(x.instances[position]!));
  const meanOf = ({ search, instances, metric }: Results, index: number): number =>
    signOf(metric) * mean(positions.map((position) => mean(search[index]!.costs.get(instances[position]!)!)));
  const placed = complete.map((index) => ({ series: x.search[index]!, x: meanOf(x, index), y: meanOf(y, index) }));
  const scatter = scatterOf(analysis, placed, [signOf(x.metric), signOf(y.metric)]);
  if (scatter.points.length === 0) return [];
  const title = `Pareto front: ${x.metric.name} and ${y.metric.name}`;
  const caption = `Means over ${counted(instances.length, "instance")}. The line joins the configurations that no other beats on both.`;
  return [{ ...scatter, id: "pareto", title, caption, x: x.metric.name, y: y.metric.name }];
}
