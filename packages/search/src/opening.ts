import type { Random } from "@sweeplab/core";
import type { Candidate } from "./candidates.ts";
import { latinHypercube } from "./latin-hypercube.ts";
import type { SearchContext } from "./search.ts";

/** What runs before a model has a say: the default, then an even sample, until the search has `size` configurations. */
export function* opening(context: SearchContext, size: number, random: Random): Generator<Candidate, void> {
  const { candidates, history } = context;
  const sampled = size - Math.max(1, history.started.length);
  yield* candidates.takeDefault();
  yield* latinHypercube(candidates, sampled, random);
}
