import { gridSize, type Random } from "@sweeplab/core";
import type { Candidate } from "./candidates.ts";
import { FullRuns } from "./full-runs.ts";
import { latinHypercube } from "./latin-hypercube.ts";
import type { Method, SearchContext } from "./search.ts";

/** Runs the default, then spreads all the configurations that the search can still afford evenly over the space. */
export function randomMethod(context: SearchContext): Method {
  // One planner serves: its proposals are quick to recompute, and a second sample would not fill the first one's gaps.
  return { period: Infinity, planner: (random) => new FullRuns(context, sample(context, random)) };
}

function* sample({ history, candidates }: SearchContext, random: Random): Generator<Candidate, void> {
  yield* candidates.takeDefault();
  const count = Math.min(
    Math.floor(history.left / history.blocks),
    gridSize(candidates.space) - history.started.length,
  );
  yield* latinHypercube(candidates, count, random);
  // Starts may lie outside the grid, which then has more left than was counted.
  for (let other = candidates.takeAny(random); other; other = candidates.takeAny(random)) yield other;
}
