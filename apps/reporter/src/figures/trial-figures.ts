import type { Timeline } from "@sweeplab/core";
import { bestTrial, decodeTrace, type TracedTrial, tracedTrials } from "@sweeplab/store";
import type { Analysis } from "../findings/analysis.ts";
import type { StoredSweep } from "../results/from-store.ts";
import { signOf } from "../results/results.ts";
import { convergenceFigures, type Trace } from "./convergence.ts";
import { featuredOf, thinned } from "./featured.ts";
import type { Figure } from "./figure.ts";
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
  timelineOf?: TimelineSource,
): Promise<Figure[]> {
  const { store, revision } = sweep;
  const { results, measure } = analysis;
  const sign = signOf(results.metric);
  const { members, instances, note } = featuredOf(analysis);
  const positions = thinned(instances, MAX_TRACED_INSTANCES).map((instance) => results.instances.indexOf(instance));
  if (positions.length === 0) return [];
  const sampled = members.map(({ name, colour, series }) => {
    const choice = { stage: "search", configuration: series.configuration.id, positions, limit: MAX_TRACES } as const;
    return { name, colour, trials: tracedTrials(store, revision.id, choice) };
  });

  const traceOf = ({ position, value, trace, evaluations, iterations }: TracedTrial): Trace => ({
    instance: results.instances[position]!,
    steps: (value === null || !trace ? [] : decodeTrace(trace)).map(([evaluations, iterations, best]) => ({
      evaluations,
      iterations,
      cost: sign * best,
    })),
    evaluations: evaluations ?? 0,
    iterations: iterations ?? 0,
  });
  const traces = sampled.map(({ trials, ...solver }) => ({ ...solver, traces: trials.map(traceOf) }));
  const figures = convergenceFigures(traces, measure, note);
  if (!timelineOf) return figures;

  const position = positions[0]!;
  const { name: instance } = results.instances[position]!;
  const timelines = [];
  for (const { trials, ...solver } of sampled) {
    const sound = trials
      .filter((trial) => trial.position === position && trial.value !== null)
      .sort((a, b) => a.value! - b.value!);
    const timeline = sound.length > 0 && (await timelineOf(sound[sound.length >> 1]!));
    if (timeline) timelines.push({ ...solver, timeline });
  }
  if (timelines.length > 0) figures.push(loadsFigure(timelines, `A trial of median quality on ${instance}.${note}`));

  const best = bestTrial(store, revision.id, position, sign);
  const timeline = best && (await timelineOf(best));
  if (!timeline) return figures;
  const finder = results.search.find(({ configuration }) => configuration.id === best.configuration)?.configuration
    .name;
  return [...figures, ganttFigure(timeline, `The best found for ${instance}: trial ${best.trial}, by ${finder}.`)];
}
