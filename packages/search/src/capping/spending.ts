import { clamp, MAX_SEARCH_TRIALS } from "@sweeplab/core";
import type { Trial } from "../history.ts";
import { limitedMethod } from "../limited-method.ts";
import type { Method, SearchContext } from "../search.ts";
import type { Observation } from "../strategy.ts";
import type { WorkCounter } from "../work-counter.ts";
import { Caps } from "./caps.ts";

/** Makes a method keep to `spend`, if the search has one, and with `isCapping` caps its losing trials. */
export function withSpending(inner: Method, context: SearchContext, isCapping: boolean): Method {
  const { runtime, instances } = context.scope;
  const caps = isCapping && runtime ? new Caps(instances, runtime.cutoff, runtime.penalty) : undefined;
  const counter = new TimeCounter(context, caps);
  return limitedMethod(inner, {
    counter,
    canAfford: () => counter.canAffordAny,
    limitOf(trial) {
      const cutoff = caps?.capOf(trial);
      return cutoff === undefined ? undefined : { cutoff };
    },
  });
}

/** Counts run time, or only trials when the search has no `spend`. */
class TimeCounter implements WorkCounter {
  private spent = 0;
  private told = 0;
  /** The most that the untold trials can take, by their cutoffs. */
  private setAside = 0;
  private untold = 0;

  constructor(
    private readonly context: SearchContext,
    private readonly caps: Caps | undefined,
  ) {}

  get used(): number {
    const { spend, trials } = this.context.settings;
    return Math.min(1, spend ? (this.spent + this.untold * this.typical) / spend : (this.told + this.untold) / trials);
  }

  get trialsLeft(): number {
    const { settings, history } = this.context;
    if (!settings.spend) return Math.max(0, settings.trials - history.spent);
    // Trials that take no time would otherwise never end.
    const affordable = Math.min(
      (settings.spend - this.spent) / this.typical - this.untold,
      MAX_SEARCH_TRIALS - history.spent,
    );
    return Math.max(0, Math.floor(affordable) || 0);
  }

  /** Whether the spend holds even if every untold trial, and one more, runs to its cutoff. */
  get canAffordAny(): boolean {
    const { settings, scope } = this.context;
    return this.spent + this.setAside + (scope.runtime?.cutoff ?? 0) <= (settings.spend ?? Infinity);
  }

  start(trial: Trial): void {
    this.setAside += this.cutoffOf(trial);
    this.untold++;
  }

  finish(trial: Trial, { cost, isCut = false, spent }: Observation): number {
    // How long a failed trial took is not known, so it counts as the longest, or else as a typical one.
    this.spent += this.context.scope.runtime ? clamp(cost, 0, this.cutoffOf(trial)) : (spent ?? this.typical);
    this.told++;
    // Taking it away again could leave a rounding error behind.
    this.setAside = --this.untold === 0 ? 0 : this.setAside - this.cutoffOf(trial);
    return this.caps?.add(trial, cost, isCut) ?? cost;
  }

  /** Until the first result, the search's `trials` are the guess. */
  private get typical(): number {
    const { spend = 0, trials } = this.context.settings;
    return this.told > 0 ? this.spent / this.told : spend / trials;
  }

  private cutoffOf({ limit }: Trial): number {
    return Math.min(limit?.cutoff ?? Infinity, this.context.scope.runtime?.cutoff ?? 0);
  }
}
