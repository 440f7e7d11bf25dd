import { signTest } from "@sweeplab/stats";
import { costsOf, type Racer, type Standings } from "./standings.ts";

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
  private contenders: Racer[] = [];

  /** It lasts `length` trials, and a racer can run on `blocks` blocks. */
  constructor(
    private readonly length: number,
    private readonly blocks: number,
    private readonly blends: readonly Racer[],
  ) {}

  admit(racers: readonly Racer[]): Racer[] {
    this.contenders = [...racers];
    return this.contenders;
  }

  /** The contenders when `left` trials remain. */
  narrow(left: number, { order, failed }: Ranking): Racer[] {
    const progress = (this.length - left) / this.length;
    const first = Math.max(LAST_CONTENDERS, Math.min(this.length / TRIALS_PER_CONTENDER, order.length));
    const size = Math.round(first * Math.exp(progress * Math.log(LAST_CONTENDERS / first)));
    const mayStay = (racer: Racer): boolean => racer.costs.size < this.blocks && !failed.has(racer);
    // Blends have no rating yet, so they keep up to half of the places until halfway.
    const seeded = this.blends.slice(0, progress < 0.5 ? Math.ceil(size / 2) : 1).filter(mayStay);
    // From then on, a place opens only when a contender fails or has run on every block, so the winner has lasted.
    const held = new Set(progress < 0.5 ? [] : this.contenders.filter(mayStay));
    this.contenders = [...new Set([...seeded, ...order.filter((racer) => held.has(racer)), ...held, ...order])].slice(
      0,
      size,
    );
    return this.contenders;
  }

  /** Those who lasted without a failure, best first. */
  placings({ order, failed }: Ranking): Racer[] {
    const lasted = order.filter((racer) => this.contenders.includes(racer) && !failed.has(racer));
    const favourite = lasted.find((racer) => racer === this.blends[0]);
    if (!favourite || costsOf(favourite).length < BEATEN.trials) return lasted;
    return [...new Set([...lasted.filter((racer) => clearlyBeats(racer, favourite)), favourite, ...lasted])];
  }
}

function clearlyBeats(challenger: Racer, favourite: Racer): boolean {
  const margins = [...favourite.costs].map(
    ([block, cost]) => (cost ?? Number.NaN) - (challenger.costs.get(block) ?? Number.NaN),
  );
  const [wins, losses] = [margins.filter((margin) => margin > 0).length, margins.filter((margin) => margin < 0).length];
  return wins > losses && signTest(wins, losses) < BEATEN.p;
}
