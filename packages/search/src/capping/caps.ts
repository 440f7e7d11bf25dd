import { median } from "@sweeplab/stats";
import type { Candidate } from "../candidates.ts";
import type { Trial } from "../history.ts";

/**
 * A trial may take this many times as long as a good one would. Less would cap good configurations on unlucky seeds.
 */
const SLACK = 2;

/** A capped trial would have taken longer than its cap, and is taken to be this many times as long. */
const BEYOND_CAP = 1.5;

/** An instance's usual time rests on this many of its latest trials that were not capped. */
const REMEMBERED = 7;

interface Total {
  trials: number;
  cost: number;
  /** Its latest cost on each instance. */
  byInstance: Map<number, number>;
}

const meanOf = ({ cost, trials }: Total): number => cost / trials;

/** Says how long a trial may run before it is plain that its configuration is losing. */
export class Caps {
  private readonly totals = new Map<Candidate, Total>();
  /** The configurations with at least half as many results as any. */
  private readonly established = new Set<Total>();
  private mostTrials = 0;
  /** Whether run times are counts, whose solvers may refuse a fraction as their cutoff. */
  private areCounts: boolean;
  private readonly latest = new Map<number, number[]>();

  constructor(
    private readonly instances: number,
    private readonly cutoff: number,
    private readonly penalty: number,
  ) {
    this.areCounts = Number.isInteger(cutoff);
  }

  /**
   * Undefined for no cap. It is never below the leader's mean, timeouts included, so a steady configuration is not
   * capped on an easy instance for being slower than one that is quick on most and times out on a few.
   */
  capOf({ candidate, block }: Trial): number | undefined {
    const instance = block % this.instances;
    const times = this.latest.get(instance);
    if (!times) return undefined;
    const leader = [...this.established].reduce((best, total) => (meanOf(total) < meanOf(best) ? total : best));
    // The leader is never capped, since its mean has to be exact.
    if (leader === this.totals.get(candidate)) return undefined;
    const usual = Math.min(median(times), leader.byInstance.get(instance) ?? Infinity);
    const longest = SLACK * Math.max(meanOf(leader), usual);
    const cap = this.areCounts ? Math.ceil(longest) : longest;
    return cap > 0 && cap < this.cutoff ? cap : undefined;
  }

  /** Takes in a result, and gives the cost that it is to count as. */
  add({ candidate, block }: Trial, seen: number, isCut: boolean): number {
    const instance = block % this.instances;
    const times = this.latest.get(instance) ?? [];
    // A cap from before the cutoff was raised may lie far below what trials take now.
    const cost = isCut
      ? Math.min(BEYOND_CAP * Math.max(seen, median([seen, ...times])), this.penalty * this.cutoff)
      : seen;
    if (!isCut && seen < this.cutoff) this.areCounts &&= Number.isInteger(seen);
    const total = this.totals.get(candidate) ?? { trials: 0, cost: 0, byInstance: new Map() };
    this.totals.set(candidate, total);
    total.cost += cost;
    this.established.add(total);
    this.mostTrials = Math.max(this.mostTrials, ++total.trials);
    // Where every configuration has equally few trials, only the best of them matters.
    for (const other of this.established) {
      const isBeaten = other.trials === this.mostTrials && total.trials === other.trials && other.cost > total.cost;
      if (2 * other.trials < this.mostTrials || isBeaten) this.established.delete(other);
    }
    total.byInstance.set(instance, cost);
    if (!isCut && cost < Infinity) this.latest.set(instance, [...times, cost].slice(-REMEMBERED));
    return cost;
  }
}
