import type { Budget } from "@sweeplab/core";
import type { UnequalEffort } from "../findings/effort.ts";
import { whole } from "./numbers.ts";

/** `lead` with a first sentence on unequal effort, since the order may then show only who evaluated most. */
export function afterEffort(effort: UnequalEffort | null, lead: string): string {
  if (!effort) return lead;
  return lead.replace(/^(Provisional: )?/, (provisional) => `${provisional}${effortSentence(effort)} As they ran: `);
}

function effortSentence({ least, most, atEqualEffort: equal }: UnequalEffort): string {
  const start = `Effort is unequal, from ${whole(least.evaluations)} to ${whole(most.evaluations)} evaluations per trial`;
  if (!equal) return `${start}, and no traces show what equal effort would give.`;
  const among = equal.isComplete ? "" : ` of the ${whole(equal.configurations)} compared`;
  const place = equal.isWinner ? `is best${among}` : `ranks first${among}, but is not shown to be best`;
  const searching = equal.bestStochastic ? `; ${equal.bestStochastic} leads those that search` : "";
  return `${start}: at an equal effort of ${whole(equal.evaluations)}, ${equal.best} ${place}${searching}.`;
}

/** Who spent what, and how to compare fairly. */
export function effortCaveat({ least, most, atEqualEffort }: UnequalEffort, budget: Budget): string {
  const advice =
    budget.evaluations === undefined && budget.seconds === undefined
      ? "Set budget: {evaluations: N, restart: true}"
      : budget.restart
        ? "Have every solver use its whole budget"
        : "Add restart: true to the budget";
  const traces = atEqualEffort
    ? " Equal effort is read from the traces, which is hard on solvers that pace themselves to a longer run."
    : "";
  return `Effort is unequal: ${most.name} used ${whole(most.evaluations)} evaluations per trial, and ${least.name} ${whole(least.evaluations)}. ${advice} to compare at equal cost.${traces}`;
}
