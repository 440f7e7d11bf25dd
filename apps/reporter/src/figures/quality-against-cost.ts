import { mean } from "@sweeplab/stats";
import type { Analysis } from "../findings/analysis.ts";
import { comparable } from "../findings/comparable.ts";
import { hasFailed, type Instance, type Series, signOf, typicalTime } from "../results/results.ts";
import { counted, whole } from "../wording/numbers.ts";
import type { Figure } from "./figure.ts";
import { scatterOf } from "./result-figures.ts";

/** More numbers than this would crowd the line, and their names the caption. */
const MAX_NUMBERED = 8;

export function qualityAgainstCost(analysis: Analysis): Figure[] {
  const { results, measure } = analysis;
  const sound = results.search.filter((one) => !hasFailed(one));
  const { members, instances } = comparable(sound);
  const counts = members
    .filter(({ configuration }) => !configuration.deterministic)
    .map((one) => evaluationsOf(one, instances));
  // Where all spend the same budget, only time tells their costs apart.
  const isCounted =
    members.every(({ evaluations }) => evaluations) && counts.some((count) => Math.abs(count / counts[0]! - 1) > 0.05);
  const placed = members.map((series) => ({
    series,
    x: (isCounted ? evaluationsOf : secondsOf)(series, instances),
    y: mean(instances.map((instance) => measure.of(mean(series.costs.get(instance)!), instance))),
  }));
  const scatter = scatterOf(analysis, placed, [1, signOf(results.metric)]);
  if (scatter.points.length < 2) return [];
  const front = scatter.points.filter(({ onFront }) => onFront).sort((a, b) => a.x - b.x);
  const numbered = front.length > MAX_NUMBERED ? [] : front;
  for (const [index, point] of numbered.entries()) point.number = index + 1;
  const key = numbered.map(({ number, name }) => `${number} is ${name}`).join("; ");
  const notes = [
    `A point per configuration without failures: its means${results.isOneTask ? "" : ` on ${counted(instances.length, "instance")}`}.`,
    members.length < sound.length &&
      `Only ${whole(members.length)} of ${whole(results.search.length)} ran on all of those without a failure, and the rest are left out.`,
    `The line joins those that nothing cheaper beats${key && `: ${key}`}.`,
    !isCounted && "Seconds are medians, which leave out a slow start-up, and depend on the host and its load.",
  ];
  const caption = notes.filter(Boolean).join(" ");
  return [
    {
      ...scatter,
      id: "quality-against-cost",
      title: "Quality against cost",
      caption,
      x: isCounted ? "evaluations per trial" : "median seconds per trial",
      y: measure.label,
    },
  ];
}

function evaluationsOf({ efforts, costs, evaluations }: Series, instances: readonly Instance[]): number {
  if (!efforts) return evaluations ?? Number.NaN;
  return mean(instances.map((instance) => efforts.get(instance)!.evaluations / costs.get(instance)!.length));
}

function secondsOf({ efforts, typicalSeconds, seconds }: Series, instances: readonly Instance[]): number {
  if (!efforts) return typicalSeconds ?? seconds ?? Number.NaN;
  return typicalTime(instances.map((instance) => typicalTime(efforts.get(instance)!.seconds)!)) ?? Number.NaN;
}
