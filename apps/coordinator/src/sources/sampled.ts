import { costOf, type Params, type Tally } from "@sweeplab/core";
import type { Proposal, Strategy } from "@sweeplab/search";
import type { AddRequest, Attempt, Lane } from "@sweeplab/store";
import { baseOf, countDone, type SourceContext, type Trial, type TrialSource } from "./source.ts";

/** Keeps one draw short while a resumed search replays. */
const STEPS_PER_DRAW = 200;

/**
 * Drives a strategy. It hears results strictly in the order that it asked for them, stored or fresh alike,
 * so its choices depend neither on the workers nor on interruptions.
 */
export class SampledSource implements TrialSource {
  readonly isFixed = false;
  readonly tally: Tally;
  /** Proposals are numbered in the order of asking. These have a result, and wait for their turn to be told. */
  private readonly costs = new Map<number, number>();
  private readonly running = new Map<Trial, number>();
  private readonly addRequest: AddRequest;
  private asked = 0;
  private told = 0;
  private awaitsResult = false;

  constructor(
    private readonly context: SourceContext,
    readonly lane: Lane,
    private readonly strategy: Strategy,
    trials: number,
    private readonly maxUntold: number,
  ) {
    this.addRequest = context.requests.forLane(lane, baseOf(context.plan, lane));
    this.tally = { planned: trials, done: 0, failed: 0 };
  }

  draw(): Trial[] | undefined {
    const proposals: [Proposal, number][] = [];
    let steps = 0;
    while (steps < STEPS_PER_DRAW && this.step(proposals)) steps++;
    if (this.awaitsResult && this.told === this.asked) this.tally.planned = this.asked;
    if (proposals.length === 0) return steps === 0 ? undefined : [];
    return this.context.store.writeLazily(() => proposals.flatMap((asked) => this.request(...asked) ?? []));
  }

  settle(trial: Trial, attempt: Attempt): void {
    this.answer(this.running.get(trial)!, attempt);
    this.running.delete(trial);
  }

  finalists(count: number): Params[] {
    return this.strategy.finalists(count);
  }

  /** Asks until the strategy has no proposal, then tells it one result. False when that result is not in yet. */
  private step(proposals: [Proposal, number][]): boolean {
    if (this.awaitsResult) {
      const cost = this.costs.get(this.told);
      if (cost === undefined) return false;
      this.costs.delete(this.told);
      this.strategy.tell(this.told++, { cost });
    }
    const proposal = this.asked - this.told < this.maxUntold ? this.strategy.ask() : undefined;
    this.awaitsResult = proposal === undefined;
    if (proposal) proposals.push([proposal, this.asked++]);
    return true;
  }

  /** Gives the trial if it has to run. */
  private request({ params, instance: position, seed }: Proposal, index: number): Trial | undefined {
    const { instances, attempts, answers } = this.context;
    const seeds = { firstSeed: seed, lastSeed: seed };
    const extent = { firstInstance: position, lastInstance: position, ...seeds };
    const configuration = this.addRequest(params, extent);
    const trial = { configuration, instance: instances[position]!, seed };
    const stored = attempts
      .ofCell({ configuration: configuration.id, instance: trial.instance.id, ...seeds })
      .find(answers);
    if (stored) this.answer(index, stored);
    else this.running.set(trial, index);
    return stored ? undefined : trial;
  }

  private answer(index: number, attempt: Attempt): void {
    this.costs.set(index, costOf(attempt.value, this.context.plan.objective.direction));
    countDone(this.tally, attempt);
  }
}
