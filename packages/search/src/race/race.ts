import { clamp, type Params, type Random } from "@sweeplab/core";
import { bestFirst } from "../best-first.ts";
import { blockAt, blockCount } from "../blocks.ts";
import type { Candidate, Candidates } from "../candidates.ts";
import { LatinHypercube } from "../latin-hypercube.ts";
import type { Limits, Proposal, SearchScope, Strategy } from "../strategy.ts";
import { blendsOf } from "./blends.ts";
import { Final } from "./final.ts";
import { Scout } from "./scout.ts";
import { costsOf, MAX_RATED, type Racer, type RaceTrial, rate, type Standings } from "./standings.ts";

/** Shares of the trials: for the opening sample, and for the final. */
const OPENING_SHARE = 0.12;
const FINAL_SHARE = 0.08;
const NEWCOMERS_PER_HEAT = 3;
/** Up to this many laps keep a whole search within the surrogate, at one cost; longer ones add laps more slowly. */
const FULL_LAPS = 4;
/** One of the best few joins every third heat. */
const HEATS_PER_RERUN = 3;
const RERUN_PLACES = 3;
/** About a real solver's noise. The leaders that are blended must owe their places to the trend, and not to luck. */
const SOBER_NOISE = 0.4;
/** With fewer results than this, less is assumed, or the trend itself would be smoothed away. */
const SOBER_TRIALS = 800;

/**
 * Races configurations in heats, each on one block. Newcomers start in one heat, only the best-rated run again, and
 * the last trials go to a narrowing final. Heats are drawn from whatever has been told, so none waits for another.
 */
export class Race implements Strategy {
  private readonly blocks: number;
  /** Heats go round this many blocks, so that each block gathers enough rivals to rank a trial by. */
  private readonly circuit: number;
  /** On how many blocks a newcomer starts. A long search affords more, and the surrogate then covers more of it. */
  private readonly laps: number;
  private readonly instanceOrder: number[];
  private readonly opening: LatinHypercube;

  private readonly racers: Racer[] = [];
  private readonly planned: RaceTrial[] = [];
  private readonly told: RaceTrial[] = [];
  private asked = 0;
  private heats = 0;
  private standings: Standings | undefined;
  private ratedAt = 0;
  private final: Final | undefined;
  private finalHeats = 0;

  constructor(
    private readonly limits: Limits,
    private readonly scope: SearchScope,
    private readonly candidates: Candidates,
    private readonly random: Random,
  ) {
    this.blocks = blockCount(scope, Infinity);
    const fills = limits.trials / MAX_RATED;
    this.laps = clamp(Math.round(Math.min(fills, Math.sqrt(FULL_LAPS * fills))), 1, this.blocks);
    const rated = Math.min(limits.trials, this.laps * MAX_RATED);
    const rounds = Math.max(1, Math.round(rated / 25 / scope.instances));
    this.circuit = Math.min(this.blocks, rounds * scope.instances, Math.ceil(rated / 8));
    this.instanceOrder = random.shuffle(Array.from({ length: scope.instances }, (_, instance) => instance));
    const openers = Math.ceil((OPENING_SHARE * limits.trials) / this.laps);
    this.opening = new LatinHypercube(candidates, openers, random);
  }

  ask(): Proposal | undefined {
    const { trials, untold } = this.limits;
    if (this.asked >= trials || this.asked - this.told.length >= untold) return undefined;
    if (this.asked === this.planned.length) this.plan();
    const trial = this.planned[this.asked];
    if (!trial) return undefined;
    this.asked++;
    const { instance, seed } = blockAt(trial.block, this.scope.instances);
    return { params: trial.racer.params, instance: this.instanceOrder[instance]!, seed };
  }

  tell(cost: number): void {
    const trial = this.planned[this.told.length]!;
    trial.racer.costs.set(trial.block, cost);
    this.told.push(trial);
  }

  finalists(count: number): Params[] {
    const standings = rate(this.scope.space.dimensions, this.told, this.standings);
    // A rating that rests on few trials of its own may be luck, so those who lasted through the final come first.
    const contenders = this.final?.placings(standings) ?? [];
    const isComplete = (racer: Racer): boolean => costsOf(racer).length === this.blocks;
    // Among those that have run on every block there is nothing left to predict.
    const known =
      contenders.some(isComplete) || this.blocks === 1 ? bestFirst(this.racers.filter(isComplete), costsOf) : [];
    // A failure on a block that no rival solved is not held against a rating, but it is no reason to be named either.
    const working = new Set(this.racers.filter((racer) => costsOf(racer).some(Number.isFinite)));
    const rated = [...contenders, ...standings.order];
    const predicted = rated.filter((racer) => working.has(racer)).toSpliced(1, 0, ...this.boldest(working, standings));
    const named = [...known.filter((racer) => working.has(racer)), ...predicted, ...known, ...rated];
    return [...new Set(named)].slice(0, count).map(({ params }) => params);
  }

  /** Ratings shun the neighbours of failures, where the optimum often lies. This is the best if those are left out. */
  private boldest(working: ReadonlySet<Racer>, standings: Standings): Racer[] {
    if (standings.failed.size === 0) return [];
    const sound = this.told.filter(({ racer }) => working.has(racer) && !standings.failed.has(racer));
    return sound.length === 0 ? [] : rate(this.scope.space.dimensions, sound, standings).order.slice(0, 1);
  }

  private plan(): void {
    this.updateStandings();
    const isLate = this.asked >= (1 - FINAL_SHARE) * this.limits.trials;
    if (isLate && this.planFinalHeat()) return;
    if (!this.planHeat()) this.planFinalHeat();
  }

  /** Rates again once the evidence has grown by a third, and more often near the end. */
  private updateStandings(): void {
    const evidence = this.standings?.trials ?? 0;
    const interval = clamp((this.limits.trials - this.asked) / 3, evidence / 8, evidence / 3);
    if (this.told.length - this.ratedAt < Math.max(interval, 2 * NEWCOMERS_PER_HEAT)) return;
    this.standings = rate(this.scope.space.dimensions, this.told, this.standings);
    this.ratedAt = this.told.length;
  }

  /** False when the space has no new configuration left. */
  private planHeat(): boolean {
    const newcomers = Array.from({ length: NEWCOMERS_PER_HEAT }, () => this.newcomer() ?? []).flat();
    if (newcomers.length === 0) return false;
    for (let lap = 0; lap < this.laps; lap++) {
      const block = this.heats++ % this.circuit;
      const reruns = this.heats % HEATS_PER_RERUN === 0 && this.asked > OPENING_SHARE * this.limits.trials;
      const best = reruns
        ? this.standings?.order.slice(0, RERUN_PLACES).find(({ costs }) => !costs.has(block))
        : undefined;
      this.enter(best ? [...newcomers, best] : newcomers, block);
    }
    return true;
  }

  private newcomer(): Racer | undefined {
    const { candidates, standings, random } = this;
    const candidate =
      this.opening.next() ??
      (standings && new Scout(candidates, standings, this.asked / this.limits.trials, random).newcomer()) ??
      candidates.takeAny(random);
    return candidate && this.enrol(candidate);
  }

  /** Runs the contenders on the next block that one of them lacks, fresh ones first. False when there is none. */
  private planFinalHeat(): boolean {
    const { racers, standings } = this;
    const left = this.limits.trials - this.asked;
    this.final ??= new Final(left, this.blocks, this.blends());
    // Until most have been rated, there is no ground for dropping any.
    const isRated = standings && this.ratedAt >= racers.length / 2;
    const contenders = isRated ? this.final.narrow(left, standings) : this.final.admit(racers);
    if (contenders.every(({ costs }) => costs.size === this.blocks)) return false;
    while (this.planned.length === this.asked) this.enter(contenders, (this.circuit + this.finalHeats++) % this.blocks);
    return true;
  }

  private blends(): Racer[] {
    if (!this.standings) return [];
    const noise = SOBER_NOISE * Math.min(1, this.told.length / SOBER_TRIALS);
    const { leaders } = rate(this.scope.space.dimensions, this.told, this.standings, noise);
    return blendsOf(leaders, this.candidates).map((blend) => this.enrol(blend));
  }

  private enrol(candidate: Candidate): Racer {
    const racer = { ...candidate, costs: new Map() };
    this.racers.push(racer);
    return racer;
  }

  private enter(field: readonly Racer[], block: number): void {
    for (const racer of field.filter(({ costs }) => !costs.has(block))) {
      racer.costs.set(block, undefined);
      this.planned.push({ racer, block, inFinal: block >= this.circuit });
    }
  }
}
