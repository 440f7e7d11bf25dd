import type { Progress, Tally } from "@sweeplab/core";
import { errorOf, type Revision, runningTrialsOf } from "@sweeplab/store";
import type { DispatchContext } from "../dispatch/context.ts";
import type { LaneBatcher } from "../dispatch/lane-batcher.ts";
import { RateMeter } from "./rate.ts";
import { SpendingMeter } from "./spending.ts";

/** Measures a run's progress, for its caller and for `status`. */
export class ProgressMeter {
  /** Of every stage so far. */
  readonly lanes: LaneBatcher[] = [];
  /** Confirmation trials that are sure to come, but not yet chosen. */
  unchosen = 0;
  private rate = new RateMeter();
  private rated = 0;
  private readonly spending: SpendingMeter;

  constructor(
    private readonly context: DispatchContext,
    private readonly revision: Revision,
    private readonly shard: string | null,
  ) {
    this.spending = new SpendingMeter(context.store, revision);
  }

  tally(): Tally {
    const sum = (key: keyof Tally): number => this.lanes.reduce((total, lane) => total + lane.source.tally[key], 0);
    return { planned: sum("planned") + this.unchosen, done: sum("done"), failed: sum("failed"), pruned: sum("pruned") };
  }

  measure(obstacles: string[]): Progress {
    const { pending, fleet, sent } = this.context;
    const { ran } = pending;
    // Time spent waiting for the first worker says nothing about the pace.
    if (ran === 0 && fleet.slots === 0) this.rate = new RateMeter();
    this.rate.add(ran - this.rated);
    this.rated = ran;
    const tally = this.tally();
    const rate = this.rate.perSecond();
    const stopped = this.lanes.filter((lane) => lane.isStopped).map((lane) => this.describeStop(lane));
    const spending = this.spending.measure();
    return {
      ...(this.shard !== null && { shard: this.shard }),
      ...tally,
      ran,
      rate,
      secondsLeft: rate > 0 ? (tally.planned - tally.done) / rate : null,
      ...(spending && { spending }),
      workers: fleet.describe(sent),
      obstacles,
      postponed: 0,
      running: runningTrialsOf(this.context.store, this.revision.id),
      overlong: fleet.overlong(sent),
      givenUp: [...stopped, ...sent.describeGivenUp()],
    };
  }

  private describeStop({ entry, firstFailure, source }: LaneBatcher): string {
    const error = errorOf(this.context.store, this.revision.id, firstFailure!);
    return `${entry.name} was stopped, since its first ${source.tally.failed} trials all failed: ${error}`;
  }
}
