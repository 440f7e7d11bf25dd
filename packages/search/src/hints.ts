import {
  asWrittenIn,
  clamp,
  type Params,
  plainValue,
  positionOf,
  type Space,
  SpaceRules,
  valueAt,
} from "@sweeplab/core";
import { promisingFirst } from "./best-first.ts";
import { Candidates } from "./candidates.ts";
import type { Trial } from "./history.ts";
import type { Hint } from "./strategy.ts";

/** Where the `count` most promising hints lie in the space, the best first. A repeated hint counts once. */
export function bestHints(hints: readonly Hint[], space: Space, count: number): Float64Array[] {
  const rules = new SpaceRules(space);
  const candidates = new Candidates(space);
  const blocks = new Map<string, number>();
  const trials: Trial[] = [];
  for (const hint of hints) {
    const params = nearest(rules, hint.params);
    if (!params) continue;
    if (!blocks.has(hint.block)) blocks.set(hint.block, blocks.size);
    const [candidate, block] = [candidates.of(params), blocks.get(hint.block)!];
    if (!candidate.costs.has(block)) trials.push({ candidate, block });
    // Several hints may share their nearest configuration, which then has the best of their costs.
    candidate.costs.set(block, Math.min(hint.cost, candidate.costs.get(block) ?? Infinity));
  }
  const hinted = [...new Set(trials.map(({ candidate }) => candidate))];
  const working = hinted.filter(({ costs }) => [...costs.values()].some(Number.isFinite));
  return promisingFirst(working, trials)
    .slice(0, count)
    .map(({ point }) => point);
}

/** Numbers move into their ranges, and missing or unknown values take the default. Undefined if that is forbidden. */
function nearest(rules: SpaceRules, params: Params): Params | undefined {
  return rules.assemble((dimension) => {
    const value = params[dimension.name];
    if (value === undefined) return dimension.default;
    if (dimension.type === "range" && typeof plainValue(value) !== "number") return dimension.default;
    const position = positionOf(dimension, dimension.type === "choice" ? asWrittenIn(dimension.choices, value) : value);
    if (dimension.type === "choice" && position < 0) return dimension.default;
    // Below a logarithmic range, a number may have no position.
    return valueAt(dimension, clamp(position || 0, 0, 1));
  });
}
