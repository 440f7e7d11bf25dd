import { type Budget, describeBudget, groupBy, textOf } from "@sweeplab/core";
import { ALPHA, TIE_TOLERANCE } from "@sweeplab/stats";
import type { Comparison, Pair } from "../findings/comparison.ts";
import type { GroupFindings, Verdict } from "../findings/findings.ts";
import type { ParameterFindings } from "../findings/parameters.ts";
import { scoreOf } from "../findings/score.ts";
import { isConfirmed } from "../findings/standing.ts";
import { bySolver, type Results, sweptParameters } from "../results/results.ts";
import { marginPhrase } from "./effects.ts";
import { counted, listed } from "./numbers.ts";

const BASES: Record<Verdict["basis"], string> = {
  all: "Every configuration entered the tests.",
  shortlist: "Only the best observed configurations entered the tests, on the results that picked them.",
  "fresh-seeds": "The finalists of the search were rerun on fresh seeds, and only those runs entered the tests.",
  "held-out": "The finalists of the search were rerun on held-out instances, and only those runs entered the tests.",
};

/** Of solvers, and of each one's fixed parameters. The sweep file follows the paragraph, and has the rest. */
const MAX_LISTED = 12;

/** A paragraph for a paper, which names only what this report used. `verdicts` has one for each budget. */
export function methodsOf(
  verdicts: readonly Verdict[],
  groups: readonly GroupFindings[],
  results: Results,
  parameters: readonly ParameterFindings[],
  baseline?: string,
): string {
  const { metric, isOneTask, confirmBy } = results;
  const kind = scoreOf(metric);
  const score =
    kind === "mean gap" ? `mean gap (${metric.name} / proven lower bound − 1)` : `${kind} of ${metric.name}`;
  const ranked = isOneTask ? `mean ${metric.name} over seeds` : `${score} over instances, after averaging seeds`;
  const methods = new Set(parameters.map(({ importance }) => importance?.method));
  return [
    ...setupOf(results),
    `Configurations were ranked by ${ranked}; ${metric.direction === "maximize" ? "higher" : "lower"} ${metric.name} is better, and failed trials rank worst.`,
    groups.length > 0 &&
      `Instances were grouped by ${listed(Object.keys(groups[0]!.group))}, and each group was ranked and tested on its own, with no adjustment across groups.`,
    confirmBy &&
      results.confirm.length > 0 &&
      `Finalists were picked separately for each group by ${listed(confirmBy)}.`,
    ...testsByScope(verdicts, groups),
    baseline !== undefined &&
      `Figures divide each value by the median of a baseline, ${baseline}, on the same instance.`,
    methods.has("exact") &&
      `Parameter importance on a full grid is an exact analysis of variance${isOneTask ? "" : ", blocked by instance"}.`,
    methods.has("means") &&
      "Parameter importance on an incomplete grid splits the variance between the configurations' means, by backfitting.",
    methods.has("model") &&
      `Parameter importance on sampled spaces is a functional analysis of variance on a Gaussian process, with ${isOneTask ? "" : "a level and a scale for each instance, and "}every allowed configuration weighing the same.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** What the trials were given: their budgets, and the parameters that did not vary. */
export function setupOf({ search }: Results): string[] {
  const budgets = new Map(search.map(({ configuration: { budget } }) => [describeBudget(budget), budget]));
  const fixed = [...bySolver(search)].flatMap(([solver, series]) => {
    const settings = series.map(({ configuration }) => configuration.params);
    const swept = new Set(sweptParameters(settings));
    const values = Object.entries(settings[0]!).flatMap(([name, value]) =>
      swept.has(name) ? [] : `${name}=${textOf(value)}`,
    );
    return values.length === 0 ? [] : `${solver} (${listed(values, MAX_LISTED)})`;
  });
  return [
    ...describeBudgets([...budgets.values()]),
    ...(fixed.length > 0 ? [`Parameters were fixed for ${listed(fixed, MAX_LISTED)}.`] : []),
  ];
}

function describeBudgets(budgets: readonly Budget[]): string[] {
  if (budgets.every(({ evaluations, seconds }) => evaluations === undefined && seconds === undefined)) return [];
  const per = budgets.find((budget) => budget.per)?.per;
  return [
    budgets.length === 1
      ? `Every trial had a budget of ${describeBudget(budgets[0]!)}.`
      : `Each budget was run and compared separately: ${budgets.map(describeBudget).join("; ")}.`,
    per !== undefined && `A budget per ${per} was multiplied by each instance's number of ${per}s.`,
    budgets.some(({ restart }) => restart)
      ? "With restarts, a stochastic solver that finished early started again until the budget was spent, and kept its best result."
      : "A solver could finish before its budget was spent.",
  ].filter((sentence) => sentence !== false);
}

/** Groups come first, as in the report. Each may rest on other trials than the rest, and use other tests. */
function testsByScope(verdicts: readonly Verdict[], groups: readonly GroupFindings[]): string[] {
  const under = (budget: Budget): string => (verdicts.length > 1 ? ` under ${describeBudget(budget)}` : "");
  const nameOf = ({ group, budget }: GroupFindings): string =>
    Object.entries(group)
      .map(([column, value]) => `${column}=${value}`)
      .join(", ") + under(budget);
  const scopes = [
    ...groups.map((group) => ({ name: nameOf(group), isGroup: true, sentences: testsOf(group) })),
    ...verdicts.map((verdict) => ({
      name: `all instances together${under(verdict.budget)}`,
      isGroup: false,
      sentences: testsOf(verdict),
    })),
  ].filter(({ sentences }) => sentences.length > 0);
  const shared = (scopes[0]?.sentences ?? []).filter((one) => scopes.every(({ sentences }) => sentences.includes(one)));
  const ownOf = (sentences: string[]): string => sentences.filter((one) => !shared.includes(one)).join(" ");
  const after = (lead: string, text: string): string => `${lead}, ${text[0]!.toLowerCase()}${text.slice(1)}`;
  const particular = [...groupBy(scopes, ({ sentences }) => ownOf(sentences))].flatMap(([text, alike]) => {
    const isEveryGroup = alike.length === groups.length && alike.every(({ isGroup }) => isGroup);
    return text === "" ? [] : after(`For ${isEveryGroup ? "each group" : listed(alike.map(({ name }) => name))}`, text);
  });
  return particular.length === 0 ? shared : [...particular, after("In every case", shared.join(" "))];
}

function testsOf(tested: Pick<Verdict, "basis" | "comparison">): string[] {
  const { basis, comparison } = tested;
  if (comparison.pairs.length === 0) return [];
  return [
    BASES[basis],
    isConfirmed(tested) &&
      `The reruns that were tested cover ${comparison.instances > 1 ? `${counted(comparison.instances, "instance")} with ` : ""}${counted(comparison.seeds, "seed")}.`,
    ...tests(comparison),
  ].filter((sentence) => sentence !== false);
}

function tests(comparison: Comparison): (string | false)[] {
  const { pairs, friedman, adjustment, margin, scale, controls, aggregate } = comparison;
  const family =
    pairs.length === 1
      ? "the contenders"
      : `the ${pairs.length} pairs ${controls ? "with the control" : "of contenders"}`;
  return [
    ...new Set(pairs.map((pair) => describeTest(pair, comparison))),
    aggregate === null && "A difference counted only where mean and rank favoured the same side.",
    friedman !== null && `The overall test is Friedman's, corrected for ties (${friedman.method}).`,
    `Tests are two-sided at the ${ALPHA} level, and values within a relative ${TIE_TOLERANCE} count as tied.`,
    adjustment === "holm"
      ? pairs.length > 1 && `P-values were adjusted by Holm's method over ${family}.`
      : `P-values were adjusted by Holm's weighted method over ${family}, each sharing its weight equally with the pairs that might have been picked in its place.`,
    "Intervals are 95% and not adjusted.",
    margin !== null &&
      `Equivalence ${marginPhrase(margin, scale)} was tested by two one-sided tests (the 90% interval), not adjusted.`,
  ];
}

function describeTest({ test, unit, effect }: Pair, { scale, instances, pairs }: Comparison): string {
  const values = scale === "ratio" ? "log ratios" : "differences";
  const alike = pairs.filter((pair) => pair.test === test);
  const manner = alike.every(({ exact }) => exact)
    ? "exact"
    : `${alike.some(({ exact }) => exact) ? "exact or, for some pairs, " : ""}normal approximation`;
  switch (test) {
    case "signed-rank":
      return `Pairs were compared by Wilcoxon's signed-rank test (${manner}, with midranks and Pratt's treatment of zeros) on the ${values} of per-instance means, with Hodges–Lehmann estimates and intervals from the inverted test.`;
    case "sign":
      return unit === "runs"
        ? "Runs were compared with a deterministic result by the exact sign test, with a Clopper–Pearson interval for the share of wins and a bootstrap interval for the median effect."
        : effect
          ? `Pairs were compared by the exact sign test on per-instance means, with the median of the ${values} and an interval from the inverted test.`
          : "Pairs with failed trials were compared by the exact sign test on per-instance medians.";
    case "rank-sum":
      return instances === 1
        ? `Runs were compared by the Mann–Whitney test (${manner}, with midranks), with the Hodges–Lehmann shift of the ${scale === "ratio" ? "logarithms" : "values"} and Vargha and Delaney's A12.`
        : `Runs were compared by permuting labels within instances (rank sums, ${manner}), with mean A12 and mean ${values}; intervals come from a seeded bootstrap of seeds within instances.`;
    case "sign-flip":
      return `Pairs were compared by Fisher's sign-flip test (${manner}) on the mean of the ${values} of per-instance means, with intervals from the inverted test. A mean that lay against the long tail also had to pass a t-test with Hall's correction for skewness.`;
    case "welch":
      return `The ${values} of the means over seeds were averaged over instances and tested by Welch's t-test, with Hall's correction for skewness where that gave the larger p.`;
    case "fisher":
      return "Success rates were compared by Fisher's exact test, with Newcombe's interval.";
    case "none":
      return "Two deterministic results on the same instances were compared without a test.";
  }
}
