// The front that core's front.ts defines, in memory and on any of the instances.

import { type Costs, frontOf, LASTING_SHARE, Random, roundForRanking, type Stage } from "@sweeplab/core";
import { hypervolume } from "@sweeplab/stats";
import { averageOn } from "../findings/score.ts";
import { type Configuration, type Instance, isFailure, type Results, signOf } from "../results/results.ts";

/** A configuration's results for all objectives on some instances. */
export interface Placed {
  configuration: Configuration;
  /** In each objective's own sign. */
  values: number[];
  costs: Costs;
}

export interface Placing {
  /** Those that can be on the front. */
  placed: Placed[];
  /** Those with a failed trial on these instances. */
  failed: Set<Configuration>;
  /** How many ran on any of these instances. */
  ran: number;
}

export const frontAmong = (placed: readonly Placed[]): Placed[] => frontOf(placed, ({ costs }) => costs);

/** Their hypervolume. Where it has to be sampled, the same points always give the same estimate. */
export function volumeOf(placed: readonly Placed[], reference: Costs): { volume: number; isExact: boolean } {
  const random = Random.of("hypervolume");
  const points = placed.map(({ costs }) => costs);
  return placed.length === 0 ? { volume: 0, isExact: true } : hypervolume(points, reference, () => random.float());
}

/** `all` has the same trials' results for each objective, under a single budget. */
export function placeAll(all: readonly Results[], stage: Stage, positions: readonly number[]): Placing {
  const instancesOf = ({ instances }: Results): Instance[] => positions.map((position) => instances[position]!);
  const instances = all.map(instancesOf);
  const tallies = all[0]![stage].map(({ configuration, costs }, index) => {
    const cells = instances[0]!.map((instance) => costs.get(instance) ?? []);
    const trials = cells.reduce((total, { length }) => total + length, 0);
    const hasFailed = cells.some((cell) => cell.some(isFailure));
    return { configuration, index, trials, hasFailed, isWhole: cells.every(({ length }) => length > 0) };
  });
  const mostTrials = new Map<string, number>();
  for (const { configuration, trials } of stage === "search" && all[0]!.sampled ? tallies : []) {
    mostTrials.set(configuration.solver, Math.max(mostTrials.get(configuration.solver) ?? 0, trials));
  }
  const placed = tallies.flatMap(({ configuration, index, trials, hasFailed, isWhole }) => {
    const hasLasted = trials > 0 && trials >= LASTING_SHARE * (mostTrials.get(configuration.solver) ?? 0);
    if (hasFailed || !isWhole || !hasLasted) return [];
    const values = all.map((one, objective) => averageOn(one[stage][index]!, instances[objective]!, one.metric));
    if (!values.every((value) => value !== null)) return [];
    const costs = values.map((value, objective) => signOf(all[objective]!.metric) * roundForRanking(value));
    return { configuration, values, costs };
  });
  return {
    placed,
    failed: new Set(tallies.flatMap(({ configuration, hasFailed }) => (hasFailed ? configuration : []))),
    ran: tallies.filter(({ trials }) => trials > 0).length,
  };
}
