// One number for each configuration's run time, although they ran on different instances.
import { mean, sum } from "@sweeplab/stats";
import type { Candidate } from "../candidates.ts";
import type { SearchScope } from "../strategy.ts";

/** Rounds of estimating the instances' hardness and the configurations' slowness in turn. */
const ROUNDS = 3;

/** A run is never taken for quicker than this share of the cutoff, since a ratio of zeros says nothing. */
const LEAST_SHARE = 1e-6;

export interface Slowness {
  candidate: Candidate;
  /**
   * The logarithm of its total cost, penalties included, over what its instances usually take. With equally many trials
   * on every instance, that orders configurations as their means do.
   */
  level: number;
  /** How many trials on an instance of average hardness its own are worth. */
  worth: number;
}

/** Each of `rated` has a told trial. A failure counts as a timeout. */
export function slownessOf(rated: readonly Candidate[], { instances, runtime }: SearchScope): Slowness[] {
  const { cutoff, penalty } = runtime!;
  const rows = rated.map(({ costs }) =>
    [...costs].flatMap(([block, cost]) => {
      if (cost === undefined) return [];
      const counted = Math.max(LEAST_SHARE * cutoff, Math.min(cost, penalty * cutoff));
      return { instance: block % instances, cost: counted, time: Math.min(counted, cutoff) };
    }),
  );
  let hardness = new Map<number, number>();
  const usualFor = (row: (typeof rows)[number]): number[] => row.map(({ instance }) => hardness.get(instance)!);
  for (let round = 0; round < ROUNDS; round++) {
    const totals = new Map<number, [times: number, slowness: number]>();
    for (const row of rows) {
      const ratio = round === 0 ? 1 : sum(row.map(({ time }) => time)) / sum(usualFor(row));
      // One more trial of the usual length is assumed, which shrinks the estimate from a single trial by half.
      const slowness = (ratio * row.length + 1) / (row.length + 1);
      for (const { instance, time } of row) {
        const [times, slownesses] = totals.get(instance) ?? [0, 0];
        totals.set(instance, [times + time, slownesses + slowness]);
      }
    }
    hardness = new Map([...totals].map(([instance, [times, slowness]]) => [instance, times / slowness]));
  }
  // One more trial of the usual length is assumed again, so that easy instances alone say little.
  const typical = mean([...hardness.values()]);
  return rows.map((row, index) => {
    const total = sum(usualFor(row));
    const level = Math.log((sum(row.map(({ cost }) => cost)) + typical) / (total + typical));
    return { candidate: rated[index]!, level, worth: total / typical };
  });
}
