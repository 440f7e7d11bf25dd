import { EFFORT_COLUMNS } from "@sweeplab/store";
import { type Instance, isFailure, type Results, type Series } from "../results/results.ts";
import { type Standing, type StandingSetting, standingOf } from "./standing.ts";
import { outcomeOf } from "./verdict.ts";

/** Configurations whose evaluations differ by more than this factor did not get equal effort. */
const UNEQUAL_EFFORT = 1.5;

export interface Spender {
  name: string;
  /** The mean per trial. */
  evaluations: number;
}

/** Who leads when every trial is cut off where one configuration's trials end. */
export interface EqualEffort {
  /** That configuration's mean per trial. */
  evaluations: number;
  best: string;
  /** Whether it beats every other contender there. */
  isWinner: boolean;
  /** Where `best` is deterministic, the first of those that are not. */
  bestStochastic: string | null;
  /** How many configurations were compared, and whether that is all of them. */
  configurations: number;
  isComplete: boolean;
}

export interface UnequalEffort {
  least: Spender;
  most: Spender;
  /** Null without traces. */
  atEqualEffort: EqualEffort | null;
}

/** Gives the series as if each trial had stopped at what `reference` spent on its instance; null where traces cannot tell. */
export type Truncation = (series: readonly Series[], reference: Series) => Series[] | null;

/** Reading the traces of more would slow the report down. */
const MAX_TRUNCATED = 300;

/** Null when the stochastic solvers all spent about the same. Deterministic rules are left out: nobody expects them to spend a budget. */
export function unequalEffort(
  results: Results,
  { search, contenders }: Standing,
  setting: StandingSetting,
  truncate: Truncation | undefined,
): UnequalEffort | null {
  // Effort is then the very thing that is compared.
  if (EFFORT_COLUMNS.includes(results.metric.name)) return null;
  const counted = search.map(({ series }) => series).filter(({ evaluations }) => evaluations !== null);
  const spenders = counted
    .filter(({ configuration, evaluations }) => !configuration.deterministic && evaluations! > 1)
    .map((series) => ({ series, effort: effortOf(series) }))
    .filter(({ effort }) => effort > 0)
    .sort((a, b) => a.effort - b.effort);
  const areUnequal = (some: typeof spenders): boolean =>
    some.length > 1 && some.at(-1)!.effort > UNEQUAL_EFFORT * some[0]!.effort;
  if (!areUnequal(spenders) || isEqualInTime(spenders.map(({ series }) => series))) return null;

  // The very cheapest of a large field has hardly begun when it stops, so it would make a poor yardstick.
  const tested = new Set(contenders.map(({ series }) => series.configuration));
  const rivals = spenders.filter(({ series }) => tested.has(series.configuration));
  const cheaper = spenders.filter(({ effort }) => UNEQUAL_EFFORT * effort < spenders.at(-1)!.effort);
  const { series: reference } = areUnequal(rivals) ? rivals[0]! : cheaper[(cheaper.length - 1) >> 1]!;
  const truncated = truncate?.(sampleOf(counted, reference), reference);
  const spenderOf = ({ series }: (typeof spenders)[number]): Spender => ({
    name: series.configuration.name,
    evaluations: series.evaluations!,
  });
  return {
    least: spenderOf(spenders[0]!),
    most: spenderOf(spenders.at(-1)!),
    atEqualEffort: truncated
      ? leaderOf({ ...results, search: truncated, confirm: [] }, setting, reference, search.length)
      : null,
  };
}

/** Evaluations as a share of the most spent on the same instances, since a race gives configurations different ones. */
function effortOf({ costs, evaluations }: Series): number {
  const scaleOf = ({ mostEvaluations }: Instance): number => mostEvaluations ?? 1;
  let [trials, total] = [0, 0];
  for (const [instance, cell] of costs) {
    for (const cost of cell) {
      if (isFailure(cost)) continue;
      trials++;
      total += scaleOf(instance);
    }
  }
  return (evaluations! * trials) / total;
}

/** Under a budget in seconds, evaluations may differ as they like, as long as all used their time. */
function isEqualInTime(series: readonly Series[]): boolean {
  const { seconds: allowed, evaluations, restart } = series[0]!.configuration.budget;
  if (allowed === undefined) return false;
  if (restart && evaluations === undefined) return true;
  const times = series.map(({ seconds }) => seconds ?? 0).sort((a, b) => a - b);
  return times.at(-1)! <= UNEQUAL_EFFORT * times[0]!;
}

/** A third of the places go to the leaders, and the rest are spread evenly down the ranking. */
function sampleOf(ranked: readonly Series[], reference: Series): Series[] {
  const leading = MAX_TRUNCATED / 3;
  const stride = Math.ceil((ranked.length - leading) / (MAX_TRUNCATED - leading));
  return ranked.filter((series, rank) => rank < leading || rank % stride === 0 || series === reference);
}

function leaderOf(results: Results, setting: StandingSetting, reference: Series, field: number): EqualEffort | null {
  const standing = standingOf(results, setting);
  const { best, winner } = outcomeOf(standing);
  if (!best) return null;
  const stochastic = standing.search.find(({ series }) => !series.configuration.deterministic)?.row.name;
  return {
    evaluations: reference.evaluations!,
    best: best.name,
    isWinner: winner !== null,
    bestStochastic: stochastic === best.name ? null : (stochastic ?? null),
    configurations: results.search.length,
    isComplete: results.search.length === field,
  };
}
