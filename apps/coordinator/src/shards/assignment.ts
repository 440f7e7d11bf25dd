// A sweep's trials are numbered and cut into rounds of N, and each round gives one trial to each of the N shards. That
// makes shards equal in size, and shares each entry, budget and configuration evenly. What is left to choose is who
// gets which trial of a round. Every shard works that out alone, so any change here needs all shards to be run again.
import type { ParameterValue } from "@sweeplab/core";

/** What a trial's cost may depend on, by name: its entry, its instance, a parameter and so on. */
export type Factors = Record<string, ParameterValue>;

/** Which of a round's trials a shard gets. All three count from 0. */
export type Assignment = (round: number, shard: number) => number;

/** With more trials, rotating is even enough. */
export const MAX_BALANCED_TRIALS = 20_000;

/** Trials × shards × factors. It keeps balancing to a few tenths of a second. */
const MAX_WORK = 2e7;

const PASSES = 4;

/** Ordered values are also balanced in this many bands, which evens out a cost that rises with them. */
const BANDS = [2, 4, 8];

/** An uneven factor counts this many times as much as an uneven pair of factors. */
const SINGLE_WEIGHT = 4;

const GOLDEN_FRACTION = 0.6180339887498949;

/** Turns each round by a multiple of the golden ratio, which never falls in step with the seeds or the instances. */
export function rotatingAssignment(shards: number): Assignment {
  return (round, shard) => (shard + Math.floor(((round * GOLDEN_FRACTION) % 1) * shards)) % shards;
}

/** Each trial's level of one factor, from 0. */
interface Column {
  levels: number[];
  count: number;
  weight: number;
}

/** Improves on rotating, so that each shard gets about as many trials with each value of each factor, and each pair. */
export function balancedAssignment(trials: readonly Factors[], shards: number): Assignment {
  const rounds = Math.ceil(trials.length / shards);
  const rotating = rotatingAssignment(shards);
  const columns = columnsOf(trials, rounds, MAX_WORK / (rounds * shards * shards));
  if (columns.length === 0) return rotating;
  const picks = Array.from({ length: rounds }, (_, round) =>
    Int32Array.from({ length: shards }, (_, shard) => rotating(round, shard)),
  );
  // For each column, how many trials of each level each shard has.
  const held = columns.map(({ count }) => new Int32Array(count * shards));
  const count = (round: number, change: number): void => {
    for (const [shard, pick] of picks[round]!.entries()) {
      const trial = round * shards + pick;
      if (trial >= trials.length) continue;
      for (const [at, { levels }] of columns.entries()) held[at]![levels[trial]! * shards + shard]! += change;
    }
  };
  const costs = new Int32Array(shards * shards);
  for (let pass = 0; pass < PASSES; pass++) {
    for (let round = 0; round < rounds; round++) {
      if (pass > 0) count(round, -1);
      costs.fill(0);
      for (let pick = 0, trial = round * shards; pick < shards && trial < trials.length; pick++, trial++) {
        for (const [at, { levels, weight }] of columns.entries()) {
          const [counts, start] = [held[at]!, levels[trial]! * shards];
          for (let shard = 0; shard < shards; shard++) costs[pick * shards + shard]! += weight * counts[start + shard]!;
        }
      }
      swapWhileCheaper(picks[round]!, costs);
      count(round, 1);
    }
  }
  return (round, shard) => picks[round]![shard]!;
}

/** `costs` has a row for each trial of the round, and a column for each shard. */
function swapWhileCheaper(picks: Int32Array, costs: Int32Array): void {
  const shards = picks.length;
  const costOf = (owner: number, shard: number): number => costs[picks[owner]! * shards + shard]!;
  for (let hasSwapped = true; hasSwapped; ) {
    hasSwapped = false;
    for (let a = 0; a < shards; a++) {
      for (let b = 0; b < a; b++) {
        if (costOf(a, b) + costOf(b, a) >= costOf(a, a) + costOf(b, b)) continue;
        [picks[a], picks[b]] = [picks[b]!, picks[a]!];
        hasSwapped = true;
      }
    }
  }
}

/** The factors that vary, and then their pairs, as far as `most` columns allow. None has more levels than `rounds`. */
function columnsOf(trials: readonly Factors[], rounds: number, most: number): Column[] {
  const names = new Set(trials.flatMap(Object.keys));
  const factors = [...names].sort().flatMap((name) => {
    const column = rankedColumn(trials.map((trial) => trial[name]));
    return column.count > 1 ? [column] : [];
  });
  const singles = factors.flatMap((column) => {
    const finest = Math.min(column.count, rounds);
    return [...BANDS.filter((bands) => 2 * bands <= finest), finest].map((bands) => inBands(column, bands));
  });
  if (singles.length > most) return [];
  if (singles.length + (factors.length * (factors.length - 1)) / 2 > most) return singles;
  const coarse = factors.map((column) => inBands(column, Math.min(column.count, Math.ceil(Math.sqrt(rounds)))));
  const pairs = coarse.flatMap((a, index) =>
    coarse.slice(0, index).map((b) => ({
      levels: a.levels.map((level, trial) => level * b.count + b.levels[trial]!),
      count: a.count * b.count,
      weight: 1,
    })),
  );
  return [...singles, ...pairs];
}

/** Numbers in their order, and then other values as they first appear. */
function rankedColumn(values: (ParameterValue | undefined)[]): Column {
  const distinct = [...new Set(values)];
  const numbers = distinct.filter((value) => typeof value === "number").sort((a, b) => a - b);
  const ordered = [...numbers, ...distinct.filter((value) => typeof value !== "number")];
  const ranks = new Map(ordered.map((value, rank) => [value, rank]));
  return { levels: values.map((value) => ranks.get(value)!), count: ranks.size, weight: SINGLE_WEIGHT };
}

function inBands({ levels, count, weight }: Column, bands: number): Column {
  return { levels: levels.map((level) => Math.floor((level * bands) / count)), count: bands, weight };
}
