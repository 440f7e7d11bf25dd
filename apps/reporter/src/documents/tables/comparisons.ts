import { groupBy } from "@sweeplab/core";
import type { TrialSet } from "../../figures/trial-set.ts";
import { trialsOf } from "../../figures/trials-of.ts";
import type { Pair } from "../../findings/comparison.ts";
import { MAX_DETAILED_FAMILY } from "../../findings/family.ts";
import type { Verdict } from "../../findings/findings.ts";
import { testedStage } from "../../findings/standing.ts";
import { solversByName } from "../../wording/answer.ts";
import { chanceCell, effectCell, isIdentical, marginPhrase } from "../../wording/effects.ts";
import { counted, pClause, pValue } from "../../wording/numbers.ts";
import { type Table, tableOf } from "../pieces.ts";
import { numeric, optional } from "./columns.ts";

/** Longer names would push a table of pairs off the page. */
const MAX_PAIR_NAME = 24;

/** Short names for the contenders that need one: the solver's, with a number if it has several. */
function abbreviations({ comparison, ranking }: Verdict): Map<string, string> {
  const solverOf = solversByName(ranking);
  const kinds = [...groupBy(comparison.contenders, (name) => solverOf.get(name)!)];
  return new Map(
    kinds
      .filter(([solver, names]) => names.some((name) => name !== solver && name.length > MAX_PAIR_NAME))
      .flatMap(([solver, names]) =>
        names.map((name, index) => [name, names.length === 1 ? solver : `${solver} (${index + 1})`]),
      ),
  );
}

export const contendersKey = (verdict: Verdict): string[] =>
  Array.from(abbreviations(verdict), ([name, short]) => `${short} is ${name}`);

export function pairsTable(verdict: Verdict): Table[] {
  const { pairs, contenders, scale, margin, friedman, adjustment, controls } = verdict.comparison;
  const rows = pairs.length > MAX_DETAILED_FAMILY && !controls ? pairs.filter(({ a }) => a === contenders[0]) : pairs;
  const shortNames = abbreviations(verdict);
  const short = (name: string): string => shortNames.get(name) ?? name;
  const behind = (name: string): TrialSet | undefined => {
    const row = verdict.confirmed.find((one) => one.name === name) ?? verdict.ranking.find((one) => one.name === name);
    return row && trialsOf(row, testedStage(verdict));
  };
  const outcome = (pair: Pair): string => {
    if (pair.conflict) return "conflicting";
    const found =
      pair.better === null ? (isIdentical(pair) ? "identical" : "unresolved") : `${short(pair.better)} better`;
    return pair.equivalent ? `${pair.better === null ? "" : `${found}, `}${marginPhrase(margin!, scale)}` : found;
  };
  const kinds = [...new Set(rows.flatMap(({ chance }) => chance?.kind ?? []))];
  const caption = [
    rows === pairs
      ? controls
        ? "Comparisons with the control."
        : "Pairwise comparisons."
      : `Comparisons with the leader, of ${counted(pairs.length, "pair")} tested.`,
    `Effects are A ${scale === "ratio" ? "relative to" : "minus"} B, with unadjusted 95% intervals; p is adjusted by Holm's method${adjustment === "holm" ? "" : ", also for picking the best of many"}.`,
    friedman && `Friedman statistic ${friedman.statistic.toFixed(2)}, ${pClause(friedman.p)}.`,
  ];
  return tableOf(caption.filter(Boolean).join(" "), rows, [
    { title: "A", cell: ({ a }) => short(a), behind: ({ a }) => behind(a) },
    { title: "B", cell: ({ b }) => short(b), behind: ({ b }) => behind(b) },
    numeric(
      "Win/tie/loss",
      ({ wins, ties, losses, unit }) => `${wins}/${ties}/${losses}${unit === "runs" ? " runs" : ""}`,
    ),
    numeric("Effect", ({ effect }) => optional(effect, (estimate) => effectCell(estimate, scale))),
    numeric(
      kinds.join(" or ").replace(/^./, (first) => first.toUpperCase()),
      ({ chance }) => optional(chance, chanceCell),
    ),
    numeric("p", ({ p }) => optional(p, pValue)),
    numeric("Adjusted p", ({ adjustedP }) => optional(adjustedP, pValue)),
    { title: "Outcome", cell: outcome },
  ]);
}
