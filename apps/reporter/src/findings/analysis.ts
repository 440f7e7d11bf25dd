import { type Aggregate, budgetOn, canonicalJson, groupBy, type Params } from "@sweeplab/core";
import { withSafeIds } from "../figures/featured.ts";
import { groupMaps } from "../figures/group-maps.ts";
import { type ParallelOptions, parallelFigure, wantsParallel } from "../figures/parallel.ts";
import { parameterFigures } from "../figures/parameter-figures.ts";
import { qualityAgainstCost } from "../figures/quality-against-cost.ts";
import { resultFigures } from "../figures/result-figures.ts";
import { bySolver, type Results, type Series } from "../results/results.ts";
import { caveatsOf } from "../wording/caveats.ts";
import { afterEffort } from "../wording/effort.ts";
import { groupAnswerOf } from "../wording/groups.ts";
import { methodsOf } from "../wording/methods.ts";
import { underAggregate } from "./aggregate.ts";
import { checkControl } from "./control.ts";
import type { GroupEdges } from "./edges.ts";
import { type Truncation, unequalEffort } from "./effort.ts";
import type { Findings, Provenance } from "./findings.ts";
import { type GroupStanding, groupFindings, groupStandings, leaderFirst } from "./groups.ts";
import { chooseMeasure, type Measure } from "./measure.ts";
import { briefFindings, type Depth, type ParameterFindings } from "./parameters.ts";
import { chooseScale, type Margin, marginOn, type Scale } from "./scale.ts";
import { checkAggregate, scoreOf } from "./score.ts";
import { type Standing, type StandingSetting, standingOf } from "./standing.ts";
import { verdictOf } from "./verdict.ts";
import { analyseWithPruned } from "./with-pruned.ts";

export interface AnalysisOptions extends ParallelOptions {
  /** Columns of the instances: tasks, machines, group or instance. Default: those of the sweep file's `confirm.by`. */
  by?: readonly string[] | undefined;
  /** Where neither gives any, groups a grid's instances by their sizes, if they have a few. */
  bySize?: boolean | undefined;
  /** How instances combine. Default: as the sweep file says. */
  aggregate?: Aggregate | undefined;
  /** A solver or configuration. The others are then tested against it, and not against each other. */
  control?: string | undefined;
  /** Default: ratios, unless the metric reaches zero. */
  scale?: Scale | undefined;
  /** For equivalence tests: `{ratio: 0.01}` for 1%, or `{difference: 5}` in the metric's units. */
  margin?: Margin | undefined;
  /** Default: true. They take about as long as everything else. */
  figures?: boolean | undefined;
  /** Default: true. False leaves out parameter importance, a search's progress, and their figures. */
  importance?: boolean | undefined;
  /** Anything but the default, "full", leaves out a search's progress. */
  depth?: Depth | undefined;
}

/** Results with their tests done. */
export interface Analysis {
  results: Results;
  setting: StandingSetting;
  measure: Measure;
  /** Each budget is compared on its own; the largest comes last. */
  budgets: { results: Results; standing: Standing }[];
  /** Budget by budget; none unless instances are grouped. */
  groups: GroupStanding[];
}

/** The figures of more solvers than this would bury the rest of the report. */
const MAX_ANALYSED_SOLVERS = 8;

export function analyse(read: Results, options: AnalysisOptions = {}): Analysis {
  const results = underAggregate(read, options.aggregate);
  checkAggregate(results);
  const scale = chooseScale(results, options.scale);
  const setting = { scale, margin: marginOn(scale, options.margin), control: options.control };
  const budgets = splitByBudget(results).map((part) => ({ results: part, standing: standingOf(part, setting) }));
  checkControl(budgets.at(-1)!.standing, options.control);
  const by = options.by?.length
    ? options.by
    : (results.confirmBy ?? (options.bySize ? results.sizeBy : undefined) ?? []);
  const groups = budgets.flatMap((budget) => groupStandings(budget.results, by, setting));
  return { results, setting, budgets, groups, measure: chooseMeasure(budgets.at(-1)!.results, scale) };
}

/** From the smallest. */
export function splitByBudget(results: Results): Results[] {
  const keyOf = ({ configuration }: Series): string => canonicalJson(configuration.budget);
  const confirm = groupBy(results.confirm, keyOf);
  const parts = Array.from(groupBy(results.search, keyOf), ([key, search]) => ({
    ...results,
    search,
    confirm: confirm.get(key) ?? [],
  }));
  const limitOf = ({ search }: Results, limit: "evaluations" | "seconds"): number =>
    budgetOn(search[0]!.configuration.budget, results.instances[0]!.size)[limit] ?? Infinity;
  const excess = (a: Results, b: Results, limit: "evaluations" | "seconds"): number =>
    limitOf(a, limit) - limitOf(b, limit);
  return parts.length === 0
    ? [results]
    : parts.sort((a, b) => excess(a, b, "evaluations") || excess(a, b, "seconds") || 0);
}

/** More groups than this would each have too few instances, and too little room in a caveat. */
const MAX_EDGE_GROUPS = 24;

function groupEdges({ groups, measure }: Analysis, tuned: readonly ParameterFindings[]): GroupEdges[] {
  if (groups.length < 2 || groups.length > MAX_EDGE_GROUPS) return [];
  return tuned.flatMap(({ solver }) =>
    groups.flatMap(({ group, results, standing }) => {
      const series = leaderFirst(standing, solver);
      if (series.length < 2) return [];
      const { edges } = briefFindings(series, results, measure);
      return edges.length === 0 ? [] : [{ solver, group, budget: series[0]!.configuration.budget, edges }];
    }),
  );
}

/** For each solver that has several configurations: those under the largest budget, best first. */
export function tunedSeries({ budgets }: Analysis): Series[][] {
  const ranked = budgets.at(-1)!.standing.search.map(({ series }) => series);
  return [...bySolver(ranked).values()].filter((series) => series.length > 1).slice(0, MAX_ANALYSED_SOLVERS);
}

export function findingsOf(
  analysis: Analysis,
  provenance: Provenance,
  options: AnalysisOptions = {},
  truncate?: Truncation,
): Findings {
  const { results, setting, measure, budgets } = analysis;
  const verdicts = budgets.map(({ standing, results }) =>
    verdictOf(standing, results, measure, unequalEffort(results, standing, setting, truncate)),
  );
  const unequal = verdicts.findLast(({ unequalEffort }) => unequalEffort);
  const groups = analysis.groups.map(groupFindings);
  const groupAnswer = groupAnswerOf(groups, budgets.length, results.unfinished);
  const tuned = tunedSeries(analysis);
  const isBrief = options.importance === false;
  const parameters = isBrief ? [] : tuned.map((series) => analyseWithPruned(series, results, measure, options.depth));
  const verdict = verdicts.at(-1)!;
  const bestOf = ({ solver, best }: ParameterFindings): Params =>
    verdict.tuned.find((one) => one.solver === solver)?.params ?? best;
  const figures =
    options.figures === false
      ? []
      : withSafeIds([
          ...parameters.flatMap((one) => groupMaps(one, analysis)),
          ...parameters.flatMap((one) => parameterFigures(one, analysis)),
          ...parameters
            .filter(({ findings }) => wantsParallel(results, findings.swept))
            .map((one) => parallelFigure([{ parameters: one, results }], { best: bestOf(one.findings) }, options)),
          ...resultFigures(analysis),
          ...qualityAgainstCost(analysis),
        ]);
  const parameterFindings = isBrief
    ? tuned.map((series) => briefFindings(series, results, measure))
    : parameters.map(({ findings }) => findings);
  return {
    name: results.name,
    metric: { name: results.metric.name, direction: results.metric.direction },
    score: scoreOf(results.metric),
    provisional: results.unfinished,
    ...verdict,
    caveats: caveatsOf(analysis, parameterFindings, groupEdges(analysis, parameterFindings), unequal),
    smallerBudgets: verdicts.slice(0, -1),
    groups,
    groupAnswer: groupAnswer && afterEffort(unequal?.unequalEffort ?? null, groupAnswer),
    parameters: parameterFindings,
    failures: [],
    figures,
    methods: methodsOf(verdicts, groups, results, parameterFindings, measure.baseline),
    provenance,
  };
}
