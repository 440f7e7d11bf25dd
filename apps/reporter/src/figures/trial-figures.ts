import type { Timeline } from "@sweeplab/core";
import { bestTrial } from "@sweeplab/store";
import type { Analysis } from "../findings/analysis.ts";
import type { StoredSweep } from "../results/from-store.ts";
import { signOf } from "../results/results.ts";
import { readTraces } from "../results/traces.ts";
import { convergenceFigures } from "./convergence.ts";
import { featuredOf } from "./featured.ts";
import type { Figure } from "./figure.ts";
import { thinned } from "./thinned.ts";
import { ganttFigure, loadsFigure } from "./timeline-figures.ts";

/** A stored trial's solution as a timeline, or nothing when that cannot be had quickly. */
export type TimelineSource = (trial: { trial: number; seconds: number }) => Promise<Timeline | undefined>;

/** Quartiles hardly move past this many trials. */
const MAX_TRACES = 300;
const MAX_TRACED_INSTANCES = 100;

/** The figures that look inside single trials. They follow the sweep's objective. */
export async function trialFigures(
  sweep: StoredSweep,
  analysis: Analysis,
  timelineOf: TimelineSource | undefined,
  hasTarget: boolean,
): Promise<Figure[]> {
  const { store, revision } = sweep;
  const { results, measure } = analysis;
  const sign = signOf(results.metric);
  const { members, instances, note } = featuredOf(analysis);
  const choice = { stage: "search", instances: thinned(instances, MAX_TRACED_INSTANCES), limit: MAX_TRACES } as const;
  const [first] = choice.instances;
  if (!first) return [];
  const sampled = members.map(({ series, ...solver }) => ({
    ...solver,
    traces: readTraces(sweep, results, series, choice),
  }));
  const isTimed = members[0]!.series.configuration.budget.seconds !== undefined;
  const figures = convergenceFigures(sampled, measure, note, hasTarget || isTimed);
  if (!timelineOf) return figures;

  const position = results.instances.indexOf(first);
  const { name: instance } = first;
  const timelines = [];
  for (const { traces, ...solver } of sampled) {
    const sound = traces
      .filter((trace) => trace.instance === first && trace.cost < Infinity)
      .sort((a, b) => sign * (a.cost - b.cost));
    const middle = sound[sound.length >> 1];
    const timeline = middle && (await timelineOf(middle));
    if (timeline) timelines.push({ ...solver, behind: { trial: middle.trial }, timeline });
  }
  if (timelines.length > 0) figures.push(loadsFigure(timelines, `A trial of median quality on ${instance}.${note}`));

  const best = bestTrial(store, revision.id, position, sign);
  const timeline = best && (await timelineOf(best));
  if (!timeline) return figures;
  const finder = results.search.find(({ configuration }) => configuration.id === best.configuration)?.configuration
    .name;
  return [
    ...figures,
    ganttFigure(best.trial, timeline, `The best found for ${instance}: trial ${best.trial}, by ${finder}.`),
  ];
}
