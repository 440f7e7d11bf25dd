import { costOf, frontOf, objectivesOf } from "@sweeplab/core";
import { configurationOfKey, visitMeasurements } from "@sweeplab/store";
import { thinned } from "../figures/thinned.ts";
import type { StoredSweep } from "./from-store.ts";

const SIZES = { leading: 100, even: 1000 };

interface Tally {
  id: number;
  trials: number;
  /** By objective. */
  totals: number[];
}

/**
 * The ids of few enough configurations to analyse in a moment: those with the most trials, which include a race's
 * leaders and all finalists; the best; the front; and an even sample of the rest.
 */
export function sampleOfSearch({ store, revision }: StoredSweep): number[] {
  const { entries, objective } = revision.plan;
  const byId = new Map<number, Tally>();
  for (const [at, { direction }] of objectivesOf(objective).entries()) {
    visitMeasurements(store, revision, at === 0 ? { column: "value" } : { otherObjective: at - 1 }, (key, _, value) => {
      const id = configurationOfKey(key, entries.length);
      const tally = byId.get(id) ?? byId.set(id, { id, trials: 0, totals: [] }).get(id)!;
      if (at === 0) tally.trials++;
      tally.totals[at] = (tally.totals[at] ?? 0) + costOf(value, direction);
    });
  }
  const all = [...byId.values()];
  const sound = all.filter(({ totals }) => totals.every(Number.isFinite));
  const lowest = (scoreOf: (tally: Tally) => number): Tally[] => {
    const limit = Float64Array.from(sound, scoreOf).sort()[SIZES.leading] ?? Infinity;
    const [below, tied] = [sound.filter((one) => scoreOf(one) < limit), sound.filter((one) => scoreOf(one) === limit)];
    return [...below, ...tied].slice(0, SIZES.leading);
  };
  const front = objective.others ? frontOf(sound, ({ totals, trials }) => totals.map((total) => total / trials)) : [];
  const chosen = [
    ...lowest(({ trials }) => -trials),
    ...lowest(({ totals, trials }) => totals[0]! / trials),
    ...thinned(front, SIZES.even),
    ...thinned(all, SIZES.even),
  ];
  return [...new Set(chosen.map(({ id }) => id))];
}
