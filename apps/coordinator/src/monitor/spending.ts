import type { Progress } from "@sweeplab/core";
import { type Revision, type Store, spendingOf } from "@sweeplab/store";
import { lanesOf } from "../sources/source.ts";

/** Summing reads every trial of the search, so it gets at most this share of the coordinator's time. */
const TIME_SHARE = 0.01;

/** How much of its `spend` a search has used, as last summed. */
export class SpendingMeter {
  private latest: Progress["spending"];
  private dueAt = 0;

  constructor(
    private readonly store: Store,
    private readonly revision: Revision,
  ) {}

  /** Undefined without a `spend`. */
  measure(): Progress["spending"] {
    const { plan } = this.revision;
    if (plan.search.strategy === "grid" || plan.search.spend === undefined) return undefined;
    const startedAt = performance.now();
    if (startedAt < this.dueAt) return this.latest;
    const lanes = spendingOf(this.store, this.revision, plan.search.spendOn);
    const spent = lanes.reduce((sum, lane) => sum + lane.spent, 0);
    this.latest = { spent, spend: plan.search.spend * lanesOf(plan).length };
    this.dueAt = startedAt + (performance.now() - startedAt) / TIME_SHARE;
    return this.latest;
  }
}
