import type { Random } from "@sweeplab/core";
import type { Candidate } from "./candidates.ts";
import { bestHints } from "./hints.ts";
import { latinHypercube } from "./latin-hypercube.ts";
import type { SearchContext } from "./search.ts";
import { probeUnexplored } from "./unexplored.ts";

/** Hints, and probes of what is unexplored, each take at most this share of the trials that are left. */
const MAX_SHARE = 0.25;
const MAX_HINTS = 20;

export interface OpeningPlan {
  /** How many configurations the default and the even sample bring the search to. */
  size: number;
  /** How many trials a new configuration gets. */
  trialsEach: number;
  /** False when an earlier planner has dealt with the hints and the adopted trials. */
  isFirst: boolean;
}

/** What runs before a model proposes: the default, the best hints, what adopted trials left untried, an even sample. */
export function* opening(context: SearchContext, plan: OpeningPlan, random: Random): Generator<Candidate, void> {
  const { candidates, history, hints } = context;
  const sampled = plan.size - Math.max(1, history.started.length);
  const affordable = Math.ceil((MAX_SHARE * history.left) / plan.trialsEach);
  yield* candidates.takeDefault();
  if (plan.isFirst) {
    for (const point of bestHints(hints, candidates.space, Math.min(MAX_HINTS, affordable, Math.ceil(plan.size / 2)))) {
      // An inactive parameter's position is never read.
      const candidate = candidates.takeAt(point);
      if (candidate) yield candidate;
    }
    if (history.adopted > history.outside) yield* probeUnexplored(context, affordable, random);
  }
  yield* latinHypercube(candidates, sampled, random);
}
