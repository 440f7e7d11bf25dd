import { clamp, type Params, Random } from "@sweeplab/core";
import { GpSampler } from "../auto/gp-sampler.ts";
import { bestFirst, promisingFirst } from "../best-first.ts";
import type { Candidate } from "../candidates.ts";
import type { Trial } from "../history.ts";
import { opening } from "../opening.ts";
import type { Method, Planner, SearchContext } from "../search.ts";
import { blendsOf } from "./blends.ts";
import { BlockOrder } from "./block-order.ts";
import { Final, MIN_RATINGS } from "./final.ts";
import { NearbySampler } from "./nearby-sampler.ts";
import { MAX_RATED, rate, type Standings } from "./standings.ts";

/** Shares of the trials: for the opening sample, and for the final. */
const OPENING_SHARE = 0.12;
const FINAL_SHARE = 0.08;
/** Leaders from a smaller sample crowd into one spot, and no number of later trials spreads them out again. */
const MIN_OPENING = { trials: 100, share: 0.4 };
/** A `GpSampler` explores by itself, and so needs a smaller one. */
const MIN_GP_OPENING = { trials: 60, share: 0.2 };
/** How many of the best-rated and of the latest configurations it learns from, and how many give its optimum. */
const GP_SAMPLES = { best: 40, latest: 80, atLast: 600 };
const NEWCOMERS_PER_ROUND = 3;
/** One of the best few joins every third round. */
const ROUNDS_PER_RERUN = 3;
const RERUN_PLACES = 3;
/**
 * The noise assumed when picking the leaders to blend. It is about a real solver's, so that lucky trials count little.
 */
const BLENDING_NOISE = 0.4;
/** With fewer results than this, less is assumed, or the trend itself would be smoothed away. */
const FULL_NOISE_TRIALS = 800;
/** Each start runs on up to this many blocks, as long as all of them together stay within this share of the trials. */
const STARTS = { blocks: 5, share: 0.15 };
const MIN_PERIOD = 2000;

/** With `gpSpan`, a `GpSampler` of that span picks newcomers, and enters its optimum in the final. */
export function raceMethod(context: SearchContext, gpSpan?: number): Method {
  const { settings, scope, history } = context;
  // Every planner must take the instances in the same order, so that comes from the search's first random numbers.
  const opener = Random.of(settings.strategy, settings.seed);
  const blockOrder = new BlockOrder(history, scope.instances, opener);
  return {
    period: Math.max(MIN_PERIOD, blockOrder.newcomerBlocks * MAX_RATED),
    planner(random, isFirst) {
      const gp = gpSpan === undefined ? undefined : new GpSampler(context, gpSpan, random);
      return new Race(context, blockOrder, history.spent === 0 ? opener : random, isFirst, gp);
    },
  };
}

/**
 * Runs configurations in rounds: a round is a few of them on one block. Only the best-rated run again after their first
 * rounds, and the last trials go to a narrowing final. Rounds are planned from whatever has been told, so none waits
 * for another.
 */
class Race implements Planner {
  private readonly openers: Iterator<Candidate, void>;
  /** How many trials the opening sample takes. */
  private readonly sampled: number;
  /** Planned but not yet proposed, the next one first. */
  private queue: Trial[] = [];
  private rounds: number;
  private standings: Standings | undefined;
  /** How many trials had been told at the last rating. */
  private ratedAt = 0;
  private final: Final | undefined;
  private finalRounds = 0;

  constructor(
    private readonly context: SearchContext,
    private readonly blockOrder: BlockOrder,
    private readonly random: Random,
    isFirst: boolean,
    private readonly gp: GpSampler | undefined,
  ) {
    const { trials, spent } = context.history;
    const least = gp ? MIN_GP_OPENING : MIN_OPENING;
    this.sampled = Math.max(OPENING_SHARE * trials, Math.min(least.trials, least.share * trials));
    const size = Math.ceil(this.sampled / blockOrder.newcomerBlocks);
    this.openers = opening(context, { size, trialsEach: blockOrder.newcomerBlocks, isFirst }, random);
    this.planStarts();
    this.rounds = Math.floor(spent / NEWCOMERS_PER_ROUND);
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
    // A failure on a block that no configuration solved does not lower a rating, but a finalist needs some success.
    const working = new Set(started.filter(({ costs }) => [...costs.values()].some(Number.isFinite)));
    const works = (candidate: Candidate): boolean => working.has(candidate);
    const rated = [...contenders, ...standings.order];
    const predicted = rated.filter(works).toSpliced(1, 0, ...this.bestWithoutFailures(working, standings));
    const named = [...known.filter(works), ...predicted, ...known, ...rated];
    return [...new Set(named)].slice(0, count).map(({ params }) => params);
  }

  /** Of the final. If too few trials were added for a whole one, those of the earlier final, who have the most results. */
  private survivors(standings: Standings): Candidate[] {
    const { trials, adopted } = this.context.history;
    if (trials - adopted >= FINAL_SHARE * trials) return this.final?.placings(standings) ?? [];
    return standings.order.filter((candidate) => !standings.failed.has(candidate)).sort((a, b) => b.told - a.told);
  }

  /** Ratings are poor near failures, where the optimum often lies. This is the best when the failures are left out. */
  private bestWithoutFailures(working: ReadonlySet<Candidate>, standings: Standings): Candidate[] {
    if (standings.failed.size === 0) return [];
    const { told } = this.context.history;
    const sound = told.filter(({ candidate }) => working.has(candidate) && !standings.failed.has(candidate));
    return sound.length === 0 ? [] : this.rate(sound, standings).order.slice(0, 1);
  }

  private rate(told: readonly Trial[], previous: Standings | undefined, noise?: number): Standings {
    return rate(this.context.scope.space.dimensions, told, this.blockOrder.isFinalBlock, previous, noise);
  }

  /** One unlucky trial must not end a configuration that the user gave in `start`. */
  private planStarts(): void {
    const starts = this.context.candidates.takeStarts();
    const rounds = clamp(Math.floor((STARTS.share * this.context.history.left) / starts.length) || 1, 1, STARTS.blocks);
    const blocks = new Set(Array.from({ length: rounds }, (_, round) => this.blockOrder.usualBlock(round)));
    for (const block of blocks) this.enter(starts, block);
  }

  private plan(): void {
    const { spent, trials } = this.context.history;
    this.updateStandings();
    if (spent >= (1 - FINAL_SHARE) * trials && this.planFinalRound()) return;
    if (!this.planRound() && !this.planFinalRound()) this.planLeftover();
  }

  /** Rates again once the evidence has grown by a third, and more often near the end. */
  private updateStandings(): void {
    const { told, left } = this.context.history;
    const evidence = this.standings?.trials ?? 0;
    const interval = Math.min(
      clamp(left / 3, evidence / 8, evidence / 3),
      (this.final?.length ?? Infinity) / MIN_RATINGS,
    );
    if (told.length - this.ratedAt < Math.max(interval, 2 * NEWCOMERS_PER_ROUND)) return;
    this.standings = this.rate(told, this.standings);
    this.ratedAt = told.length;
  }

  /** False when the space has no new configuration left. */
  private planRound(): boolean {
    const { blockOrder } = this;
    const { spent } = this.context.history;
    const newcomers: Candidate[] = [];
    for (let place = 0; place < NEWCOMERS_PER_ROUND; place++) {
      const newcomer = this.newcomer(newcomers);
      if (newcomer) newcomers.push(newcomer);
    }
    if (newcomers.length === 0) return false;
    for (let count = 0; count < blockOrder.newcomerBlocks; count++) {
      const block = blockOrder.usualBlock(this.rounds++);
      const reruns = this.rounds % ROUNDS_PER_RERUN === 0 && spent > this.sampled;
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
      this.fromGp(planned) ??
      (standings && new NearbySampler(candidates, standings, history.progress, random).newcomer()) ??
      candidates.takeAny(random)
    );
  }

  /** One place in each round is kept for a draw near the leaders, since blends are made from such draws. */
  private fromGp(planned: readonly Candidate[]): Candidate | undefined {
    if (planned.length === NEWCOMERS_PER_ROUND - 1 || !this.gp?.takesTurn()) return undefined;
    const best = this.standings?.order.slice(0, GP_SAMPLES.best) ?? [];
    return this.gp.propose([...new Set([...best, ...this.latest(GP_SAMPLES.latest)])], planned);
  }

  /** Up to `count` configurations, from the latest results. */
  private latest(count: number): Candidate[] {
    const trials = this.context.history.told.slice(-count * this.blockOrder.newcomerBlocks);
    return [...new Set(trials.map(({ candidate }) => candidate))].slice(-count);
  }

  /** Runs the contenders on the next block that one of them lacks, fresh ones first. False when there is none. */
  private planFinalRound(): boolean {
    const { standings } = this;
    const { left, spent, outside, blocks, started } = this.context.history;
    this.final ??= new Final(left, blocks, this.guaranteed(), this.gp?.optimum(this.latest(GP_SAMPLES.atLast)));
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

  private enterNextBlock(entrants: readonly Candidate[]): boolean {
    if (entrants.every(({ costs }) => costs.size === this.context.history.blocks)) return false;
    while (this.queue.length === 0) this.enter(entrants, this.blockOrder.finalBlock(this.finalRounds++));
    return true;
  }

  /** Those that enter the final whatever their rating: the blends, and the best start after the first of them. */
  private guaranteed(): Candidate[] {
    const { candidates, history } = this.context;
    const blends = this.blends();
    const starts = (candidates.space.starts ?? []).map((params) => candidates.of(params));
    if (blends.length === 0 || starts.length === 0) return blends;
    return blends.toSpliced(1, 0, promisingFirst(starts, history.told)[0]!);
  }

  private blends(): Candidate[] {
    if (!this.standings) return [];
    const { history, candidates } = this.context;
    const noise = BLENDING_NOISE * Math.min(1, history.told.length / FULL_NOISE_TRIALS);
    return blendsOf(this.rate(history.told, this.standings, noise).leaders, candidates);
  }

  private enter(entrants: readonly Candidate[], block: number): void {
    for (const candidate of entrants) if (!candidate.costs.has(block)) this.queue.push({ candidate, block });
  }
}
