import { gridSize, InputError, MAX_SEARCH_TRIALS } from "@sweeplab/core";
import { GP_SPAN, gpInFull, gpRace } from "./auto/methods.ts";
import { blockCount } from "./blocks.ts";
import { Candidates } from "./candidates.ts";
import { raceThenMeans } from "./capping/challenges.ts";
import { withSpending } from "./capping/spending.ts";
import { frontMethod } from "./front/front.ts";
import { History } from "./history.ts";
import { raceMethod } from "./race/race.ts";
import { randomMethod } from "./random.ts";
import { type Method, Search, type SearchContext } from "./search.ts";
import { withStopping } from "./stopping/many-tasks.ts";
import { stoppingMethod } from "./stopping/one-task.ts";
import type { SearchPast, SearchScope, SearchSettings, Strategy } from "./strategy.ts";
import { tpeMethod } from "./tpe/tpe.ts";

/** About as many exact results as the Gaussian process needs to come close. */
const MIN_FULL_RUNS = 50;

/**
 * A race drops most configurations after one instance, which says nothing of an average that another instance may
 * decide. So by an average, it runs each configuration on every instance, and picks them as `tpe` does.
 * `auto` runs them in full for the same reason.
 */
function racesInFull({ strategy }: SearchSettings, { aggregate, instances, runtime }: SearchScope): boolean {
  if (aggregate === undefined || instances === 1) return false;
  return strategy === "race" || (strategy === "auto" && !runtime);
}

/** The blocks of such a race: one seed, or as many as the whole of a small space can have. */
function fullRaceBlocks({ trials }: SearchSettings, scope: SearchScope): number {
  const seeds = Math.max(1, Math.floor(trials / (gridSize(scope.space) * scope.instances)));
  return Math.min(seeds * scope.instances, blockCount(scope, Infinity));
}

const stopsEarly = ({ strategy, spend }: SearchSettings, { steps = 1, space, objectives }: SearchScope): boolean =>
  // A curve is of the first objective alone, and so no reason to stop a trial that others may favour.
  strategy === "auto" && !spend && !objectives && steps > 1 && gridSize(space) > 1;

/** Whether it counts work rather than trials, so that only the strategy knows when it has ended. */
export const countsWork = (settings: SearchSettings, scope: SearchScope): boolean =>
  settings.spend !== undefined || stopsEarly(settings, scope);

/** Refuses a number of `trials` that the strategy cannot work with. The error's path lies within `search:`. */
export function checkSearch(settings: SearchSettings, scope: SearchScope): void {
  const { strategy, trials } = settings;
  if (trials > MAX_SEARCH_TRIALS)
    throw new InputError(`received ${trials}; a search has at most ${MAX_SEARCH_TRIALS}`, ["trials"]);
  const needed = blockCount(scope, 1) * Math.min(2, gridSize(scope.space));
  if (scope.objectives && trials < needed) {
    const cause = "a front needs at least two configurations, each on every instance with every seed";
    throw new InputError(`received ${trials}, but ${cause}; give at least ${needed}`, ["trials"]);
  }
  if (racesInFull(settings, scope) && gridSize(scope.space) > 1 && trials < 2 * scope.instances) {
    const cause = `a search by ${scope.aggregate} compares at least two configurations, each on every instance`;
    throw new InputError(`received ${trials}, but ${cause}; give at least ${2 * scope.instances}`, ["trials"]);
  }
  if (strategy === "race" || strategy === "auto") return;
  if (trials >= needed) return;
  const cause = `${strategy} compares at least two configurations, each on every instance with every seed`;
  throw new InputError(`received ${trials}, but ${cause}; give at least ${needed}, or use strategy: race`, ["trials"]);
}

/** A method, and on how many blocks it may run a configuration. */
interface Choice {
  method: (context: SearchContext) => Method;
  blocks: number;
}

function choose(settings: SearchSettings, scope: SearchScope): Choice {
  const { strategy } = settings;
  const inFull = blockCount(scope, 1);
  // A lone configuration, such as an untuned baseline, has nobody to race.
  if (strategy === "random" || gridSize(scope.space) <= 1) return { method: randomMethod, blocks: inFull };
  if (scope.objectives) return { method: frontMethod, blocks: inFull };
  if (strategy === "tpe") return { method: tpeMethod, blocks: inFull };
  if (racesInFull(settings, scope)) {
    return { method: strategy === "auto" ? gpInFull : tpeMethod, blocks: fullRaceBlocks(settings, scope) };
  }
  if (strategy === "auto" && affordsFullRuns(settings, scope)) return { method: gpInFull, blocks: inFull };
  if (strategy === "auto" && scope.runtime && scope.aggregate === "mean")
    return { method: raceThenMeans, blocks: blockCount(scope, Infinity) };
  // A model has nothing to pick where a race runs every configuration anyway, and would misread capped times.
  const usesGp = strategy === "auto" && !scope.runtime && 2 * gridSize(scope.space) > settings.trials;
  return { method: usesGp ? gpRace : raceMethod, blocks: blockCount(scope, Infinity) };
}

/** Whether `auto` does better by running each configuration in full than by racing. */
function affordsFullRuns({ trials }: SearchSettings, scope: SearchScope): boolean {
  if (blockCount(scope, Infinity) === 1) return true;
  if (scope.deterministic) return trials >= MIN_FULL_RUNS * scope.instances;
  // Further seeds pay once the space is covered, or a search is long enough for noise to be all that is left.
  return blockCount(scope, 1) === 1 && trials <= Math.min(GP_SPAN.inFull, gridSize(scope.space));
}

/** The choice, with whatever cuts its trials short or counts their work. */
function withLimits(choice: Choice, settings: SearchSettings, scope: SearchScope): Choice {
  const { method, blocks } = choice;
  if (stopsEarly(settings, scope)) {
    if (blockCount(scope, 1) === 1) return { method: stoppingMethod, blocks: 1 };
    return { method: (context) => withStopping(method(context), context), blocks };
  }
  const isCapping =
    scope.runtime !== undefined && ["auto", "race"].includes(settings.strategy) && gridSize(scope.space) > 1;
  if (!isCapping && !settings.spend) return choice;
  return { method: (context) => withSpending(method(context), context, isCapping), blocks };
}

export function createStrategy(settings: SearchSettings, scope: SearchScope, past: SearchPast = {}): Strategy {
  const steps = restoreStrategy(settings, scope, past);
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

/** As `createStrategy`, in short steps, between which the caller can do other work. */
export function restoreStrategy(
  settings: SearchSettings,
  scope: SearchScope,
  past: SearchPast,
): Generator<void, Strategy> {
  checkSearch(settings, scope);
  const { method, blocks } = withLimits(choose(settings, scope), settings, scope);
  const history = new History(settings.trials, blocks);
  const context = { settings, scope, hints: past.hints ?? [], history, candidates: new Candidates(scope.space) };
  return Search.restore(context, method(context), past);
}
