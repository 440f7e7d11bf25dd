import { groupBy } from "@sweeplab/core";
import type { Comparison, Pair } from "../findings/comparison.ts";
import { isIdentical } from "./effects.ts";
import { listed } from "./numbers.ts";

/** The pairs of the control's best contender. */
export const controlPairs = ({ pairs, controls }: Comparison): Pair[] =>
  pairs.filter(({ a, b }) => a === controls![0] || b === controls![0]);

/** "Against the control heft: ga and sa are better; random is worse." */
export function describeControl(comparison: Comparison): string {
  const control = comparison.controls![0]!;
  const outcomeOf = (pair: Pair): string => {
    if (pair.better !== null) return pair.better === control ? "worse" : "better";
    return pair.conflict
      ? "better by one measure and worse by another"
      : isIdentical(pair)
        ? "identical"
        : "unresolved";
  };
  const clauses = Array.from(groupBy(controlPairs(comparison), outcomeOf), ([outcome, pairs]) => {
    const names = pairs.map(({ a, b }) => (a === control ? b : a));
    return `${listed(names, 8)} ${names.length === 1 ? "is" : "are"} ${outcome}`;
  });
  return `Against the control ${control}: ${clauses.join("; ")}.`;
}
