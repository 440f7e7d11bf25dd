import { gridSize, InputError, Random } from "@sweeplab/core";
import { blockCount } from "./blocks.ts";
import { Candidates } from "./candidates.ts";
import { FullRuns } from "./full-runs.ts";
import { LatinHypercube } from "./latin-hypercube.ts";
import { Race } from "./race/race.ts";
import type { SearchScope, SearchSettings, Strategy } from "./strategy.ts";
import { TpeSampler } from "./tpe/tpe.ts";

/** A search holds its trials in memory. */
const MAX_TRIALS = 1_000_000;
/** `random` needs no results to go on; this only bounds what the coordinator has to track. */
const RANDOM_UNTOLD = 20_000;
/**
 * Results are told in order, so without spare proposals a slot that finishes early would wait for a slower one.
 * `race` needs more, to bridge its pauses for rating; `tpe` has fewer results to learn from, and misses them more.
 */
const SPARE_SHARE = { race: 0.5, tpe: 0.25 };
/** Of the trials. A short search cannot afford to make many more of its proposals blind. */
const MAX_SPARE_SHARE = 0.02;

/** Refuses a number of `trials` that the strategy cannot work with. The error's path lies within `search:`. */
export function checkSearch({ strategy, trials }: SearchSettings, scope: SearchScope): void {
  if (trials > MAX_TRIALS) throw new InputError(`received ${trials}; a search has at most ${MAX_TRIALS}`, ["trials"]);
  if (strategy === "race") return;
  const blocks = blockCount(scope, 1);
  const needed = blocks * Math.min(2, gridSize(scope.space));
  if (trials >= needed) return;
  const cause = `${strategy} compares at least two configurations, each on every instance with every seed`;
  throw new InputError(`received ${trials}, but ${cause}; give at least ${needed}, or use strategy: race`, ["trials"]);
}

export function createStrategy(settings: SearchSettings, scope: SearchScope): Strategy {
  checkSearch(settings, scope);
  const { strategy, trials, seed } = settings;
  const limits = { trials, untold: maxUntold(settings) };
  const candidates = new Candidates(scope.space);
  const random = Random.of(strategy, seed);
  const size = gridSize(scope.space);
  // A lone configuration, such as an untuned baseline, has nobody to race.
  if (strategy === "race" && size > 1) return new Race(limits, scope, candidates, random);

  const count = Math.max(1, Math.floor(trials / blockCount(scope, 1)));
  const sampler =
    strategy === "tpe"
      ? new TpeSampler(candidates, count, random)
      : new LatinHypercube(candidates, Math.min(count, size), random);
  return new FullRuns(sampler, scope, limits);
}

function maxUntold({ strategy, trials, parallel }: SearchSettings): number {
  if (strategy === "random") return RANDOM_UNTOLD;
  return parallel + Math.floor(Math.min(SPARE_SHARE[strategy] * parallel, MAX_SPARE_SHARE * trials));
}
