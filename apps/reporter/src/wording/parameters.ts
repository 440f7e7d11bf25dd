import type { ParameterFindings } from "../findings/parameters.ts";
import type { SearchProgress } from "../findings/trajectory.ts";
import { counted, describeParams, listed, percent, significant, whole } from "./numbers.ts";

const WITHHELD: Record<NonNullable<ParameterFindings["withheld"]>, string> = {
  "too few": "too few configurations have results",
  "unknown ranges": "the file does not give the ranges that were searched",
  "poor fit":
    "no model predicts the results well enough over the whole ranges. More configurations, spread evenly, or more seeds would help",
};

export const ESTIMATED_NOTE =
  "Pruned trials count here with an estimate: their last value, continued as the full trials' curves typically went on.";

/** Paragraphs on one solver. */
export function describeParameters(findings: ParameterFindings): string[] {
  const { solver, configurations, best, swept, progress } = findings;
  const start = `The best of ${whole(configurations)} ${solver} configurations in the search has ${describeParams(best, swept)}.`;
  const note = findings.estimated && findings.importance ? ` ${ESTIMATED_NOTE}` : "";
  return [start + describeImportance(findings) + note, ...(progress ? [describeSearchProgress(solver, progress)] : [])];
}

export function describeImportance({ importance, withheld, swept }: ParameterFindings): string {
  if (withheld && swept.length > 1)
    return ` The results cannot tell how much each parameter matters: ${WITHHELD[withheld]}.`;
  const parts = importance?.shares.filter(({ share }) => share >= 0.01).sort((a, b) => b.share - a.share) ?? [];
  if (!importance || importance.shares.length < 2 || parts.length === 0) return "";
  const model =
    importance.heldOutFit === null ? "" : ` (from a model with held-out R² = ${importance.heldOutFit.toFixed(2)})`;
  const shares = parts.map(({ source, share }) => `${source} ${percent(share, 2)}`);
  return ` Shares of the variance over the ranges swept${model}: ${listed(shares, 6)}.`;
}

export function describeSearchProgress(
  solver: string,
  { measure, trials, limitedBy, since, before, after, trend, among, countsWork, unfinished }: SearchProgress,
): string {
  const scope = among
    ? `among the ${whole(among.configurations)} configurations that share ${counted(among.instances, "instance")}, `
    : "";
  const span = `${whole(since)} to ${whole(trials)}`;
  const stretch = scope + (countsWork ? `as its work went from ${span} full trials` : `from trial ${span}`);
  const digits = [3, 4, 5, 6].find((count) => significant(before, count) !== significant(after, count));
  const change = digits
    ? `its best ${measure} went from ${significant(before, digits)} to ${significant(after, digits)}`
    : `its best ${measure} stayed at ${significant(after, 3)}`;
  switch (trend) {
    case "improving":
      return unfinished
        ? `The search for ${solver} is still improving: ${stretch}, ${change}.`
        : `The search for ${solver} was still improving: ${stretch}, ${change}. Raise ${limitedBy} to continue it.`;
    case "levelled off":
      return `The search for ${solver} ${unfinished ? "has" : "had"} levelled off: ${stretch}, ${change}${digits ? ", which is little beside the earlier gain or the noise" : ""}.`;
    case "unclear":
      return `These ${counted(trials, "trial")}${countsWork ? " of work" : ""} cannot tell whether more would help the search for ${solver}: ${among ? "the configurations that share instances" : "its configurations"} are too few, or differ by little more than noise.`;
  }
}
