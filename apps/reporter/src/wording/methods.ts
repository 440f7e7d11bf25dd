import { ALPHA, TIE_TOLERANCE } from "@sweeplab/stats";
import type { Comparison, Pair } from "../findings/comparison.ts";
import type { Verdict } from "../findings/findings.ts";
import type { ParameterFindings } from "../findings/parameters.ts";
import { scoreOf } from "../findings/score.ts";
import type { Results } from "../results/results.ts";
import { marginPhrase } from "./effects.ts";

const BASES: Record<Verdict["basis"], string> = {
  all: "Every configuration entered the tests.",
  shortlist: "Only the best observed configurations entered the tests, on the results that picked them.",
  "fresh-seeds": "The finalists of the search were rerun on fresh seeds, and only those runs entered the tests.",
  "held-out": "The finalists of the search were rerun on held-out instances, and only those runs entered the tests.",
};

/** A paragraph for a paper, which names only what this report used. */
export function methodsOf(
  { basis, comparison }: Verdict,
  { metric, isOneTask }: Pick<Results, "metric" | "isOneTask">,
  parameters: readonly ParameterFindings[],
  baseline?: string,
): string {
  const kind = scoreOf(metric);
  const score =
    kind === "mean gap" ? `mean gap (${metric.name} / proven lower bound − 1)` : `${kind} of ${metric.name}`;
  const ranked = isOneTask ? `mean ${metric.name} over seeds` : `${score} over instances, after averaging seeds`;
  const methods = new Set(parameters.map(({ importance }) => importance?.method));
  return [
    `Configurations were ranked by ${ranked}; ${metric.direction === "maximize" ? "higher" : "lower"} ${metric.name} is better, and failed trials rank worst.`,
    ...(comparison.pairs.length > 0 ? [BASES[basis], ...tests(comparison)] : []),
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
