import { InputError, type MetricDirections, type Plan, VERSION } from "@sweeplab/core";
import { failuresOf, hostTraits } from "@sweeplab/store";
import { curveFigures } from "./figures/curves.ts";
import { paretoFigure } from "./figures/pareto.ts";
import { type TimelineSource, trialFigures } from "./figures/trial-figures.ts";
import { type AnalysisOptions, analyse, findingsOf } from "./findings/analysis.ts";
import type { Findings, Provenance } from "./findings/findings.ts";
import { type FrontOptions, frontFindings, readObjectives } from "./front/findings.ts";
import { type DirectionChoice, readAxis } from "./results/direction.ts";
import { readResults, type StoredSweep } from "./results/from-store.ts";
import { readSpending } from "./results/spending.ts";
import { truncationOf } from "./results/truncation.ts";
import { findTarget } from "./target/findings.ts";

export interface ReportOptions extends AnalysisOptions, DirectionChoice, FrontOptions {
  /** Default: the objective, or the front of several. */
  metric?: string | undefined;
  /** Two metrics to draw the Pareto front of; a solver's own needs "max:" or "min:" before its name. */
  pareto?: readonly string[] | undefined;
  /** Adds the effort to reach a quality: "1%" from the lower bound, or else from the best found; or a value. */
  target?: string | number | undefined;
}

/** What the reporter needs from a sweep's problem. */
export interface ProblemAccess {
  metrics?: MetricDirections | undefined;
  timelineOf?: TimelineSource | undefined;
}

const MAX_FAILURE_CAUSES = 10;

export async function sweepFindings(
  sweep: StoredSweep,
  problem: ProblemAccess,
  options: ReportOptions = {},
): Promise<Findings> {
  const { store, revision } = sweep;
  if (revision.plan.objective.others && options.metric === undefined) return findingsOfFront(sweep, problem, options);
  if (options.reference)
    throw new InputError("a reference point belongs to the front of several objectives; leave it out");
  const known = problem.metrics;
  const pareto = options.pareto ?? defaultPareto(revision.plan, known);
  if (options.pareto && pareto.length !== 2)
    throw new InputError(`a Pareto front needs two metrics; received ${pareto.length}`);
  const { results, axes, failures, spending, provenance } = store.read(() => ({
    results: readResults(sweep, {
      name: options.metric,
      maximize: options.maximize,
      minimize: options.minimize,
      known,
    }),
    axes: (options.figures === false ? [] : pareto).map((written) =>
      readResults(sweep, { ...readAxis(written), known }),
    ),
    failures: failuresIn(sweep),
    spending: readSpending(sweep),
    provenance: provenanceOf(sweep),
  }));

  const analysis = analyse(results, options);
  const isTraced = results.metric.name === revision.objective;
  const findings = findingsOf(analysis, provenance, options, isTraced ? truncationOf(sweep, results) : undefined);
  const looksInside = options.figures !== false && isTraced;
  const reaching = options.target === undefined ? undefined : findTarget(sweep, analysis, options.target);
  return {
    ...findings,
    ...(reaching && { target: reaching.findings }),
    ...(spending && { spending }),
    failures,
    figures: [
      ...(looksInside ? curveFigures(sweep, analysis) : []),
      ...findings.figures,
      ...(reaching && looksInside ? reaching.figures : []),
      ...(axes.length > 0 ? paretoFigure(analysis, axes[0]!, axes[1]!) : []),
      ...(looksInside ? await trialFigures(sweep, analysis, problem.timelineOf, reaching !== undefined) : []),
    ],
  };
}

/** The options that only a single metric's report has a use for. */
const SINGLE_METRIC_OPTIONS = ["control", "margin", "scale", "target", "pareto", "maximize", "minimize"] as const;

function findingsOfFront(sweep: StoredSweep, problem: ProblemAccess, options: ReportOptions): Findings {
  const { store, revision } = sweep;
  const unused = SINGLE_METRIC_OPTIONS.find((option) => options[option] !== undefined && options[option] !== false);
  if (unused) {
    throw new InputError(
      `${revision.sweep} has several objectives, and ${unused} is for the report on one metric; name it, as with --metric ${revision.objective}`,
    );
  }
  const [all, provenance, failures, spending] = store.read(
    () => [readObjectives(sweep, options), provenanceOf(sweep), failuresIn(sweep), readSpending(sweep)] as const,
  );
  const isScoredByProblem = problem.metrics !== undefined;
  return {
    ...frontFindings(all, provenance, { ...options, isScoredByProblem }),
    ...(spending && { spending }),
    failures,
  };
}

const failuresIn = ({ store, revision }: StoredSweep): Findings["failures"] =>
  failuresOf(store, revision, MAX_FAILURE_CAUSES).map(({ solver, cause, trials, predictor }) => ({
    solver,
    error: cause,
    count: trials,
    predictor,
  }));

/** An objective that weighs two metrics has already chosen them. */
function defaultPareto({ objective }: Plan, known?: MetricDirections): string[] {
  const metrics = Object.keys(objective.weights);
  return known && metrics.length === 2 ? metrics : [];
}

function provenanceOf({ store, revision }: StoredSweep): Provenance {
  const { problem, entries } = revision.plan;
  const releases = hostTraits(store, revision.id, "version").filter((release) => release !== VERSION);
  return {
    definition: revision.definition,
    versions: [
      `sweeplab ${VERSION}${releases.length > 0 ? ` (with trials from ${releases.join(", ")})` : ""}`,
      `sweep ${revision.sweep}@${revision.number}`,
      `problem ${problem.name} version ${problem.version}`,
      ...entries.map(({ name, solver }) => `${name} ${solver.code ? "code" : "version"} ${solver.version}`),
    ],
  };
}
