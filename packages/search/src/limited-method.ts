import type { Limit } from "@sweeplab/core";
import type { Trial } from "./history.ts";
import type { Method } from "./search.ts";
import type { WorkCounter } from "./work-counter.ts";

export interface Limiter {
  counter: WorkCounter;
  /** Asked before a trial is chosen, so that declining changes no state. */
  canAfford(): boolean;
  limitOf(trial: Trial): Limit | undefined;
}

/** A method that chooses its trials as `inner` does, and gives them limits. */
export function limitedMethod(inner: Method, { counter, canAfford, limitOf }: Limiter): Method {
  return {
    period: inner.period,
    counter,
    planner(random, isFirst) {
      const planner = inner.planner(random, isFirst);
      return {
        next() {
          const trial = canAfford() ? planner.next() : undefined;
          return trial && { ...trial, limit: limitOf(trial) };
        },
        finalists: (count) => planner.finalists(count),
      };
    },
  };
}
