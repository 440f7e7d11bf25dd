import type { SampledSearch } from "@sweeplab/core";
import { maxUntold } from "@sweeplab/search";
import type { Capacity } from "./source.ts";

/** How long a freed slot may wait for its next trial: a round trip, a commit, and at times the refit of a model. */
const TURNAROUND_SECONDS = 0.2;

/** Spare proposals are made on older results, so they are kept to a share of the slots, or else of the search. */
const MAX_SPARE = { ofSlots: 0.5, ofTrials: 0.02 };

/** How far a strategy may run ahead of its results, and in which order it hears them. */
export interface Pacing {
  /** In the order of asking, which makes a search the same on any fleet, or else as they arrive. */
  readonly tellsInOrder: boolean;
  maxUntold(capacity: Capacity): number;
}

export function pacingOf(search: SampledSearch): Pacing {
  const { strategy, trials, parallel } = search;
  // `random` takes no notice of results, so no slot ever waits for it.
  if (parallel !== "auto" || strategy === "random") {
    const limit = maxUntold({ ...search, parallel: parallel === "auto" ? 1 : parallel });
    return { tellsInOrder: true, maxUntold: () => limit };
  }
  return {
    tellsInOrder: false,
    maxUntold({ trialsAtOnce, typicalSeconds = Infinity }) {
      const running = Math.ceil(trialsAtOnce);
      const finishingMeanwhile = (running * TURNAROUND_SECONDS) / typicalSeconds;
      const allowed = Math.max(MAX_SPARE.ofSlots * running, MAX_SPARE.ofTrials * trials);
      return running + Math.floor(Math.min(finishingMeanwhile, allowed));
    },
  };
}
