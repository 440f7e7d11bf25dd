import type { Params, Random } from "@sweeplab/core";
import { median } from "@sweeplab/stats";
import { GpSampler } from "../auto/gp-sampler.ts";
import type { Candidate } from "../candidates.ts";
import type { Sample } from "../gp/posterior.ts";
import type { Trial } from "../history.ts";
import { raceMethod } from "../race/race.ts";
import type { Method, Planner, SearchContext } from "../search.ts";
import { type Slowness, slownessOf } from "./slowness.ts";

/** The progress at which the race ends, and that after which no new configuration is tried. */
const UNTIL = { racing: 0.6, newcomers: 0.85 };

/** How many of the race's best and most measured go on, and how many of its latest the model also sees. */
const FROM_RACE = { best: 6, measured: 12, latest: 100 };

/** Of the trials after the race, and for each new configuration. */
const NEWCOMERS = { share: 0.4, trials: 5 };

/** A contender's trials are doubled, but by no more than this at once. */
const MAX_ADDED = 10;

/** About the standard deviation of the logarithm of one run's time. */
const NOISE = 0.5;

/**
 * Minimises mean run time over many instances. A race finds the good regions with far fewer trials, but goes by ranks,
 * to which a timeout on one instance is no worse than any other loss. So its best then compete by their means, against
 * newcomers from a model of the means.
 */
export function raceThenMeans(context: SearchContext): Method {
  const race = raceMethod({ ...context, scope: { ...context.scope, aggregate: undefined } });
  return {
    period: race.period,
    planner: (random, isFirst) => new Challenges(context, race.planner(random, isFirst), random),
  };
}

class Challenges implements Planner {
  private readonly gp: GpSampler;
  /** Undefined during the race. */
  private contenders: Candidate[] | undefined;
  private planned: Trial[] = [];
  private readonly asked = { all: 0, byNewcomers: 0 };

  constructor(
    private readonly context: SearchContext,
    private readonly race: Planner,
    private readonly random: Random,
  ) {
    this.gp = new GpSampler(context, Infinity, random, (rated) => samplesOf(slownessOf(rated, context.scope)));
  }

  next(): Trial | undefined {
    const isRacing = !this.contenders && this.context.history.progress < UNTIL.racing;
    const raced = isRacing ? this.race.next() : undefined;
    if (raced) return raced;
    this.contenders ??= this.raceLeaders();
    if (this.planned.length === 0) this.planned = this.plan(this.contenders);
    this.asked.all++;
    return this.planned.shift();
  }

  /** Those that are surely quick come first, and those with few trials last. */
  finalists(count: number): Params[] {
    const ordered = this.bestFirst(this.contenders ?? this.raceLeaders(), NOISE);
    const most = Math.max(...ordered.map(({ told }) => Math.min(told, this.context.scope.instances)));
    const measured = ordered.filter(({ told }) => 2 * told > most);
    const params = [...measured, ...ordered].map((candidate) => candidate.params);
    return [...new Set([...params, ...this.race.finalists(count)])].slice(0, count);
  }

  /**
   * By rank and by mean, and those that have run most, so that a continued search keeps its earlier winners in the
   * running.
   */
  private raceLeaders(): Candidate[] {
    const { candidates, history } = this.context;
    const measured = history.started.toSorted((a, b) => b.told - a.told).slice(0, FROM_RACE.measured);
    const byRank = this.race.finalists(FROM_RACE.best).map((params) => candidates.of(params));
    const byMean = this.bestFirst(this.rated([]), NOISE).slice(0, FROM_RACE.best);
    return [...new Set([...byRank, ...byMean, ...measured])];
  }

  private plan(contenders: Candidate[]): Trial[] {
    const { history, candidates } = this.context;
    // The contender with the lowest optimistic estimate gets more trials.
    const promising = this.bestFirst(contenders, -NOISE).find(({ costs }) => costs.size < history.blocks);
    const isDue = history.progress < UNTIL.newcomers && this.asked.byNewcomers <= NEWCOMERS.share * this.asked.all;
    const newcomer =
      isDue || !promising ? (this.gp.propose(this.rated(contenders)) ?? candidates.takeAny(this.random)) : undefined;
    if (!newcomer) return promising ? this.trialsOf(promising, Math.min(MAX_ADDED, promising.costs.size)) : [];
    contenders.push(newcomer);
    this.asked.byNewcomers += NEWCOMERS.trials;
    return this.trialsOf(newcomer, NEWCOMERS.trials);
  }

  /** Every instance has its turn before any has another seed, and configurations start at different ones. */
  private trialsOf(candidate: Candidate, count: number): Trial[] {
    const { history, scope } = this.context;
    const trials: Trial[] = [];
    for (let turn = 0; trials.length < count && turn < history.blocks; turn++) {
      const block = turn - (turn % scope.instances) + ((turn + history.spent) % scope.instances);
      if (!candidate.costs.has(block)) trials.push({ candidate, block });
    }
    return trials;
  }

  private rated(contenders: readonly Candidate[]): Candidate[] {
    const latest = this.context.history.started.slice(-FROM_RACE.latest);
    return [...new Set([...contenders, ...latest])].filter(({ told }) => told > 0);
  }

  /** By slowness plus `margin` standard errors. Untold trials count as told, so that one is not given all the slots. */
  private bestFirst(contenders: readonly Candidate[], margin: number): Candidate[] {
    const bound = ({ candidate, level, worth }: Slowness): number =>
      level + margin / Math.sqrt(margin < 0 ? (worth * candidate.costs.size) / candidate.told : worth);
    return slownessOf(this.rated(contenders), this.context.scope)
      .filter(({ candidate }) => contenders.includes(candidate))
      .sort((a, b) => bound(a) - bound(b))
      .map(({ candidate }) => candidate);
  }
}

/** In units of the noise, with the very slow drawn in, so that they do not hide the differences among the quick. */
function samplesOf(rows: readonly Slowness[]): Sample[] {
  const middle = median(rows.map(({ level }) => level));
  return rows.map(({ candidate, level, worth }) => {
    const value = (level - middle) / NOISE;
    return {
      point: candidate.point,
      value: value > 0 ? Math.log1p(value) : value,
      repeats: worth,
      extraVariance: NOISE / worth,
    };
  });
}
