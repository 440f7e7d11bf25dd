import { InputError, type Stage } from "@sweeplab/core";
import { solverColours } from "../figures/featured.ts";
import type { Figure } from "../figures/figure.ts";
import type { Analysis } from "../findings/analysis.ts";
import type { Ranked } from "../findings/ranking.ts";
import { testedStage } from "../findings/standing.ts";
import type { StoredSweep } from "../results/from-store.ts";
import { type Instance, sharedInstances, signOf } from "../results/results.ts";
import { readTraces, type Trace } from "../results/traces.ts";
import { type EffortSummary, runsOf, summarise, TARGET_CLOCKS, type TargetClock } from "./effort.ts";
import { targetFigures } from "./figures.ts";
import { reaches, readTarget, type Target, thresholdsOf } from "./target.ts";
import { describeTarget, targetAnswer, targetNotes } from "./wording.ts";

/** A clock's summary is null when the solver does not count on it. */
export interface TargetRow extends Record<TargetClock, EffortSummary | null> {
  name: string;
  solver: string;
  runs: number;
  /** How many runs reached the target. */
  reached: number;
  /** On how many instances at least one did. */
  instancesReached: number;
}

/** The effort to reach a quality, under the largest budget. */
export interface TargetFindings {
  target: Target;
  /** Such as "a makespan within 1% of the lower bound". */
  description: string;
  /** In plain words, for each clock. */
  answer: string[];
  /** Which runs were read, and what their efforts do not show. */
  notes: string[];
  stage: Stage;
  /** `value` reaches the target there; it is null where every trial failed. */
  instances: { name: string; value: number | null }[];
  /** In the order of the ranking. */
  rows: TargetRow[];
}

/** In a grid up to this size every configuration is shown, since the quickest need not be among the best. */
const MAX_GRID_ROWS = 64;
/** Traces take about 25 µs each to read and count, and quartiles hardly move past this many. */
const MAX_RUNS = 30_000;

export function findTarget(
  sweep: StoredSweep,
  analysis: Analysis,
  written: string | number,
): { findings: TargetFindings; figures: Figure[] } {
  const { results } = analysis;
  const { objective } = sweep.revision;
  if (results.metric.name !== objective)
    throw new InputError(
      `a target needs traces, which follow ${objective} and not ${results.metric.name}; leave out the metric or the target`,
    );
  const target = readTarget(written, results);
  const thresholds = thresholdsOf(target, results);
  const { stage, chosen, isWhole } = chooseRows(analysis);
  const instances = sharedInstances(chosen.map(({ series }) => series));
  const limit = instances.length * Math.ceil(MAX_RUNS / Math.max(1, chosen.length * instances.length));
  const colours = solverColours(analysis);

  const measured = (instances.length === 0 ? [] : chosen).map(({ series }) => {
    const { name, solver } = series.configuration;
    const traces = readTraces(sweep, results, series, { stage, instances, limit });
    const [evaluations, seconds] = TARGET_CLOCKS.map((clock) => runsOf(traces, thresholds, clock));
    const row: TargetRow = {
      name,
      solver,
      ...countRuns(traces, thresholds),
      evaluations: evaluations ? summarise(evaluations, instances) : null,
      seconds: seconds ? summarise(seconds, instances) : null,
    };
    const stored = instances.reduce((total, instance) => total + series.costs.get(instance)!.length, 0);
    const isUntraced = traces.some(
      ({ cost, steps, evaluations }) => cost < Infinity && steps.length === 0 && evaluations !== 1,
    );
    return {
      row,
      colour: colours.get(solver)!,
      runs: { evaluations, seconds },
      isUntraced,
      isPartial: stored > traces.length,
    };
  });

  const rows = measured.map(({ row }) => row);
  const description = describeTarget(target, results.metric);
  const findings: TargetFindings = {
    target,
    description,
    answer: targetAnswer(rows, description),
    notes: targetNotes(analysis, {
      target,
      stage,
      isWhole,
      rows,
      instances: instances.length,
      isPartial: measured.some(({ isPartial }) => isPartial),
      untraced: [...new Set(measured.filter(({ isUntraced }) => isUntraced).map(({ row }) => row.solver))],
    }),
    stage,
    instances: instances.map((instance) => {
      const value = signOf(results.metric) * thresholds.get(instance)! + 0;
      return { name: instance.name, value: Number.isFinite(value) ? value : null };
    }),
    rows,
  };
  return { findings, figures: targetFigures(measured, description) };
}

function chooseRows({ budgets }: Analysis): { stage: Stage; chosen: Ranked[]; isWhole: boolean } {
  const { results, standing } = budgets.at(-1)!;
  const { search, contenders, basis } = standing;
  if (basis !== "all" && !results.sampled && !results.unfinished && search.length <= MAX_GRID_ROWS)
    return { stage: "search", chosen: search, isWhole: true };
  const stage = testedStage(standing);
  return { stage, chosen: contenders, isWhole: contenders.length === search.length };
}

function countRuns(
  traces: readonly Trace[],
  thresholds: ReadonlyMap<Instance, number>,
): Pick<TargetRow, "runs" | "reached" | "instancesReached"> {
  const reached = traces.filter(({ cost, instance }) => reaches(cost, thresholds.get(instance)!));
  const instancesReached = new Set(reached.map(({ instance }) => instance)).size;
  return { runs: traces.length, reached: reached.length, instancesReached };
}
