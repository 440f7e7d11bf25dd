export type * from "./figures/figure.ts";
export { analyse } from "./findings/analysis.ts";
export type { Comparison, Pair } from "./findings/comparison.ts";
export type * from "./findings/findings.ts";
export * from "./findings/planning.ts";
export type { RankingRow } from "./findings/ranking.ts";
export * from "./render.ts";
export type { Instance, Results, Series } from "./results/results.ts";
