import { groupBy } from "@sweeplab/core";
import type { Instance } from "../results/results.ts";
import type { Trace } from "../results/traces.ts";
import { reaches } from "./target.ts";

export const TARGET_CLOCKS = ["evaluations", "seconds"] as const;
export type TargetClock = (typeof TARGET_CLOCKS)[number];

/** A thinned trace shows only between which of its points the target was reached. The ends are equal when it is exact. */
export interface Effort {
  least: number;
  most: number;
}

export interface Run {
  instance: Instance;
  /** Null when it never reached the target. Such a run is censored: its effort counts as above every other. */
  effort: Effort | null;
  /** Its whole effort; null when it did not count. */
  spent: number | null;
  /** Weights add up to 1, and each instance has the same share. */
  weight: number;
}

/** Each is null where too few runs reach the target to give it. */
export interface EffortSummary {
  lowerQuartile: Effort | null;
  median: Effort | null;
  upperQuartile: Effort | null;
  /** The effort of all runs, up to the target or to their end, per run that reached it (Hansen et al. 2021, COCO). */
  expected: Effort | null;
  /** The median over seeds, in the order of the findings' `instances`. */
  byInstance: (Effort | null)[];
}

/** Undefined when the effort is unknown: the solver does not count on this clock. */
export function runsOf(
  traces: readonly Trace[],
  thresholds: ReadonlyMap<Instance, number>,
  clock: TargetClock,
): Run[] | undefined {
  const cells = groupBy(traces, ({ instance }) => instance);
  const runs: Run[] = [];
  for (const trace of traces) {
    const { instance } = trace;
    const threshold = thresholds.get(instance)!;
    const effort = reaches(trace.cost, threshold) ? effortOf(trace, threshold, clock) : null;
    if (effort === undefined) return undefined;
    const spent = trace[clock];
    runs.push({ instance, effort, spent, weight: 1 / (cells.size * cells.get(instance)!.length) });
  }
  const isCounted = (trace: Trace): boolean => (trace[clock] ?? trace.steps[0]?.[clock] ?? null) !== null;
  return traces.some(isCounted) ? runs : undefined;
}

/** Without a trace, or a clock in it, all that is known is that the target was reached by the end of the run. */
function effortOf(trace: Trace, threshold: number, clock: TargetClock): Effort | undefined {
  const { steps } = trace;
  const at = steps.findIndex(({ cost }) => reaches(cost, threshold));
  const seen = steps[at]?.[clock] ?? null;
  if (seen !== null && !steps[at]!.followsGap) return { least: seen, most: seen };
  const most = seen ?? trace[clock];
  if (most === null) return undefined;
  // A rule builds one solution, which is there when it ends.
  if (steps.length === 0 && trace.evaluations === 1) return { least: most, most };
  const after = steps[at - 1]?.[clock] ?? 0;
  return { least: Math.min(most, clock === "evaluations" ? after + 1 : after), most };
}

/** Sums of weights are off in their last digits. */
const SLACK = 1e-9;

const weightOf = (runs: readonly Run[]): number => runs.reduce((total, { weight }) => total + weight, 0);

/** Gives the least effort by which a share of the runs had reached the target. */
function quantilesOf(runs: readonly Run[], shares: readonly number[]): (Effort | null)[] {
  const total = weightOf(runs);
  const [leasts, mosts] = (["least", "most"] as const).map((end) => {
    const reached = runs.filter(({ effort }) => effort).sort((a, b) => a.effort![end] - b.effort![end]);
    return shares.map((share) => {
      let missing = total * (share - SLACK);
      for (const { effort, weight } of reached) {
        missing -= weight;
        if (missing <= 0) return effort![end];
      }
      return null;
    });
  });
  return mosts!.map((most, at) => (most === null ? null : { least: leasts![at]!, most }));
}

function expectedEffort(runs: readonly Run[]): Effort | null {
  const successes = weightOf(runs.filter(({ effort }) => effort));
  if (successes === 0 || runs.some(({ effort, spent }) => !effort && spent === null)) return null;
  const perSuccess = (end: keyof Effort): number =>
    runs.reduce((total, { effort, spent, weight }) => total + weight * (effort?.[end] ?? spent!), 0) / successes;
  return { least: perSuccess("least"), most: perSuccess("most") };
}

export function summarise(runs: readonly Run[], instances: readonly Instance[]): EffortSummary {
  const [lowerQuartile = null, median = null, upperQuartile = null] = quantilesOf(runs, [0.25, 0.5, 0.75]);
  const cells = groupBy(runs, ({ instance }) => instance);
  const byInstance = instances.map((instance) => quantilesOf(cells.get(instance) ?? [], [0.5])[0] ?? null);
  return { lowerQuartile, median, upperQuartile, expected: expectedEffort(runs), byInstance };
}
