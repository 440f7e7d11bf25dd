// The search for the front of several objectives. Where there are more instances and seeds than each configuration can
// have, all are screened on the same few blocks, and the front on those goes on to run on the rest.
import { clamp, frontOf, type Params, type Random, spreadOver } from "@sweeplab/core";
import { square } from "@sweeplab/stats";
import type { Candidate } from "../candidates.ts";
import type { Trial } from "../history.ts";
import { opening } from "../opening.ts";
import type { Method, Planner, SearchContext } from "../search.ts";
import { Archive, costsOf, type Measured } from "./archive.ts";
import { Proposer } from "./proposer.ts";

/** The most configurations that run before the models propose any. */
const OPENING = 6;

/** Configurations after which a new planner takes over. */
const PERIOD = 100;

/** Screening takes as many blocks as leave room for this many configurations, and pays only if that is at most half. */
const WANTED_CONFIGURATIONS = 60;

/**
 * Of a screened search's trials, the share for full runs. It rises up to `mostShare` if it would pay for fewer than
 * `few`.
 */
const FULL_RUNS = { share: 0.5, few: 6, mostShare: 0.8 };

export function frontMethod(context: SearchContext): Method {
  const screening = screeningBlocks(context);
  return {
    period: PERIOD * screening.length,
    planner: (random, isFirst) => new FrontPlanner(context, screening, random, isFirst),
  };
}

const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

/** Whole seeds, or else instances from all along the list, which is often sorted by size or kind. */
function screeningBlocks({ history: { trials, blocks }, scope: { instances }, settings }: SearchContext): number[] {
  const affordable = (share: number): number => Math.max(1, Math.floor((share * trials) / WANTED_CONFIGURATIONS));
  if (settings.strategy === "tpe" || 2 * affordable(1) > blocks) return upTo(blocks);
  const count = affordable(1 - FULL_RUNS.share);
  if (count >= instances) return upTo(count - (count % instances));
  return upTo(count).map((index) => Math.floor(((index + 0.5) * instances) / count));
}

class FrontPlanner implements Planner {
  private readonly archive: Archive;
  private readonly trials: Iterator<Trial, void>;
  private readonly everyBlock: number[];
  /** Those that have a trial beyond the screening. */
  private readonly promoted: Set<Candidate>;
  /** How many are to be promoted in all. */
  private readonly promotions: number;

  constructor(
    private readonly context: SearchContext,
    private readonly screening: readonly number[],
    private readonly random: Random,
    isFirst: boolean,
  ) {
    const { trials, blocks, started } = context.history;
    this.archive = new Archive(context, screening);
    this.everyBlock = upTo(blocks);
    this.promoted = new Set(started.filter(({ costs }) => costs.size > screening.length));
    const rest = blocks - screening.length;
    const fitting = (share: number): number => Math.floor((share * trials) / blocks);
    const wanted = clamp(FULL_RUNS.few, fitting(FULL_RUNS.share), fitting(FULL_RUNS.mostShare));
    this.promotions = rest === 0 ? 0 : Math.max(1, wanted);
    this.trials = this.plan(isFirst);
  }

  next(): Trial | undefined {
    return this.trials.next().value ?? undefined;
  }

  finalists(count: number): Params[] {
    const { front } = new Archive(this.context, this.everyBlock).update();
    return spreadOver(front, costsOf, count).map(({ candidate }) => candidate.params);
  }

  private *plan(isFirst: boolean): Generator<Trial, void> {
    const { context, screening, random } = this;
    const { history, candidates } = context;
    const starts = candidates.takeStarts();
    for (const candidate of [...starts, ...history.started]) {
      if (starts.includes(candidate) || this.promoted.has(candidate)) yield* this.promote(candidate);
      else yield* this.missing(candidate, screening);
    }
    const size = clamp(Math.ceil(history.trials / screening.length / 3), 1, OPENING);
    const openers = opening(context, { size, trialsEach: screening.length, isFirst }, random);
    const proposer = new Proposer(context, this.archive, random);
    const rest = history.blocks - screening.length;
    for (;;) {
      this.archive.update();
      const isScreening = history.left - rest * Math.max(0, this.promotions - this.promoted.size) >= screening.length;
      const due = rest > 0 && rest <= history.left && (!isScreening || this.isPromotionDue());
      let chosen = due ? this.nextToPromote(!isScreening) : undefined;
      if (!chosen) {
        const candidate =
          history.left >= screening.length &&
          (openers.next().value ?? proposer.propose(this.running()) ?? candidates.takeAny(random));
        if (candidate) {
          yield* this.missing(candidate, screening);
          continue;
        }
        chosen = rest > 0 && rest <= history.left ? this.nextToPromote(true) : undefined;
      }
      if (!chosen) return;
      yield* this.promote(chosen);
    }
  }

  /**
   * Promotions follow the fifth power of the screening's progress, so most come late, when the front is at its best.
   * The first comes early, so that a search that is cut short has a front.
   */
  private isPromotionDue(): boolean {
    const { history } = this.context;
    const screened = history.started.length * this.screening.length;
    const progress = screened / (history.trials - this.promotions * (history.blocks - this.screening.length));
    const due = this.promotions * progress * square(square(progress));
    return this.archive.all.length > OPENING && this.promoted.size < due;
  }

  /** A member of the screening's front, in an order that spans it. `takesAny` goes on to those behind it. */
  private nextToPromote(takesAny: boolean): Candidate | undefined {
    const { archive, promoted } = this;
    const isOpen = ({ candidate, costs }: Measured): boolean => !promoted.has(candidate) && costs[0] !== Infinity;
    const member = spreadOver(archive.front, costsOf, promoted.size + 1).find(isOpen);
    if (member || !takesAny) return member?.candidate;
    const behind = frontOf(archive.all.filter(isOpen), costsOf);
    return behind[this.random.below(behind.length || 1)]?.candidate ?? this.running().find((one) => !promoted.has(one));
  }

  private *promote(candidate: Candidate): Generator<Trial, void> {
    this.promoted.add(candidate);
    yield* this.missing(candidate, this.everyBlock);
  }

  /** Those whose screening has yet to be told. */
  private running(): Candidate[] {
    const trials = [...this.context.history.untold].filter(({ block }) => this.screening.includes(block));
    return [...new Set(trials.map(({ candidate }) => candidate))];
  }

  /** Its trials on those of `blocks` that it has none on, unless too few are left for all of them. */
  private *missing(candidate: Candidate, blocks: readonly number[]): Generator<Trial, void> {
    const missing = blocks.filter((block) => !candidate.costs.has(block));
    if (missing.length <= this.context.history.left) for (const block of missing) yield { candidate, block };
  }
}
