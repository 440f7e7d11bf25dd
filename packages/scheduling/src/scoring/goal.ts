import type { Objective } from "@sweeplab/core";
import type { Instance } from "../instance.ts";
import { dependsOnOrder, formulas, type Metric, metricsIn } from "./metrics.ts";
import type { Totals } from "./totals.ts";

/** Stands in for `load_ratio` once per idle machine, so that a search can tell fewer idle machines from more. */
export const IDLE_PENALTY = 1e12;

function finiteLoadRatio(totals: Totals): number {
  const ratio = formulas.load_ratio(totals);
  if (ratio !== Infinity) return ratio;
  return totals.busy.reduce((penalty, seconds) => (seconds > 0 ? penalty : penalty + IDLE_PENALTY), 0);
}

/** A metric as a search sees it: always finite. */
export const searchFormula = (metric: Metric): ((totals: Totals) => number) =>
  metric === "load_ratio" ? finiteLoadRatio : formulas[metric];

/** An objective on one instance, ready to turn totals into a cost, where lower is always better. */
export class Goal {
  readonly orderMatters: boolean;
  readonly needsCounts: boolean;
  /** The cost is the highest busy time and nothing else. */
  readonly isPeakLoad: boolean;
  /** value = sign × cost */
  readonly sign: number;
  /** Costs from here up belong to schedules for which the objective has no value. */
  readonly undefinedFrom: number;
  private readonly terms: { weight: number; formula: (totals: Totals) => number }[];

  constructor(
    instance: Instance,
    readonly objective: Objective,
  ) {
    const { weights, direction } = objective;
    const metrics = metricsIn(objective);
    this.sign = direction === "maximize" ? -1 : 1;
    this.terms = metrics.map((metric) => ({ weight: this.sign * weights[metric]!, formula: searchFormula(metric) }));
    this.orderMatters = metrics.some((metric) => dependsOnOrder(metric, instance));
    this.needsCounts = metrics.includes("count_deviation");
    this.isPeakLoad = !this.orderMatters && metrics.length === 1 && weights.makespan === this.sign;
    this.undefinedFrom = ((weights.load_ratio ?? Infinity) * IDLE_PENALTY) / 2;
  }

  costOf(totals: Totals): number {
    if (this.isPeakLoad) return totals.makespan;
    let cost = 0;
    for (const { weight, formula } of this.terms) cost += weight * formula(totals);
    return cost;
  }
}
