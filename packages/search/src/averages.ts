// For searches that go by a mean or a geometric mean of costs, and not by their ranks.
import { mean } from "@sweeplab/stats";
import { blockAt } from "./blocks.ts";
import type { Candidate } from "./candidates.ts";
import type { SearchScope } from "./strategy.ts";

/** A cost on the scale where it is averaged. It is negative where higher values are better, and its order is kept. */
const termOf = (cost: number, { aggregate }: SearchScope): number =>
  aggregate === "geomean" ? Math.sign(cost) * Math.log(Math.abs(cost)) : cost;

/**
 * Orders finished candidates as the sweep's ranking does: over the trials that succeeded, with seeds averaged first.
 */
export function averageOf({ costs }: Candidate, scope: SearchScope): number {
  const cells = Array.from({ length: scope.instances }, (): number[] => []);
  // In the blocks' order, so that the sum does not depend on which trial was asked first.
  for (let block = 0; block < costs.size; block++) {
    if (costs.get(block) !== Infinity) cells[blockAt(block, scope.instances).instance]!.push(costs.get(block)!);
  }
  const terms = cells.flatMap((cell) => (cell.length === 0 ? [] : termOf(mean(cell), scope)));
  return terms.length === 0 ? Infinity : mean(terms);
}

export const failuresOf = ({ costs }: Candidate): number =>
  [...costs.values()].filter((cost) => cost === Infinity).length;

/** One cost for each finished candidate: its average, or a failure if it failed more often than another. */
export function overallCosts(finished: readonly Candidate[], scope: SearchScope): number[] {
  const failures = finished.map(failuresOf);
  const fewest = Math.min(...failures);
  return finished.map((candidate, index) => (failures[index]! > fewest ? Infinity : averageOf(candidate, scope)));
}
