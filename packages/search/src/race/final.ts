import { signTest } from "@sweeplab/stats";
import type { Candidate } from "../candidates.ts";
import type { Standings } from "./standings.ts";

/** The final starts with one contender for this many of its trials, and narrows to the last few. */
const TRIALS_PER_CONTENDER = 10;
const LAST_CONTENDERS = 3;
/** The two-sided p below which the favourite is beaten, and the fewest trials in which that can happen. */
const BEATEN = { p: 0.2, trials: 4 };

type Ranking = Pick<Standings, "order" | "failed">;

/**
 * Who runs in the last heats of a race. The first blend is the favourite: under noise an average of many leaders is
 * seldom worse than the one that was luckiest in so short a final, so only a clear result displaces it.
 */
export class Final {
  private contenders: Candidate[] = [];

  /** It lasts `length` trials, and a candidate can run on `blocks` blocks. */
  constructor(
    private readonly length: number,
    private readonly blocks: number,
    private readonly blends: readonly Candidate[],
  ) {}

  admit(candidates: readonly Candidate[]): Candidate[] {
    this.contenders = [...new Set([...candidates, ...this.blends])];
    return this.contenders;
  }

  /** The contenders when `left` trials remain. */
  narrow(left: number, { order, failed }: Ranking): Candidate[] {
    const progress = (this.length - left) / this.length;
    const first = Math.max(LAST_CONTENDERS, Math.min(this.length / TRIALS_PER_CONTENDER, order.length));
    const size = Math.round(first * Math.exp(progress * Math.log(LAST_CONTENDERS / first)));
    const mayStay = (candidate: Candidate): boolean => candidate.costs.size < this.blocks && !failed.has(candidate);
    // Blends have no rating yet, so they keep up to half of the places until halfway.
    const seeded = this.blends.slice(0, progress < 0.5 ? Math.ceil(size / 2) : 1).filter(mayStay);
    // From then on, a place opens only when a contender fails or has run on every block, so the winner has lasted.
    const held = new Set(progress < 0.5 ? [] : this.contenders.filter(mayStay));
    this.contenders = [
      ...new Set([...seeded, ...order.filter((candidate) => held.has(candidate)), ...held, ...order]),
    ].slice(0, size);
    return this.contenders;
  }

  /** Those who lasted without a failure, best first. */
  placings({ order, failed }: Ranking): Candidate[] {
    const lasted = order.filter((candidate) => this.contenders.includes(candidate) && !failed.has(candidate));
    // With many trials in flight, the field is narrowed before the results are in, and may have lost the best.
    const [top] = order;
    if (top && lasted[0] && top !== lasted[0] && !failed.has(top) && clearlyBeats(top, lasted[0])) lasted.unshift(top);
    const favourite = lasted.find((candidate) => candidate === this.blends[0]);
    if (!favourite || favourite.told < BEATEN.trials) return lasted;
    return [...new Set([...lasted.filter((candidate) => clearlyBeats(candidate, favourite)), favourite, ...lasted])];
  }
}

function clearlyBeats(challenger: Candidate, favourite: Candidate): boolean {
  const margins = [...favourite.costs].map(
    ([block, cost]) => (cost ?? Number.NaN) - (challenger.costs.get(block) ?? Number.NaN),
  );
  const [wins, losses] = [margins.filter((margin) => margin > 0).length, margins.filter((margin) => margin < 0).length];
  return wins > losses && signTest(wins, losses) < BEATEN.p;
}
