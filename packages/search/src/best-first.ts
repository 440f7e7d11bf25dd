import { groupBy } from "@sweeplab/core";
import { midranks } from "@sweeplab/stats";
import { averageOf, failuresOf } from "./averages.ts";
import type { Candidate } from "./candidates.ts";
import type { Trial } from "./history.ts";
import type { SearchScope } from "./strategy.ts";

/**
 * Those with the fewest failures first, and among them the lowest mean rank, so that no instance's scale counts,
 * or the lowest average where the scope has an aggregate. Every one has a cost for each of the same blocks.
 */
export function bestFirst(finished: readonly Candidate[], scope: SearchScope): Candidate[] {
  if (scope.aggregate) {
    return finished
      .map((candidate) => ({ candidate, failures: failuresOf(candidate), average: averageOf(candidate, scope) }))
      .sort((a, b) => a.failures - b.failures || a.average - b.average || 0)
      .map(({ candidate }) => candidate);
  }
  const totals = new Float64Array(finished.length);
  const failures = new Int32Array(finished.length);
  for (const block of finished[0]?.costs.keys() ?? []) {
    const column = finished.map(({ costs }) => costs.get(block)!);
    const ranks = midranks(column);
    for (let row = 0; row < finished.length; row++) {
      totals[row]! += ranks[row]!;
      if (column[row] === Infinity) failures[row]!++;
    }
  }
  const order = [...finished.keys()].sort((a, b) => failures[a]! - failures[b]! || totals[a]! - totals[b]!);
  return order.map((index) => finished[index]!);
}

/**
 * Orders configurations that ran on different blocks, by their ranks among all the `told` trials of those blocks.
 * One more rank in the middle is assumed for each, so that a single lucky trial does not beat many good ones.
 */
export function promisingFirst(candidates: readonly Candidate[], told: readonly Trial[]): Candidate[] {
  const records = new Map(candidates.map((candidate) => [candidate, { failures: 0, total: 0, trials: 1 }]));
  for (const [block, trials] of groupBy(told, ({ block }) => block)) {
    const column = trials.map(({ candidate }) => candidate.costs.get(block)!);
    for (const [row, rank] of midranks(column).entries()) {
      const record = records.get(trials[row]!.candidate);
      if (!record) continue;
      record.failures += Number(column[row] === Infinity);
      record.total += rank / (trials.length + 1) - 0.5;
      record.trials++;
    }
  }
  return [...records]
    .sort(([, a], [, b]) => a.failures - b.failures || a.total / a.trials - b.total / b.trials)
    .map(([candidate]) => candidate);
}
