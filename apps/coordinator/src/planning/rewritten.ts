// A program may read 0 and 0.0 differently, so a result for one is no result for the other. It is a good hint, though.
import { asWrittenIn, costOf, fits, numberOf, type Plan, type Space, spelledFor, textOf } from "@sweeplab/core";
import type { SearchTrial, StoredHint } from "@sweeplab/store";

/** An earlier trial that would fit, were its values not written otherwise now. */
export interface RewrittenTrial {
  hint: StoredHint;
  /** One such value, for the user. */
  example: string;
  /** Whether a range gives that value, so that the user cannot write it as before. */
  isFromRange: boolean;
}

export function asRewritten(trial: SearchTrial, earlier: Plan, space: Space): RewrittenTrial | undefined {
  const params = { ...trial.configuration.params };
  let example: string | undefined;
  let isFromRange = false;
  for (const dimension of space.dimensions) {
    const before = params[dimension.name];
    if (before === undefined) continue;
    const isRange = dimension.type !== "choice";
    if (isRange && Number.isNaN(numberOf(before))) continue;
    const now = isRange ? spelledFor(dimension, numberOf(before)) : asWrittenIn(dimension.choices, before);
    if (now === before) continue;
    example = `${dimension.name} was ${textOf(before)} and is ${textOf(now)}`;
    isFromRange ||= isRange;
    params[dimension.name] = now;
  }
  if (example === undefined || !trial.result || trial.result.status === "pruned" || !fits(space, params))
    return undefined;
  const cost = costOf(trial.result.value, earlier.objective.direction);
  return { hint: { params, block: `rewritten ${trial.instance} ${trial.seed}`, cost }, example, isFromRange };
}
