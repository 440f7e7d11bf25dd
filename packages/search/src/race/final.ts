import { signTest } from "@sweeplab/stats";
import type { Candidate } from "../candidates.ts";
import type { Standings } from "./standings.ts";

/** The final starts with one contender for this many of its trials, and narrows to the last few. */
const TRIALS_PER_CONTENDER = 10;
const LAST_CONTENDERS = 3;
/** It is rated at least this many times. */
export const MIN_RATINGS = 4;
/** The two-sided p below which the favourite is beaten, and the fewest trials in which that can happen. */
const BEATEN = { p: 0.2, trials: 4 };

type Ranking = Pick<Standings, "order" | "failed">;

/**
 * Who runs in the last rounds of a race. The first blend is the favourite: under noise an average of many leaders is
 * seldom worse than the one that was luckiest in so short a final, so only a clear result displaces it.
 */
export class Final {
  private contenders: Candidate[] = [];

  /**
   * It lasts `length` trials, and a candidate can run on `blocks` blocks. `optimum` is a model's, which beats a
   * blend where the best values lie at the ends of ranges. It stays to the end too, and needs only a majority to win.
   */
  constructor(
    readonly length: number,
    private readonly blocks: number,
    private readonly blends: readonly Candidate[],
    private readonly optimum?: Candidate,
  ) {}

  admit(candidates: readonly Candidate[]): Candidate[] {
    this.contenders = [...new Set([...candidates, ...this.guaranteed(Infinity)])];
    return this.contenders;
  }

  /** The contenders once the ranking rests on all but `unrated` of its trials. Only results drop contenders. */
  narrow(unrated: number, { order, failed }: Ranking): Candidate[] {
    const rated = Math.max(0, this.length - unrated) / this.length;
    // The results after the last rating come too late to drop anyone.
    const progress = Math.min(1, (rated * MIN_RATINGS) / (MIN_RATINGS - 1));
    const first = Math.max(LAST_CONTENDERS, Math.min(this.length / TRIALS_PER_CONTENDER, order.length));
    const size = Math.round(first * Math.exp(progress * Math.log(LAST_CONTENDERS / first)));
    const mayStay = (candidate: Candidate): boolean => candidate.costs.size < this.blocks && !failed.has(candidate);
    // Blends have no rating yet, so they keep up to half of the places until halfway.
    const guaranteed = this.guaranteed(progress < 0.5 ? Math.ceil(size / 2) : 1).filter(mayStay);
    // From then on, a place opens only when a contender fails or has run on every block, so the winner has lasted.
    const held = new Set(progress < 0.5 ? [] : this.contenders.filter(mayStay));
    this.contenders = [
      ...new Set([...guaranteed, ...order.filter((candidate) => held.has(candidate)), ...held, ...order]),
    ].slice(0, size);
    return this.contenders;
  }

  /** Those who lasted without a failure, best first. */
  placings({ order, failed }: Ranking): Candidate[] {
    const lasted = order.filter((candidate) => this.contenders.includes(candidate) && !failed.has(candidate));
    const [blend, optimum] = [this.blends[0], this.optimum].map((one) => lasted.find((other) => other === one));
    const favourite = blend && optimum && beats(optimum, blend, Infinity) ? optimum : blend;
    if (!favourite || favourite.told < BEATEN.trials) return lasted;
    return [...new Set([...lasted.filter((candidate) => beats(candidate, favourite, BEATEN.p)), favourite, ...lasted])];
  }

  private guaranteed(blends: number): Candidate[] {
    return this.blends.slice(0, blends).toSpliced(1, 0, ...(this.optimum ? [this.optimum] : []));
  }
}

/** Whether the challenger did better on most of the blocks that they share, with a sign test's p below `p`. */
function beats(challenger: Candidate, favourite: Candidate, p: number): boolean {
  const margins = [...favourite.costs].map(
    ([block, cost]) => (cost ?? Number.NaN) - (challenger.costs.get(block) ?? Number.NaN),
  );
  const [wins, losses] = [margins.filter((margin) => margin > 0).length, margins.filter((margin) => margin < 0).length];
  return wins > losses && signTest(wins, losses) < p;
}
