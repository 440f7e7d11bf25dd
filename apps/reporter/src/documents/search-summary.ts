import { describeBudget, describeGroup, type Params } from "@sweeplab/core";
import type { TrialSet } from "../figures/trial-set.ts";
import { trialsOf } from "../figures/trials-of.ts";
import type { Findings } from "../findings/findings.ts";
import type { RankingRow } from "../findings/ranking.ts";
import { isConfirmed } from "../findings/standing.ts";
import type { SearchProgress } from "../findings/trajectory.ts";
import type { FrontFindings } from "../front/front.ts";
import { shownPoints } from "../front/pieces.ts";
import { spanText } from "../front/wording.ts";
import { isSameBudget } from "../results/results.ts";
import { amountText, counted, metricWord, percent, significant, whole } from "../wording/numbers.ts";
import { describeImportance, describeSearchProgress } from "../wording/parameters.ts";
import { paramsAsJson, paramsAsYaml } from "../wording/pasting.ts";
import { unitOf } from "../wording/spending.ts";

/** A short answer to one question. */
export interface Headline {
  label: string;
  value: string;
  note: string;
  behind?: TrialSet;
  /** From 0 to 1, for an amount that has a limit. */
  share?: number;
}

/** A configuration's parameters, to copy. */
export interface Candidate {
  label: string;
  yaml: string;
  json: string;
  behind: TrialSet;
}

/** Where one solver's search stands, for the top of its page. */
export interface SearchSummary {
  solver: string;
  headlines: Headline[];
  /** The best configuration, or points of the front. */
  candidates: Candidate[];
  /** How much each parameter matters, or why that is not known yet. Empty where there is nothing to say. */
  importance: string;
}

const MAX_CANDIDATES = 50;

export function searchSummaries(findings: Findings): SearchSummary[] {
  const { front, tuned, figures } = findings;
  if (!front) return tuned.flatMap(({ solver, params }) => bestSummary(findings, solver, params));
  return figures.flatMap(({ kind, behind }) =>
    kind === "parallel" ? frontSummary(findings, front, behind!.solver!) : [],
  );
}

/** Each group's best configuration, and the best over all instances unless a search's summary has it. */
export function winnersOf({ groups, smallerBudgets, best, budget, tuned }: Findings): Candidate[] {
  const ofGroups = groups.flatMap(({ best, group, budget }) => {
    const scope = [describeGroup(group), ...(smallerBudgets.length > 0 ? [describeBudget(budget)] : [])].join(", ");
    return best ? { ...best, budget, group, scope } : [];
  });
  const overall = best && tuned.length === 0 ? [{ ...best, budget, group: undefined, scope: "All instances" }] : [];
  return [...ofGroups, ...overall]
    .filter(({ params }) => Object.keys(params).length > 0)
    .map((one) => candidateOf(`${one.scope}: ${one.name}`, one.params, { ...trialsOf(one), group: one.group }));
}

function bestSummary(findings: Findings, solver: string, params: Params): SearchSummary | [] {
  const { ranking, confirmed, parameters, score, metric, provisional } = findings;
  const isIt = (row: RankingRow): boolean => row.solver === solver && row.params === params;
  const [searched, confirmation] = [ranking.find(isIt), confirmed.find(isIt)];
  // A finalist whose trials in the search were all pruned has only its rerun.
  const rerun = isConfirmed(findings) || !searched ? confirmation : undefined;
  const row = rerun ?? searched;
  if (!row) return [];
  const own = parameters.find((one) => one.solver === solver);
  const value = score === "mean rank" ? row.mean : row.score;
  const average = score === "geometric mean" ? "Geometric mean" : "Mean";
  const basis = [
    row.trials > 1 ? `${average} of ${counted(row.trials, "trial")}` : "One trial",
    row.instances > 1 && ` on ${counted(row.instances, "instance")}`,
    rerun ? ", rerun after the search." : " in the search, so it may be partly luck.",
  ];
  const best: Headline = {
    label: `Best ${score === "mean gap" ? "gap" : metricWord(metric)}${provisional ? " so far" : ""}`,
    value:
      value === null ? `${whole(row.failed)} failed` : score === "mean gap" ? percent(value) : significant(value, 5),
    note: basis.filter(Boolean).join(""),
    behind: trialsOf(row, rerun ? "confirm" : "search"),
  };
  return {
    solver,
    headlines: [best, trendHeadline(findings, solver, own?.progress), ...spentHeadline(findings, solver)],
    candidates: [candidateOf(row.name, params, trialsOf(row))],
    importance: own ? describeImportance(own).trim() : "",
  };
}

function frontSummary(findings: Findings, front: FrontFindings, solver: string): SearchSummary {
  const { objectives, budget } = front;
  const points = front.points.filter((point) => point.solver === solver);
  const spans = objectives.map(({ name }) => `${name} ${spanText(points, name)}`);
  const size: Headline = {
    label: `On the front${findings.provisional ? " so far" : ""}`,
    value: counted(points.length, "configuration"),
    note: points.length > 0 ? `They span ${spans.join(", and ")}.` : "",
  };
  const progress = front.progress.find((one) => one.solver === solver);
  return {
    solver,
    headlines: [
      size,
      ...(progress ? [trendHeadline(findings, solver, progress)] : []),
      ...spentHeadline(findings, solver),
    ],
    candidates: shownPoints(front, { ...front, points }, MAX_CANDIDATES).map((point) => {
      const values = objectives.map(({ name }) => `${name} ${significant(point.objectives[name]!)}`);
      return candidateOf(values.join(", "), point.params, trialsOf({ ...point, budget }));
    }),
    importance: "",
  };
}

const candidateOf = (label: string, params: Params, behind: TrialSet): Candidate => ({
  label,
  yaml: paramsAsYaml(params),
  json: paramsAsJson(params),
  behind,
});

function trendHeadline({ provisional }: Findings, solver: string, progress?: SearchProgress | null): Headline {
  const values = {
    improving: "Still improving",
    "levelled off": "Levelled off",
    unclear: provisional ? "Too early to tell" : "Cannot tell",
  };
  return {
    label: "Progress",
    value: values[progress?.trend ?? "unclear"],
    note: progress ? describeSearchProgress(solver, progress) : "Too few configurations have results that compare.",
  };
}

function spentHeadline({ spending = [], budget }: Findings, solver: string): Headline[] {
  return spending
    .filter((one) => one.solver === solver && isSameBudget(one.budget, budget))
    .map((one) => ({
      label: "Spent",
      value: `${amountText(one.spent)} of ${amountText(one.spend)}`,
      note: `In ${unitOf(one)}, on ${counted(one.trials, "trial")}. Confirming is extra.`,
      share: Math.min(1, one.spent / one.spend),
    }));
}
