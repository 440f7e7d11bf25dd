import type { Stage } from "@sweeplab/core";
import { decodeTrace, type TracePoint, tracedTrials } from "@sweeplab/store";
import type { StoredSweep } from "./from-store.ts";
import { type Instance, type Results, type Series, signOf } from "./results.ts";

/** What effort is counted in. */
export type Clock = "evaluations" | "iterations" | "seconds";

/** One trial's progress on the sweep's objective. Its clocks say where it ended, and are null if it did not count. */
export interface Trace extends Record<Clock, number | null> {
  trial: number;
  instance: Instance;
  /** Of its answer; Infinity after a failure. */
  cost: number;
  /** Its improvements, thinned to at most 32. None after a failure, or from a solver that keeps no trace. */
  steps: (Omit<TracePoint, "value"> & { cost: number })[];
  seconds: number;
}

export interface TraceChoice {
  stage: Stage;
  instances: readonly Instance[];
  /** The most trials to read, at least one per instance. The lowest seeds come first. */
  limit: number;
}

/** The traces of one series. `results` must be those of the objective. */
export function readTraces(
  { store, revision }: StoredSweep,
  results: Results,
  { configuration }: Series,
  { stage, instances, limit }: TraceChoice,
): Trace[] {
  const sign = signOf(results.metric);
  const chosen = new Set(instances);
  const positions = results.instances.flatMap((instance, position) => (chosen.has(instance) ? position : []));
  const trials = tracedTrials(store, revision.id, {
    stage,
    configuration: configuration.id,
    entry: revision.plan.entries.findIndex(({ name }) => name === configuration.solver),
    positions,
    limit,
    // A search's seeds count from 1.
    lastSeed: stage === "search" ? Math.floor(limit / positions.length) : undefined,
  });
  return trials.map(({ trial, position, value, trace, evaluations, iterations, seconds }) => ({
    trial,
    instance: results.instances[position]!,
    cost: value === null ? Infinity : sign * value,
    steps: (value === null || !trace ? [] : decodeTrace(trace)).map((point) => ({
      evaluations: point.evaluations,
      iterations: point.iterations,
      // A point's time includes any pause of the process, and may be a solver's own claim.
      seconds: point.seconds === null ? null : Math.min(point.seconds, seconds),
      cost: sign * point.value,
      followsGap: point.followsGap,
    })),
    evaluations,
    iterations,
    seconds,
  }));
}
