import { groupBy } from "@sweeplab/core";
import type { Comparison, Pair } from "../findings/comparison.ts";
import type { Verdict } from "../findings/findings.ts";
import type { RankingRow } from "../findings/ranking.ts";
import { averageFor, scoreOf } from "../findings/score.ts";
import { isConfirmedByGroup, type Metric, type Results } from "../results/results.ts";
import { averageName, averageText, chooseAggregate, describeDisagreement } from "./averages.ts";
import { controlPairs, describeControl } from "./control.ts";
import { chanceCell, effectPhrase, isIdentical, marginPhrase } from "./effects.ts";
import { afterEffort } from "./effort.ts";
import { counted, listed, metricWord, pClause, whole } from "./numbers.ts";

type Facts = Omit<Verdict, "answer">;

/** The table of pairs has the rest. */
const MAX_DETAILED_PAIRS = 5;

const FAILED_CONFIRMATIONS = {
  all: "Every confirming trial failed, so nothing is confirmed, and what follows rests on the search.",
  "held-out": "Every trial on the held-out instances failed, so what follows holds only on those searched.",
};

/** The verdict in plain words, a paragraph per item. `leader` is the best contender's row. */
export function answerOf(facts: Facts, leader: RankingRow | undefined, results: Results): string[] {
  if (!leader) return ["No trial has finished yet."];
  if (!facts.best) return ["Every trial failed, so nothing can be ranked."];
  const { comparison } = facts;
  const own = comparison.pairs.filter(({ a }) => a === leader.name);
  // With many contenders, each solver is represented by its best.
  const solverOf = solversByName(facts.ranking);
  const firstOfSolver = own.filter(
    ({ b }, index) => own.findIndex((pair) => solverOf.get(pair.b) === solverOf.get(b)) === index,
  );
  const detailed = (own.length <= MAX_DETAILED_PAIRS ? own : firstOfSolver).slice(0, MAX_DETAILED_PAIRS);
  const { metric } = results;
  const isControlled = comparison.controls !== null && comparison.pairs.length > 0;
  const lead = [
    results.unfinished && "Provisional:",
    facts.failedConfirmation && FAILED_CONFIRMATIONS[facts.failedConfirmation],
    isControlled && describeControl(comparison),
    facts.disagreement && describeDisagreement(facts.disagreement, metric),
    headline(facts, leader, own, results),
  ];
  const isUndecided = !metric.aggregate && (facts.disagreement || own.some(({ conflict }) => conflict));
  return [
    afterEffort(facts.unequalEffort, lead.filter(Boolean).join(" ")),
    ...(isUndecided ? [chooseAggregate(results)] : []),
    ...(isControlled ? controlPairs(comparison).slice(0, MAX_DETAILED_PAIRS) : detailed).map((pair) =>
      pairSentence(pair, comparison, metric),
    ),
    ...optimism(facts, leader, results),
    ...(comparison.contenders.length > 1 ? [scope(facts, results), ...shortfall(comparison, results)] : []),
  ];
}

export const solversByName = (ranking: readonly RankingRow[]): Map<string, string> =>
  new Map(ranking.map(({ name, solver }) => [name, solver]));

/** A win on every instance that is still not significant, because the instances are too few. */
const isUnprovenLead = ({ better, conflict, test, unit, wins, ties, losses }: Pair): boolean =>
  better === null &&
  !conflict &&
  unit === "instances" &&
  test !== "rank-sum" &&
  test !== "welch" &&
  wins > 1 &&
  ties + losses === 0;

/** Such a finalist has no fresh seeds: confirming only runs it on the instances that it had missed. */
const isDeterministic = ({ name }: RankingRow, { confirm }: Results): boolean =>
  confirm.some(({ configuration }) => configuration.name === name && configuration.deterministic);

/** Whether a solver's finalists each gave one value on all their seeds. */
function ignoresSeeds({ solver }: RankingRow, { confirm }: Results): boolean {
  const cells = confirm.flatMap(({ configuration, costs }) =>
    configuration.solver === solver ? [...costs.values()] : [],
  );
  return cells.every((cell) => cell.length > 2 && cell.every((cost) => cost === cell[0]));
}

function headline(
  { basis, winner, ranking, comparison, disagreement, failedConfirmation }: Facts,
  leader: RankingRow,
  own: readonly Pair[],
  results: Results,
): string {
  const { metric } = results;
  const kind = scoreOf(metric);
  const value = averageFor(kind) === "mean" ? leader.mean : leader.score;
  // A mean would mislead as the reason for a place that it did not earn.
  const isByRank = kind === "mean rank" && leader.instances > 1 && metric.aggregate === "rank";
  const figures = [
    isByRank && `a mean rank of ${leader.score!.toFixed(2)}`,
    value !== null && !disagreement && `a ${averageName(kind, metric)} of ${averageText(value, metric)}`,
  ].filter(Boolean);
  const score = figures.length === 0 ? "" : `, with ${figures.join(" and ")}`;
  if (ranking.length === 1) return `${leader.name} is the only configuration${score}.`;

  const status = {
    all: "",
    shortlist: "; unconfirmed",
    "fresh-seeds": isDeterministic(leader, results) ? "" : ", confirmed on fresh seeds",
    "held-out": ", confirmed on held-out instances",
  }[basis];
  const solverOf = solversByName(ranking);
  const others = own.filter(({ b }) => solverOf.get(b) !== leader.solver);
  const rivalCount = comparison.contenders.filter((name) => solverOf.get(name) !== leader.solver).length;
  const isDisputed = disagreement && disagreement.byMean.solver !== disagreement.byRank.solver;
  const isBestSolver =
    rivalCount > 0 &&
    !isDisputed &&
    !failedConfirmation &&
    others.filter(({ a, better }) => better === a).length === rivalCount;
  const first = `${leader.name} ranks first${disagreement ? ` by ${kind}` : ""}`;
  const lead =
    basis === "shortlist"
      ? `${disagreement ? first : `${leader.name} is the best observed`} of ${counted(ranking.length, "configuration")}${score}${status}.`
      : winner
        ? `${leader.name} is best${status}${score}.`
        : isBestSolver
          ? `${leader.solver} is the best solver${status}. ${first}${score}.`
          : `${first}${basis === "all" ? "" : " in the confirmation"}${score}, but is not shown to be best.`;
  if (comparison.controls) return lead;
  const named = (names: readonly string[]): string[] =>
    Array.from(
      groupBy(names, (name) => solverOf.get(name)),
      ([solver, kin]) =>
        kin.length === 1
          ? kin[0]!
          : `${kin.length} ${solver === leader.solver ? "other " : ""}${solver} configurations`,
    );
  const rivals = (isKind: (pair: Pair) => boolean): string[] => own.filter(isKind).map(({ b }) => b);
  const clauses = [
    ["beats", rivals(({ a, better }) => better === a)],
    ["loses to", rivals(({ b, better }) => better === b)],
    ["has identical results to", rivals(isIdentical)],
    ["is ahead of", rivals(isUnprovenLead), " on every instance, but these are too few to rule out luck"],
    [
      "has conflicting results against",
      rivals(({ conflict }) => conflict !== undefined),
      ", where ranks favour one and the average the other",
    ],
    [
      "is unresolved against",
      rivals((pair) => pair.better === null && !pair.conflict && !isIdentical(pair) && !isUnprovenLead(pair)),
    ],
  ] as const;
  const said = clauses
    .filter(([, names]) => names.length > 0)
    .map(([verb, names, rest = ""]) => `${verb} ${listed(named(names))}${rest}`);
  return said.length === 0 || comparison.instances === 0 ? lead : `${lead} It ${said.join("; it ")}.`;
}

function pairSentence(pair: Pair, { scale, margin, instances, controls }: Comparison, metric: Metric): string {
  const { a, b, wins, ties, losses, unit, effect, chance, adjustedP, test, conflict } = pair;
  const subject = controls ? `${a} against ${b}` : `Against ${b}`;
  if (isIdentical(pair)) return `${subject}: identical results.`;
  const word = metricWord(metric);
  const isOfMeans = test === "sign-flip" || test === "welch";
  const measured = isOfMeans
    ? averageName(scoreOf(metric), { name: word })
    : test === "none"
      ? word
      : `${word} typically`;
  const parts = [
    conflict &&
      `${averageName(scoreOf(metric), { name: word })} ${averageText(conflict.a, metric)} against ${averageText(conflict.b, metric)}`,
    effect && `${measured} ${effectPhrase(effect, scale)}`,
    (unit === "runs" || instances > 1) &&
      `better ${unit === "runs" ? "in" : "on"} ${whole(wins)} of ${whole(wins + ties + losses)} ${unit}${ties > 0 ? ` (${whole(ties)} tied)` : ""}`,
    chance?.kind === "A12" && `chance that a run wins (A12) ${chanceCell(chance)}`,
    chance?.kind === "rate difference" && `difference in success rate ${chanceCell(chance)}`,
    adjustedP !== null && `adjusted ${pClause(adjustedP)}`,
    pair.equivalent && `equivalent ${marginPhrase(margin!, scale)}`,
  ];
  return `${subject}: ${parts.filter(Boolean).join("; ") || "one of the two failed"}.`;
}

function optimism(
  { confirmed, basis, failedConfirmation, comparison: { controls } }: Facts,
  leader: RankingRow,
  results: Results,
): string[] {
  const { metric } = results;
  if (failedConfirmation === "all") return ["Mend the cause of the failures, and run again with --retry-failed."];
  if (basis === "shortlist" && isConfirmedByGroup(results))
    return [
      "The best of many looks better than it is. Finalists were confirmed for each group, and not for all at once.",
    ];
  if (basis === "shortlist")
    return [
      "The best of many looks better than it is. The command sweeplab confirm reruns the finalists on fresh seeds.",
    ];
  const row = confirmed.find(({ name }) => name === leader.name);
  if (!row || row.optimistic === null || row.freshSeeds === null || isDeterministic(leader, results)) return [];
  if (results.isOneTask && ignoresSeeds(leader, results)) {
    return [
      `Every seed gave the same value. If ${leader.solver} has no randomness, add deterministic: true to spare the reruns; otherwise pass it the seed.`,
    ];
  }
  const [before, after] = [averageText(row.optimistic, metric), averageText(row.freshSeeds, metric)];
  const scored = `scored ${before} in the search (optimistic) and ${after} on fresh seeds.`;
  if (results.isOneTask) return [`${controls ? leader.name : "It"} ${scored}`];
  const where =
    row.freshSeeds === row.allSearched
      ? "the instances searched"
      : `the ${counted(row.comparedInstances, "instance")} that the search ran it on`;
  return [`On ${where}, ${controls ? leader.name : "it"} ${scored}`];
}

function scope(
  { basis, comparison: { design, instances, seeds, pairs, controls } }: Facts,
  { isScenario, isOneTask }: Results,
): string {
  if (instances === 0) return "The contenders share no instance yet, so nothing is tested.";
  const sample = `${counted(instances, basis === "held-out" ? "held-out instance" : "instance")}${seeds > 1 ? ` with ${counted(seeds, "seed")}` : ""}`;
  const these = instances === 1 ? "this instance" : `these ${instances} instances`;
  const reach =
    design === "within-instances" || instances === 1
      ? `The findings hold on ${these} only.`
      : basis === "fresh-seeds"
        ? `The finalists were picked on ${these}, so claims about others need held-out ones (${isScenario ? "testInstancesDir in the scenario" : "test: in the sweep file"}).`
        : "Resolved differences carry over to similar instances, if these are independent and representative.";
  const open = pairs.some(({ a, better }) => (controls || a === pairs[0]!.a) && better === null);
  const untested = controls && pairs.length > 1 ? " Only pairs with the control were tested." : "";
  const covered = isOneTask ? `${counted(seeds, "seed")}.` : `${sample}. ${reach}`;
  return `Scope: ${covered}${untested}${open ? " Unresolved does not mean equal." : ""}`;
}

function shortfall(
  { design, adjustment, instances, seeds, needed, pairs }: Comparison,
  { isOneTask }: Results,
): string[] {
  if (instances === 0 || instances >= needed.instances) return [];
  if (isOneTask) {
    const tooFew = `${counted(seeds, "seed")} cannot show a difference; at least ${needed.seeds} are needed.`;
    return seeds > 1 && seeds < needed.seeds ? [tooFew] : [];
  }
  const forPairs = pairs.length > 1 ? ` for ${pairs.length} comparisons` : "";
  const isWithin = design === "within-instances";
  const difference = `a difference${isWithin ? " in general" : ""}`;
  const tooFewInstances =
    adjustment === "holm"
      ? `${counted(instances, "instance")} cannot show ${difference}; at least ${needed.instances} are needed${forPairs}.`
      : `After picking from so many configurations, even a win on every instance may not show ${difference} with fewer than ${needed.instances} instances.`;
  const tooFewSeeds = seeds > 1 && seeds < needed.seeds;
  return [
    tooFewSeeds
      ? `${tooFewInstances} ${counted(seeds, "seed")} are too few even here; at least ${needed.seeds} are needed.`
      : tooFewInstances,
  ];
}
