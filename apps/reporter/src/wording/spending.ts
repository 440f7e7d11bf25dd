import { describeBudget } from "@sweeplab/core";
import type { Findings } from "../findings/findings.ts";
import type { Spending } from "../results/spending.ts";
import { amountText, counted, percent } from "./numbers.ts";

const CLOCKS = new Map([
  ["cpu", "CPU seconds"],
  ["wall", "seconds"],
]);

export const unitOf = ({ clock }: Spending): string => CLOCKS.get(clock) ?? `units of ${clock}`;

export function describeSpending(spending: Spending, { smallerBudgets }: Findings): string {
  const { solver, budget, trials, spent, spend } = spending;
  const scope = smallerBudgets.length > 0 ? ` with ${describeBudget(budget)}` : "";
  const amount = `${amountText(spent)} of its ${amountText(spend)} ${unitOf(spending)} (${percent(spent / spend)})`;
  return `The search for ${solver}${scope} has spent ${amount}, on ${counted(trials, "trial")}.`;
}
