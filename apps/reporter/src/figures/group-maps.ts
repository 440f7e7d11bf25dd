import { describeBudget, describeGroup, type GroupValues } from "@sweeplab/core";
import type { Analysis } from "../findings/analysis.ts";
import { leaderFirst, notToldApart } from "../findings/groups.ts";
import { analyseParameters, type ParameterAnalysis } from "../findings/parameters.ts";
import { PLACE } from "../findings/places.ts";
import type { Standing } from "../findings/standing.ts";
import type { Results } from "../results/results.ts";
import { describeParams } from "../wording/numbers.ts";
import type { Figure, HeatMaps } from "./figure.ts";
import { heatMapOf, longestFirst, mappedFactors } from "./parameter-figures.ts";
import { searchOf } from "./trials-of.ts";

/** More panels than this could not be read, and each needs an analysis of its own. */
const MAX_PANELS = 24;

/** More columns would be too small on a phone. */
const MAX_COLUMNS = 3;

/** The results of one panel. */
interface Part {
  group: string;
  values?: GroupValues;
  results: Results;
  standing: Standing;
}

/** A solver's first heat map once for each group and budget, which shows how its best region moves. */
export function groupMaps(parameters: ParameterAnalysis, analysis: Analysis): Figure[] {
  const { budgets, groups, measure } = analysis;
  const { solver } = parameters.findings;
  const pair = mappedFactors(parameters).slice(0, 2);
  const names = pair.map(({ name }) => name);
  const axes = longestFirst(pair).map(({ name }) => name);
  const parts: Part[] =
    groups.length > 0
      ? groups.map((part) => ({ ...part, group: describeGroup(part.group), values: part.group }))
      : budgets.map((part) => ({ ...part, group: "" }));
  if (names.length < 2 || parts.length < 2 || parts.length > MAX_PANELS) return [];

  const order = [...new Set(parts.map(({ group }) => group))];
  const panels = parts
    .toSorted((a, b) => order.indexOf(a.group) - order.indexOf(b.group))
    .flatMap((part) => panelOf(part, solver, axes, analysis));
  if (panels.length < 2) return [];
  const by = [...Object.keys(groups[0]?.group ?? {}), ...(budgets.length > 1 ? ["budget"] : [])];
  const meanings = [...new Set(panels.map(({ meaning }) => meaning))];
  const caption = [
    meanings.length === 1 ? meanings[0] : `Estimated ${measure.label}; a cell with few trials may owe it to luck.`,
    meanings.length > 1 &&
      panels.some((panel) => panel.measure === PLACE.label) &&
      `Panels headed "${PLACE.label}" give each result's place among all on its instance: 0 is the best, and 100 the worst.`,
    "Brighter is better, on each panel's own scale.",
    `The outlined cell holds the panel's best ${solver}, the confirmed one where there is one.`,
    panels.some(({ cells }) => cells.some(({ isRival }) => isRival)) &&
      "A dashed cell holds one that was tested against it, and not told apart.",
    panels.some(({ cells }) => cells.some(({ isBeaten }) => isBeaten)) && "A cross marks one that it beat in a test.",
    panels.some(({ cells }) => cells.some(({ best, isRival, isBeaten }) => !best && !isRival && !isBeaten)) &&
      "Unmarked cells were not tested against it, and may be as good.",
    panels.some(({ cells }) => cells.some(({ value, failed }) => value !== null && failed > 0)) &&
      "A starred value leaves out configurations with failures.",
  ];
  return [
    {
      kind: "heat-maps",
      id: `${solver}-${names.join("-by-")}-by-${by.join("-")}`,
      title: `${solver}: ${names.join(" × ")}, by ${by.join(" and ")}`,
      caption: caption.filter(Boolean).join(" "),
      columns: budgets.length > 1 && budgets.length <= MAX_COLUMNS ? budgets.length : 2,
      panels: panels.map(({ meaning: _, ...panel }) => panel),
    },
  ];
}

function panelOf(
  { group, values, results, standing }: Part,
  solver: string,
  names: string[],
  analysis: Analysis,
): (HeatMaps["panels"][number] & { meaning: string })[] {
  const leader = standing.contenders.find(({ row }) => row.solver === solver);
  const series = leaderFirst(standing, solver);
  if (series.length < 2) return [];
  const own = analyseParameters(series, results, analysis.measure, "rough");
  const pair = names.flatMap((name) => own.factors.find((factor) => factor.name === name) ?? []);
  if (pair.length < 2 || !own.means.some(Number.isFinite)) return [];

  const { x, y, cells, measure, isLinear = false, direction, isSlice, meaning } = heatMapOf(own, pair);
  const open = new Set(
    leader &&
      notToldApart(
        standing.contenders.map(({ row }) => row),
        standing.comparison,
        leader.row,
      ).map(({ name }) => name),
  );
  const rivals = new Set(series.flatMap(({ configuration: { id, name } }) => (open.has(name) ? id : [])));
  const tested = new Set(
    standing.contenders.flatMap(({ row, series }) => (row.solver === solver ? series.configuration.id : [])),
  );
  const { params, budget } = series[0]!.configuration;
  const others = own.factors.map(({ name }) => name).filter((name) => !names.includes(name));
  const { restart: _, ...limits } = budget;
  const heading = [
    group,
    analysis.budgets.length > 1 ? describeBudget(limits) : "",
    isSlice && others.length > 0 ? `at ${describeParams(params, others)}` : "",
    own.measure === PLACE ? PLACE.label : "",
  ];
  return [
    {
      heading: heading.filter(Boolean),
      behind: { ...searchOf(series[0]!), group: values },
      // The heading says where a slice lies.
      meaning: isSlice ? `Mean ${measure} in the search.` : meaning,
      x,
      y,
      measure,
      isLinear,
      direction,
      cells: cells.map((cell) => {
        const holds = (ids: Set<number>): boolean => !cell.best && cell.configurations.some((id) => ids.has(id));
        return { ...cell, isRival: holds(rivals), isBeaten: holds(tested) && !holds(rivals) };
      }),
    },
  ];
}
