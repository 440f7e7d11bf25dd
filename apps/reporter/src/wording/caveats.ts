import { SMALL_SAMPLE } from "@sweeplab/stats";
import type { Analysis } from "../findings/analysis.ts";
import type { ParameterFindings } from "../findings/parameters.ts";
import type { Standing } from "../findings/standing.ts";
import { groupBy } from "../results/results.ts";
import { counted, listed, significant, whole } from "./numbers.ts";

/** Contenders whose evaluations differ by more than this factor did not get equal effort. */
const UNEQUAL_EFFORT = 1.5;

/** What qualifies the answer, most serious first. */
export function caveatsOf({ results, budgets }: Analysis, parameters: readonly ParameterFindings[]): string[] {
  const { standing } = budgets.at(-1)!;
  const { design, seeds, pairs, instances } = standing.comparison;
  const leftOut = new Set(standing.contenders.flatMap(({ series }) => [...series.costs.keys()])).size - instances;
  const isResampled =
    design === "within-instances" && pairs.some(({ test, chance }) => test !== "fisher" && chance?.interval);
  return [
    ...results.caveats,
    failures(budgets.flatMap(({ standing }) => [...standing.search, ...standing.confirm])),
    leftOut > 0 && `The tests leave out ${counted(leftOut, "instance")} that not every contender has a result for.`,
    unequalEffort(standing),
    unequalTuning(standing, results.sampled),
    isResampled && seeds < SMALL_SAMPLE && `Bootstrap intervals from ${counted(seeds, "seed")} tend to be too narrow.`,
    ...parameters.filter(({ edges }) => edges.length > 0).map(edges),
  ].filter((caveat) => typeof caveat === "string");
}

function failures(ranked: Standing["search"]): string | undefined {
  const counts = Array.from(
    groupBy(ranked, ({ row }) => row.solver),
    ([solver, own]) => ({
      solver,
      failed: own.reduce((total, { row }) => total + row.failed, 0),
      trials: own.reduce((total, { row }) => total + row.trials, 0),
    }),
  ).filter(({ failed }) => failed > 0);
  if (counts.length === 0) return undefined;
  const each = counts.map(({ solver, failed, trials }) => `${whole(failed)} of ${whole(trials)} for ${solver}`);
  return `Trials failed: ${listed(each)}. They rank worst, and are never dropped.`;
}

/** Constructive heuristics are left out: nobody expects them to spend a budget. */
function unequalEffort({ contenders }: Standing): string | undefined {
  const rows = contenders
    .filter(({ series, row }) => !series.configuration.deterministic && row.evaluations)
    .map(({ row }) => row)
    .sort((a, b) => a.evaluations! - b.evaluations!);
  const [least, most] = [rows[0], rows.at(-1)];
  if (!least || !most || most.evaluations! <= UNEQUAL_EFFORT * least.evaluations!) return undefined;
  const advice = most.budget.evaluations
    ? "Add restart: true to the budget"
    : "Set a budget of evaluations with restart: true";
  return `Effort is unequal: ${most.name} used ${whole(most.evaluations!)} evaluations per trial, and ${least.name} ${whole(least.evaluations!)}. ${advice} to compare at equal cost.`;
}

function unequalTuning({ search }: Standing, sampled: boolean): string | undefined {
  const tunable = search.filter(
    ({ series, row }) => !series.configuration.deterministic && Object.keys(row.params).length > 0,
  );
  const pools = [...groupBy(tunable, ({ row }) => row.solver)].sort(([, a], [, b]) => a.length - b.length);
  const [least, most] = [pools[0], pools.at(-1)];
  // A sampling strategy gives equal trials to every solver that has something to tune.
  if (!least || !most || most[1].length < 4 * least[1].length || (sampled && least[1].length > 1)) return undefined;
  return `Tuning is unequal: ${most[0]} had ${counted(most[1].length, "configuration")}, and ${least[0]} ${whole(least[1].length)}.`;
}

function edges({ solver, edges }: ParameterFindings): string {
  const each = edges.map(
    ({ parameter, value, side }) => `${parameter}=${significant(value)} (${side === "lowest" ? "low" : "high"} end)`,
  );
  return `The best ${solver} lies on the edge of the swept range: ${listed(each, 8)}. Better values may lie beyond; widen the range where the solver allows it.`;
}
