import { describeBudget, FRONT_CONFIRMATION } from "@sweeplab/core";
import type { Findings, Verdict } from "../findings/findings.ts";
import { frontOutline, frontSummary, hasFront } from "../front/pieces.ts";
import { targetPieces } from "../target/pieces.ts";
import { describeParameters } from "../wording/parameters.ts";
import { paramsOnOneLine } from "../wording/pasting.ts";
import { describeSpending } from "../wording/spending.ts";
import { answerPieces, type Document, largestBudgetNote, list, type Piece, section } from "./pieces.ts";
import { contendersKey, pairsTable } from "./tables/comparisons.ts";
import { bestOfGroupTables, groupFinalistsTable } from "./tables/groups.ts";
import { instancesTable } from "./tables/instances.ts";
import { confirmedTable, failuresTable, leadingRows, parametersKey, rankingTable } from "./tables/rankings.ts";

const answer = (verdict: Verdict): Piece[] => [...answerPieces(verdict.answer), ...verdict.tuned.flatMap(pasteable)];

function pasteable({ solver, params, switches }: Verdict["tuned"][number]): Piece[] {
  if (switches !== undefined) {
    return [
      { kind: "paragraph", text: "The best configuration found, as a command line:" },
      { kind: "code", text: switches },
    ];
  }
  return [
    { kind: "paragraph", text: `The best parameters found for ${solver}, to paste into its entry:` },
    { kind: "code", text: paramsOnOneLine(params) },
  ];
}

const shownParameters = (findings: Findings, verdict: Verdict, rows: number): Piece[] =>
  list(parametersKey(findings, [...verdict.confirmed, ...leadingRows(verdict, rows)]));

const rankings = (findings: Findings, verdict: Verdict, rows: number): Piece[] => [
  ...confirmedTable(findings, verdict),
  ...rankingTable(findings, verdict, rows),
  ...shownParameters(findings, verdict, rows),
];

const comparisons = (findings: Findings, verdict: Verdict): Piece[] =>
  verdict.comparison.pairs.length === 0
    ? []
    : [...pairsTable(verdict), ...list(contendersKey(verdict)), ...instancesTable(findings, verdict)];

/** The answer of a report with groups: the best of each, under each budget. */
function groupAnswer(findings: Findings): Piece[] {
  if (findings.groupAnswer === null) return [];
  const named = findings.groups.flatMap(({ contenders, leaders }) => [...leaders, ...contenders]);
  return [
    { kind: "paragraph", text: findings.groupAnswer, role: "lead" },
    ...bestOfGroupTables(findings),
    ...list(parametersKey(findings, named)),
  ];
}

/** What a report on a single objective says, with the answer first. */
function verdictOutline(findings: Findings, rows: number): Piece[] {
  const { smallerBudgets } = findings;
  const overall = [...largestBudgetNote(findings), ...answer(findings)];
  const byGroup = groupAnswer(findings);
  return [
    ...(byGroup.length > 0 ? byGroup : overall),
    ...list(findings.caveats, "caveats"),
    ...(findings.reading ? [{ kind: "paragraph", text: findings.reading.text } as const] : []),
    ...section("By group", groupFinalistsTable(findings)),
    ...(byGroup.length > 0 ? section("Over all instances", overall) : []),
    ...section("Effort to reach the target", findings.target ? targetPieces(findings.target, rows) : []),
    ...section("Ranking", rankings(findings, findings, rows)),
    ...section("Comparisons", comparisons(findings, findings)),
    ...smallerBudgets
      .toReversed()
      .flatMap((verdict) =>
        section(`With ${describeBudget(verdict.budget)}`, [
          ...answer(verdict),
          ...rankings(findings, verdict, rows),
          ...comparisons(findings, verdict),
        ]),
      ),
    ...section(
      "Parameters",
      findings.parameters.flatMap(describeParameters).map((text) => ({ kind: "paragraph", text })),
    ),
  ];
}

/** The whole report. `rows` limits the ranking, or the front's table. */
export function outlineOf(findings: Findings, rows: number): Document {
  const { name, provenance, figures } = findings;
  return {
    title: name,
    pieces: [
      ...(hasFront(findings) ? frontOutline(findings, rows) : verdictOutline(findings, rows)),
      ...section(
        "Spending",
        findings.spending?.map((one) => ({ kind: "paragraph", text: describeSpending(one, findings) })) ?? [],
      ),
      ...section("Failures", failuresTable(findings)),
      ...section(
        "Figures",
        figures.map((figure) => ({ kind: "figure", figure })),
      ),
      ...section("Methods", [
        { kind: "paragraph", text: findings.methods },
        { kind: "paragraph", text: `Made with ${provenance.versions.join("; ")}.`, role: "note" },
        ...(provenance.definition === null ? [] : [{ kind: "code", text: provenance.definition } as const]),
      ]),
    ],
  };
}

/** What a run ends with: the rankings, and then the answer, where a terminal leaves it in view. */
export function summaryOf(findings: Findings, rows: number): Piece[] {
  // As many rows as a front has finalists by default, so that each rerun point shows.
  if (hasFront(findings)) return frontSummary(findings, FRONT_CONFIRMATION.finalists);
  const verdicts = [...findings.smallerBudgets, findings];
  const byGroup = groupAnswer(findings);
  return [
    ...verdicts.flatMap((verdict) => {
      const pieces = [
        ...rankingTable(findings, verdict, rows),
        ...confirmedTable(findings, verdict),
        ...shownParameters(findings, verdict, rows),
        ...(byGroup.length > 0 ? [] : answer(verdict)),
      ];
      return verdicts.length > 1 ? section(`With ${describeBudget(verdict.budget)}`, pieces) : pieces;
    }),
    ...section("By group", byGroup),
    ...list(findings.caveats, "caveats"),
  ];
}
