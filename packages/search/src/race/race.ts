import { clamp, type Params, type Random } from "@sweeplab/core";
import { bestFirst } from "../best-first.ts";
import { blockAt, blockCount } from "../blocks.ts";
import type { Candidate, Candidates } from "../candidates.ts";
import { LatinHypercube } from "../latin-hypercube.ts";
import type { Proposal, SearchScope, SearchSettings, Strategy } from "../strategy.ts";
import { blendsOf } from "./blends.ts";
import { Scout } from "./scout.ts";
import { MAX_RATED, type Racer, type RaceTrial, rate, type Standings } from "./standings.ts";

/** Shares of the trials: for the opening sample, and for the final. */
const OPENING_SHARE = 0.12;
const FINAL_SHARE = 0.08;
const NEWCOMERS_PER_HEAT = 3;
/** Up to this many laps keep a whole search within the surrogate, at one cost; longer ones add laps more slowly. */
const FULL_LAPS = 4;
/** One of the best few joins every third heat. */
const HEATS_PER_RERUN = 3;
const RERUN_PLACES = 3;
/** The final starts with one contender for this many of its trials, and narrows to the last few. */
const TRIALS_PER_CONTENDER = 10;
const LAST_CONTENDERS = 3;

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
  private final: { start: number; block: number; contenders: Racer[]; blends: Racer[] } | undefined;

  constructor(
    private readonly settings: SearchSettings,
    private readonly scope: SearchScope,
    private readonly candidates: Candidates,
    private readonly random: Random,
  ) {
    this.blocks = blockCount(scope, Infinity);
    const fills = settings.trials / MAX_RATED;
    this.laps = clamp(Math.round(Math.min(fills, Math.sqrt(FULL_LAPS * fills))), 1, this.blocks);
    const rated = Math.min(settings.trials, this.laps * MAX_RATED);
    const rounds = Math.max(1, Math.round(rated / 25 / scope.instances));
    this.circuit = Math.min(this.blocks, rounds * scope.instances, Math.ceil(rated / 8));
    this.instanceOrder = random.shuffle(Array.from({ length: scope.instances }, (_, instance) => instance));
    const openers = Math.ceil((OPENING_SHARE * settings.trials) / this.laps);
    this.opening = new LatinHypercube(candidates, openers, random);
  }

  ask(): Proposal | undefined {
    const { trials, parallel } = this.settings;
    if (this.asked >= trials || this.asked - this.told.length >= parallel) return undefined;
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
    const { order, failed } = rate(this.scope.space.dimensions, this.told, this.standings);
    // A rating that rests on few trials of its own may be luck, so those who lasted through the final come first.
    const contenders = order.filter((racer) => this.final?.contenders.includes(racer) && !failed.has(racer));
    const costsOf = ({ costs }: Racer): number[] =>
      [...costs].sort(([a], [b]) => a - b).flatMap(([, cost]) => cost ?? []);
    const isComplete = (racer: Racer): boolean => costsOf(racer).length === this.blocks;
    // Among those that have run on every block there is nothing left to predict.
    const known =
      contenders.some(isComplete) || this.blocks === 1 ? bestFirst(this.racers.filter(isComplete), costsOf) : [];
    return [...new Set([...known, ...contenders, ...order])].slice(0, count).map(({ params }) => params);
  }

  private plan(): void {
    this.updateStandings();
    const isLate = this.asked >= (1 - FINAL_SHARE) * this.settings.trials;
    if (isLate && this.planFinalHeat()) return;
    if (!this.planHeat()) this.planFinalHeat();
  }

  /** Rates again once the evidence has grown by a third, and more often near the end. */
  private updateStandings(): void {
    const evidence = this.standings?.trials ?? 0;
    const interval = clamp((this.settings.trials - this.asked) / 3, evidence / 8, evidence / 3);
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
      const reruns = this.heats % HEATS_PER_RERUN === 0 && this.asked > OPENING_SHARE * this.settings.trials;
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
      (standings && new Scout(candidates, standings, this.asked / this.settings.trials, random).newcomer()) ??
      candidates.takeAny(random);
    return candidate && this.enrol(candidate);
  }

  /** Runs the contenders on the next block that one of them lacks, fresh ones first. False when there is none. */
  private planFinalHeat(): boolean {
    this.final ??= { start: this.asked, block: this.circuit, contenders: [], blends: this.blends() };
    const { final } = this;
    const length = this.settings.trials - final.start;
    const first = Math.max(LAST_CONTENDERS, Math.min(length / TRIALS_PER_CONTENDER, this.racers.length));
    const size = Math.round(
      first * Math.exp(((this.asked - final.start) / length) * Math.log(LAST_CONTENDERS / first)),
    );
    // Until most have been rated, there is no ground for dropping any.
    const order = this.standings && this.ratedAt >= this.racers.length / 2 ? this.standings.order : this.racers;
    // From halfway, a place opens only when a contender fails or has run on every block, so the winner has lasted.
    const isOpen = ({ costs }: Racer): boolean => costs.size < this.blocks;
    const isPastHalf = this.asked - final.start >= length / 2;
    const held = isPastHalf ? final.contenders : [];
    const former = new Set(held.filter((racer) => isOpen(racer) && !this.standings?.failed.has(racer)));
    // Blends have no rating yet, so they keep up to half of the places until then.
    const seeded = isPastHalf ? [] : final.blends.filter(isOpen).slice(0, Math.ceil(size / 2));
    const kept = [...order.filter((racer) => former.has(racer)), ...former];
    final.contenders = [...new Set([...seeded, ...kept, ...order])].slice(0, size);
    if (!final.contenders.some(isOpen)) return false;
    while (this.planned.length === this.asked) this.enter(final.contenders, final.block++ % this.blocks);
    return true;
  }

  private blends(): Racer[] {
    if (!this.standings) return [];
    return blendsOf(this.standings.leaders, this.candidates).map((blend) => this.enrol(blend));
  }

  private enrol(candidate: Candidate): Racer {
    const racer = { ...candidate, costs: new Map() };
    this.racers.push(racer);
    return racer;
  }

  private enter(field: readonly Racer[], block: number): void {
    for (const racer of field.filter(({ costs }) => !costs.has(block))) {
      racer.costs.set(block, undefined);
      this.planned.push({ racer, block, amongFinalists: block >= this.circuit });
    }
  }
}
