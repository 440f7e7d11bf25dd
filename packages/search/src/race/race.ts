import { clamp, type Params, Random } from "@sweeplab/core";
import { Advisor } from "../auto/advisor.ts";
import { bestFirst, promisingFirst } from "../best-first.ts";
import type { Candidate } from "../candidates.ts";
import type { Trial } from "../history.ts";
import { opening } from "../opening.ts";
import type { Method, Planner, SearchContext } from "../search.ts";
import { blendsOf } from "./blends.ts";
import { BlockOrder } from "./block-order.ts";
import { Final, ROUNDS } from "./final.ts";
import { NearbySampler } from "./nearby-sampler.ts";
import { MAX_RATED, rate, type Standings } from "./standings.ts";

/** Shares of the trials: for the opening sample, and for the final. */
const OPENING_SHARE = 0.12;
const FINAL_SHARE = 0.08;
/** Leaders from a smaller sample crowd into one spot, and no number of later trials spreads them out again. */
const MIN_OPENING = { trials: 100, share: 0.4 };
/** An advisor explores by itself. */
const MIN_ADVISED_OPENING = { trials: 60, share: 0.2 };
/** How many of the best-rated and of the latest configurations it learns from, and how many give its optimum. */
const ADVISOR_SEES = { best: 40, latest: 80, atLast: 600 };
const NEWCOMERS_PER_HEAT = 3;
/** One of the best few joins every third heat. */
const HEATS_PER_RERUN = 3;
const RERUN_PLACES = 3;
/** About a real solver's noise. The leaders that are blended must owe their places to the trend, and not to luck. */
const SOBER_NOISE = 0.4;
/** With fewer results than this, less is assumed, or the trend itself would be smoothed away. */
const SOBER_TRIALS = 800;
/** Each start runs on up to this many blocks, as long as all of them together stay within this share of the trials. */
const STARTS = { blocks: 5, share: 0.15 };
const MIN_PERIOD = 2000;

/** With `advised`, an `Advisor` of that span picks newcomers, and enters its optimum in the final. */
export function raceMethod(context: SearchContext, advised?: number): Method {
  const { settings, scope, history } = context;
  // Every planner must take the instances in the same order, so that comes from the search's first random numbers.
  const opener = Random.of(settings.strategy, settings.seed);
  const blockOrder = new BlockOrder(history, scope.instances, opener);
  return {
    period: Math.max(MIN_PERIOD, blockOrder.laps * MAX_RATED),
    planner(random, isFirst) {
      const advisor = advised === undefined ? undefined : new Advisor(context, advised, random);
      return new Race(context, blockOrder, history.spent === 0 ? opener : random, isFirst, advisor);
    },
  };
}

/**
 * Races configurations in heats, each on one block. Newcomers start in one heat, only the best-rated run again, and
 * the last trials go to a narrowing final. Heats are drawn from whatever has been told, so none waits for another.
 */
class Race implements Planner {
  private readonly openers: Iterator<Candidate, void>;
  /** How many trials the opening sample takes. */
  private readonly sampled: number;
  /** Planned but not yet proposed, the next one first. */
  private queue: Trial[] = [];
  private heats: number;
  private standings: Standings | undefined;
  /** How many trials had been told at the last rating. */
  private ratedAt = 0;
  private final: Final | undefined;
  private finalHeats = 0;

  constructor(
    private readonly context: SearchContext,
    private readonly blockOrder: BlockOrder,
    private readonly random: Random,
    isFirst: boolean,
    private readonly advisor: Advisor | undefined,
  ) {
    const { trials, spent } = context.history;
    const least = advisor ? MIN_ADVISED_OPENING : MIN_OPENING;
    this.sampled = Math.max(OPENING_SHARE * trials, Math.min(least.trials, least.share * trials));
    const size = Math.ceil(this.sampled / blockOrder.laps);
    this.openers = opening(context, { size, trialsEach: blockOrder.laps, isFirst }, random);
    this.planStarts();
    this.heats = Math.floor(spent / NEWCOMERS_PER_HEAT);
  }

  next(): Trial | undefined {
    if (this.queue.length === 0) this.plan();
    return this.queue.shift();
  }

  finalists(count: number): Params[] {
    const { started, finished, told, isFull, blocks } = this.context.history;
    if (told.length === 0) return [];
    const standings = this.rate(told, isFull ? undefined : this.standings);
    // A rating that rests on few trials of its own may be luck, so those who lasted through the final come first.
    const contenders = isFull ? [] : this.survivors(standings);
    // Among those that have run on every block there is nothing left to predict.
    const known =
      isFull || contenders.some((candidate) => candidate.told === blocks)
        ? bestFirst(finished, this.context.scope)
        : [];
    // A failure on a block that no rival solved is not held against a rating, but it is no reason to be named either.
    const working = new Set(started.filter(({ costs }) => [...costs.values()].some(Number.isFinite)));
    const works = (candidate: Candidate): boolean => working.has(candidate);
    const rated = [...contenders, ...standings.order];
    const predicted = rated.filter(works).toSpliced(1, 0, ...this.boldest(working, standings));
    const named = [...known.filter(works), ...predicted, ...known, ...rated];
    return [...new Set(named)].slice(0, count).map(({ params }) => params);
  }

  /** Of the final. If too few trials were added for a whole one, those of the earlier final, who have the most results. */
  private survivors(standings: Standings): Candidate[] {
    const { trials, adopted } = this.context.history;
    if (trials - adopted >= FINAL_SHARE * trials) return this.final?.placings(standings) ?? [];
    return standings.order.filter((candidate) => !standings.failed.has(candidate)).sort((a, b) => b.told - a.told);
  }

  /** Ratings shun the neighbours of failures, where the optimum often lies. This is the best if those are left out. */
  private boldest(working: ReadonlySet<Candidate>, standings: Standings): Candidate[] {
    if (standings.failed.size === 0) return [];
    const { told } = this.context.history;
    const sound = told.filter(({ candidate }) => working.has(candidate) && !standings.failed.has(candidate));
    return sound.length === 0 ? [] : this.rate(sound, standings).order.slice(0, 1);
  }

  private rate(told: readonly Trial[], previous: Standings | undefined, noise?: number): Standings {
    return rate(this.context.scope.space.dimensions, told, this.blockOrder.isFinalBlock, previous, noise);
  }

  /** One unlucky trial must not end a configuration that the user believes in. */
  private planStarts(): void {
    const starts = this.context.candidates.takeStarts();
    const heats = clamp(Math.floor((STARTS.share * this.context.history.left) / starts.length) || 1, 1, STARTS.blocks);
    const blocks = new Set(Array.from({ length: heats }, (_, heat) => this.blockOrder.heatBlock(heat)));
    for (const block of blocks) this.enter(starts, block);
  }

  private plan(): void {
    const { spent, trials } = this.context.history;
    this.updateStandings();
    if (spent >= (1 - FINAL_SHARE) * trials && this.planFinalHeat()) return;
    if (!this.planHeat() && !this.planFinalHeat()) this.planLeftover();
  }

  /** Rates again once the evidence has grown by a third, and more often near the end. */
  private updateStandings(): void {
    const { told, left } = this.context.history;
    const evidence = this.standings?.trials ?? 0;
    const interval = Math.min(clamp(left / 3, evidence / 8, evidence / 3), (this.final?.length ?? Infinity) / ROUNDS);
    if (told.length - this.ratedAt < Math.max(interval, 2 * NEWCOMERS_PER_HEAT)) return;
    this.standings = this.rate(told, this.standings);
    this.ratedAt = told.length;
  }

  /** False when the space has no new configuration left. */
  private planHeat(): boolean {
    const { blockOrder } = this;
    const { spent } = this.context.history;
    const newcomers: Candidate[] = [];
    for (let place = 0; place < NEWCOMERS_PER_HEAT; place++) {
      const newcomer = this.newcomer(newcomers);
      if (newcomer) newcomers.push(newcomer);
    }
    if (newcomers.length === 0) return false;
    for (let lap = 0; lap < blockOrder.laps; lap++) {
      const block = blockOrder.heatBlock(this.heats++);
      const reruns = this.heats % HEATS_PER_RERUN === 0 && spent > this.sampled;
      const best = reruns
        ? this.standings?.order.slice(0, RERUN_PLACES).find(({ costs }) => !costs.has(block))
        : undefined;
      this.enter(best ? [...newcomers, best] : newcomers, block);
    }
    return true;
  }

  private newcomer(planned: readonly Candidate[]): Candidate | undefined {
    const { standings, random } = this;
    const { candidates, history } = this.context;
    return (
      this.openers.next().value ??
      this.advised(planned) ??
      (standings && new NearbySampler(candidates, standings, history.progress, random).newcomer()) ??
      candidates.takeAny(random)
    );
  }

  /** One place in each heat is kept for a draw near the leaders, since blends are made from such draws. */
  private advised(planned: readonly Candidate[]): Candidate | undefined {
    if (planned.length === NEWCOMERS_PER_HEAT - 1 || !this.advisor?.offers()) return undefined;
    const best = this.standings?.order.slice(0, ADVISOR_SEES.best) ?? [];
    return this.advisor.propose([...new Set([...best, ...this.latest(ADVISOR_SEES.latest)])], planned);
  }

  /** Up to `count` configurations, from the latest results. */
  private latest(count: number): Candidate[] {
    const trials = this.context.history.told.slice(-count * this.blockOrder.laps);
    return [...new Set(trials.map(({ candidate }) => candidate))].slice(-count);
  }

  /** Runs the contenders on the next block that one of them lacks, fresh ones first. False when there is none. */
  private planFinalHeat(): boolean {
    const { standings } = this;
    const { left, spent, outside, blocks, started } = this.context.history;
    this.final ??= new Final(left, blocks, this.seeded(), this.advisor?.optimum(this.latest(ADVISOR_SEES.atLast)));
    // Until most have been rated, there is no ground for dropping any.
    const isRated = standings && this.ratedAt >= started.length / 2;
    const unrated = left + spent - outside - this.ratedAt;
    return this.enterNextBlock(isRated ? this.final.narrow(unrated, standings) : this.final.admit(started));
  }

  /** In a small space the contenders may run out of blocks. The others then have their turn, the best-rated first. */
  private planLeftover(): void {
    const { blocks, started } = this.context.history;
    const lacksBlock = ({ costs }: Candidate): boolean => costs.size < blocks;
    const next = this.standings?.order.find(lacksBlock) ?? started.find(lacksBlock);
    if (next) this.enterNextBlock([next]);
  }

  private enterNextBlock(field: readonly Candidate[]): boolean {
    if (field.every(({ costs }) => costs.size === this.context.history.blocks)) return false;
    while (this.queue.length === 0) this.enter(field, this.blockOrder.finalBlock(this.finalHeats++));
    return true;
  }

  /** Those that enter the final whatever their rating: the blends, and the best start after the first of them. */
  private seeded(): Candidate[] {
    const { candidates, history } = this.context;
    const blends = this.blends();
    const starts = (candidates.space.starts ?? []).map((params) => candidates.of(params));
    if (blends.length === 0 || starts.length === 0) return blends;
    return blends.toSpliced(1, 0, promisingFirst(starts, history.told)[0]!);
  }

  private blends(): Candidate[] {
    if (!this.standings) return [];
    const { history, candidates } = this.context;
    const noise = SOBER_NOISE * Math.min(1, history.told.length / SOBER_TRIALS);
    return blendsOf(this.rate(history.told, this.standings, noise).leaders, candidates);
  }

  private enter(field: readonly Candidate[], block: number): void {
    for (const candidate of field) if (!candidate.costs.has(block)) this.queue.push({ candidate, block });
  }
}
