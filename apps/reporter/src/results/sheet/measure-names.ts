// Which way is better, where the name of a measure leaves no doubt.
import type { Direction } from "@sweeplab/core";

const words = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

const BETTER: Record<Direction, Set<string>> = {
  minimize: words(`time runtime cputime walltime duration elapsed second sec latency delay cost error err loss logloss
    makespan flowtime tardiness lateness gap regret penalty violation memory mem rmse mse mae mape perplexity
    evaluation rpd gd igd epsilon ep spread`),
  maximize: words(`accuracy acc f1 auc auroc precision recall r2 bleu hv hypervolume reward profit throughput speedup
    success`),
};

/** These change nothing about a measure's direction. Any other word may: neg_log_loss, cost saving, survival time. */
const NEUTRAL = words(`mean average avg median total final best value result objective obj indicator train training test
  val valid validation cv cpu wall clock run running execution exec solve solving solution fit completion response waiting
  peak relative rel absolute abs squared square root log optimality classification balanced macro micro weighted top roc
  episode rate score percent pct in of s ms min h kb mb gb`);

const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .match(/\p{L}[\p{L}\d]*/gu) ?? [];

const isIn = (set: Set<string>, word: string): boolean => set.has(word) || set.has(word.replace(/(s|\d+)$/, ""));

const directionOfWord = (word: string): Direction | undefined =>
  (["minimize", "maximize"] as const).find((direction) => isIn(BETTER[direction], word));

/** Undefined unless every word of the name agrees or is neutral. */
export function directionByName(name: string): Direction | undefined {
  const telling = wordsOf(name).filter((word) => !isIn(NEUTRAL, word));
  const directions = new Set(telling.map(directionOfWord));
  return directions.size === 1 ? [...directions][0] : undefined;
}

const NO_MEASURE = words("value result objective obj indicator mean average avg median best final");

/** Such as "value" or "mean", which could be of anything. */
export const namesNoMeasure = (name: string): boolean => wordsOf(name).every((word) => isIn(NO_MEASURE, word));

/** The words that all headings have, as in rf_accuracy and svm_accuracy, if one of them names a measure. */
export function sharedMeasure(headings: readonly string[]): string | undefined {
  const [first = [], ...others] = headings.map(wordsOf);
  const shared = first.filter((word) => others.every((own) => own.includes(word)));
  return shared.some((word) => word === "score" || directionOfWord(word)) ? shared.join(" ") : undefined;
}
