import type { Limit } from "@sweeplab/core";
import { median } from "@sweeplab/stats";
import type { Trial } from "../history.ts";
import { limitedMethod } from "../limited-method.ts";
import type { Method, SearchContext } from "../search.ts";
import type { Observation } from "../strategy.ts";
import { type Run, StepCounter } from "./step-counter.ts";

/** How many of an instance's latest finished curves set the costs that a trial must beat at each rung. */
const CURVES = { min: 5, max: 40 };

/** The share of those, by their final costs, that count as having ended well. */
const GOOD_SHARE = 1 / 3;

/** Every so many new configurations, one is never stopped. If it is a slow starter, later slow starters are spared. */
const EXEMPT_EVERY = 5;

/**
 * Trials stop at a rung only if so many pairs of curves have ended, and this share of them in the order they had there.
 */
const RELIABLE = { pairs: 20, share: 0.85 };

/** From here on the finalists are chosen, which takes their true results. */
const FINAL_PROGRESS = 0.85;

/**
 * Adds early stopping to a method for many instances or seeds. A trial is stopped where it lags behind every curve that
 * ended well on its instance, and the method hears where it would probably have ended.
 */
export function withStopping(inner: Method, context: SearchContext): Method {
  const counter = new EstimatingCounter(context);
  return limitedMethod(inner, {
    counter,
    canAfford: () => counter.left >= counter.steps,
    limitOf: (trial) => (context.history.progress > FINAL_PROGRESS ? undefined : counter.limitOf(trial)),
  });
}

class EstimatingCounter extends StepCounter {
  /** By rung, over all instances. */
  private readonly pairs = this.rungs.map(() => ({ all: 0, inOrder: 0 }));

  limitOf({ candidate, block }: Trial): Limit | undefined {
    const good = this.goodOn(block);
    if (good.length === 0 || this.orderOf(candidate) % EXEMPT_EVERY === 0) return undefined;
    const latest = this.latestOn(block);
    const toBeat = this.rungs.flatMap((step, rung): [number, number][] => {
      const { all, inOrder } = this.pairs[rung]!;
      if (all < RELIABLE.pairs || inOrder < RELIABLE.share * all) return [];
      const costs = good.map(({ costs, cost }) => costs[rung] ?? cost);
      const [lowest, highest] = [Math.min(...costs), Math.max(...costs)];
      // A few curves show less than the whole range of good ones, so there is a margin, and the better half always
      // passes.
      const usual = median(latest.map(({ costs, cost }) => costs[rung] ?? cost));
      const bar = Math.max(usual, highest + (highest - lowest) / (good.length - 1));
      return bar < Infinity ? [[step, bar]] : [];
    });
    return toBeat.length > 0 ? { toBeat } : undefined;
  }

  override finish(trial: Trial, seen: Observation): number {
    const cost = super.finish(trial, seen);
    if (!seen.isCut) {
      this.compareWithEarlier(trial);
      return cost;
    }
    const rung = this.runOf(trial).costs.length - 1;
    const known = this.latestOn(trial.block).filter(({ costs }) => Number.isFinite(costs[rung]));
    if (known.length === 0) return cost;
    const gain = median(known.map((run) => run.costs[rung]! - run.cost));
    return Math.max(cost - gain, ...this.goodOn(trial.block).map((run) => run.cost));
  }

  private compareWithEarlier(trial: Trial): void {
    const own = this.runOf(trial);
    for (const other of own.cost < Infinity ? this.latestOn(trial.block) : []) {
      for (const [rung, pairs] of this.pairs.entries()) {
        const agreement = ((own.costs[rung] ?? own.cost) - (other.costs[rung] ?? other.cost)) * (own.cost - other.cost);
        if (own.cost !== other.cost) pairs.all++;
        if (agreement > 0) pairs.inOrder++;
      }
    }
  }

  private latestOn(block: number): Run[] {
    return this.endedOn(block)
      .slice(-CURVES.max)
      .filter(({ cost }) => cost < Infinity);
  }

  private goodOn(block: number): Run[] {
    const latest = this.latestOn(block);
    if (latest.length < CURVES.min) return [];
    return latest.sort((a, b) => a.cost - b.cost).slice(0, Math.ceil(GOOD_SHARE * latest.length));
  }
}
