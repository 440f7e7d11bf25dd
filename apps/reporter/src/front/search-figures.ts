import { budgetNote, solverColours } from "../figures/featured.ts";
import type { Figure } from "../figures/figure.ts";
import { parallelFigure, wantsParallel } from "../figures/parallel.ts";
import { importanceFigure } from "../figures/parameter-figures.ts";
import { slicesFigure } from "../figures/search-figures.ts";
import { searchOf } from "../figures/trials-of.ts";
import { type Analysis, type AnalysisOptions, tunedSeries } from "../findings/analysis.ts";
import { analyseParameters } from "../findings/parameters.ts";
import { sweptParameters } from "../results/results.ts";
import type { FrontAnalysis } from "./front.ts";
import type { FrontTrajectory } from "./progress.ts";

/** The figures about each solver's parameters. `analyses` has one for each objective. */
export function searchFigures(
  analyses: readonly Analysis[],
  { members }: FrontAnalysis,
  trajectories: readonly FrontTrajectory[],
  options: AnalysisOptions,
): Figure[] {
  const first = analyses[0]!;
  const tuned = analyses.map(tunedSeries);
  return tuned[0]!.flatMap((series) => {
    const { solver } = series[0]!.configuration;
    const pools = tuned.map((all) => all.find(([best]) => best!.configuration.solver === solver));
    const swept = sweptParameters(series.map(({ configuration }) => configuration.params));
    if (!wantsParallel(first.results, swept) || !pools.every((pool) => pool !== undefined)) return [];
    const colour = solverColours(first).get(solver)!;
    const objectives = analyses.map(({ results, measure }, at) => ({
      results,
      parameters: analyseParameters(pools[at]!, results, measure, options.depth),
    }));
    const byObjective = objectives.flatMap(({ parameters, results: { metric } }) =>
      [
        ...importanceFigure(parameters, colour),
        ...(parameters.isSample && parameters.means.some(Number.isFinite) ? slicesFigure(parameters, colour) : []),
      ].map((figure) => ({
        ...figure,
        id: `${solver}-${figure.id}-${metric.name}`,
        title: `${figure.title} (${metric.name})`,
      })),
    );
    return [
      ...trajectories
        .filter(({ progress }) => progress.solver === solver)
        .map((trajectory) => progressFigure(trajectory, colour)),
      parallelFigure(objectives, { front: new Set(members.map(({ configuration }) => configuration)) }, options),
      ...byObjective,
    ].map((figure) => ({ ...figure, caption: figure.caption + budgetNote(first), behind: searchOf(series[0]!) }));
  });
}

function progressFigure({ progress, steps }: FrontTrajectory, colour: number): Figure {
  const points = [...steps, { ...steps.at(-1)!, trial: Math.max(progress.trials, steps.at(-1)!.trial) }].map(
    ({ trial, volume, front }) => ({
      x: trial,
      middle: volume,
      low: volume,
      high: volume,
      behind: { configurations: front.map(({ configuration }) => configuration.id) },
    }),
  );
  return {
    kind: "bands",
    id: `${progress.solver}-progress`,
    title: `${progress.solver}: the front so far`,
    caption: "The hypervolume of its own configurations, up to the front's reference point. More is better.",
    x: "trial",
    linear: true,
    measure: "hypervolume",
    steps: true,
    lines: [{ name: "hypervolume", colour, points }],
  };
}
