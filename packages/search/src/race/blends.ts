import { mean } from "@sweeplab/stats";
import type { Candidate, Candidates } from "../candidates.ts";
import { categoriesOf, positionsAlong } from "../model/axes.ts";

/**
 * Shares of the leaders to average over, the safest first. An average of few stays on a curved ridge, and one of many
 * cancels noise.
 */
const SHARES = [0.25, 0.1, 0.5, 1];

/**
 * New configurations that keep the first leader's choices and average the other parameters over the leaders that
 * share its active ones. Each leader is off the optimum in a direction of its own, and the average cancels that.
 */
export function blendsOf(leaders: readonly Float64Array[], candidates: Candidates): Candidate[] {
  const { dimensions } = candidates.space;
  const first = leaders[0]!;
  const alike = leaders.filter((point) =>
    point.every((position, axis) => Number.isNaN(position) === Number.isNaN(first[axis])),
  );
  return SHARES.flatMap((share) => {
    const best = alike.slice(0, Math.ceil(share * alike.length));
    const point = first.map((position, axis) => {
      // The average may activate a parameter that these leaders lack.
      if (Number.isNaN(position)) return 0.5;
      return categoriesOf(dimensions[axis]!) ? position : mean(positionsAlong(best, axis));
    });
    return candidates.takeAt(point) ?? [];
  });
}
