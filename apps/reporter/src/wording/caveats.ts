import { describeBudget, describeGroup, groupBy } from "@sweeplab/core";
import { SMALL_SAMPLE } from "@sweeplab/stats";
import type { Analysis } from "../findings/analysis.ts";
import type { Edge, GroupEdges } from "../findings/edges.ts";
import type { Verdict } from "../findings/findings.ts";
import type { ParameterFindings } from "../findings/parameters.ts";
import type { Standing } from "../findings/standing.ts";
import { effortCaveat } from "./effort.ts";
import { counted, listed, significant, whole } from "./numbers.ts";

/** What qualifies the answer, most serious first. `unequal` is a verdict under which effort was unequal. */
export function caveatsOf(
  { results, budgets }: Analysis,
  parameters: readonly ParameterFindings[],
  groupEdges: readonly GroupEdges[],
  unequal: Verdict | undefined,
): string[] {
  const { standing } = budgets.at(-1)!;
  const { design, seeds, pairs, instances } = standing.comparison;
  const leftOut = new Set(standing.contenders.flatMap(({ series }) => [...series.costs.keys()])).size - instances;
  const isResampled =
    design === "within-instances" && pairs.some(({ test, chance }) => test !== "fisher" && chance?.interval);
  return [
    ...results.caveats,
    failures(budgets.flatMap(({ standing }) => [...standing.search, ...standing.confirm])),
    leftOut > 0 && `The tests leave out ${counted(leftOut, "instance")} that not every contender has a result for.`,
    unequal?.unequalEffort && effortCaveat(unequal.unequalEffort, unequal.budget),
    unequalTuning(standing, results.sampled),
    isResampled && seeds < SMALL_SAMPLE && `Bootstrap intervals from ${counted(seeds, "seed")} tend to be too narrow.`,
    ...parameters.map((one) => edges(one, groupEdges, budgets.length > 1)),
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

const describeEdge = ({ parameter, value, side }: Edge): string =>
  `${parameter}=${significant(value)} (${side === "lowest" ? "low" : "high"} end)`;

function edges(
  { solver, edges }: ParameterFindings,
  groups: readonly GroupEdges[],
  hasBudgets: boolean,
): string | undefined {
  const inGroups = groups
    .filter((one) => one.solver === solver)
    .flatMap(({ group, budget: { restart: _, ...limits }, edges }) => {
      const place = describeGroup(group) + (hasBudgets ? ` with ${describeBudget(limits)}` : "");
      return edges.map((edge) => ({ edge: describeEdge(edge), place }));
    });
  const parts = [
    edges.length > 0 && listed(edges.map(describeEdge), 8) + (inGroups.length > 0 ? " overall" : ""),
    ...Array.from(
      groupBy(inGroups, ({ edge }) => edge),
      ([edge, own]) =>
        `${edge} for ${listed(
          own.map(({ place }) => place),
          6,
        )}`,
    ),
  ].filter(Boolean);
  if (parts.length === 0) return undefined;
  return `The best ${solver} lies on the edge of the swept range: ${parts.join("; ")}. Better values may lie beyond; widen the range where the solver allows it.`;
}
