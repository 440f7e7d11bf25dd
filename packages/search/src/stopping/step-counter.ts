import type { Limit } from "@sweeplab/core";
import type { Candidate } from "../candidates.ts";
import type { Trial } from "../history.ts";
import type { SearchContext } from "../search.ts";
import type { Observation, SearchScope } from "../strategy.ts";
import type { WorkCounter } from "../work-counter.ts";
import { costsAt, rungsOf } from "./rungs.ts";

/** How far one trial has come, over all the turns in which it was asked for. */
export interface Run {
  candidate: Candidate;
  /** At the rungs that it has reached. */
  costs: number[];
  /** This, `cost` and `isCut` come from its latest result. */
  step: number;
  cost: number;
  isCut: boolean;
  isUntold: boolean;
}

/** Counts work in steps, and keeps what each trial's curve showed. */
export class StepCounter implements WorkCounter {
  readonly steps: number;
  readonly rungs: number[];
  /** In the order of their first results. */
  readonly told: Run[] = [];
  /** How many results have been told, those of promotions too. */
  results = 0;
  /** How many times a trial was asked to run to its end, and the steps that this may take in all. */
  finishes = 0;
  finishing = 0;
  /** Steps that are spent, or set aside for untold trials. */
  committed = 0;
  private spent = 0;
  private readonly total: number;
  private readonly scope: SearchScope;
  private readonly byCandidate = new Map<Candidate, { order: number; runs: Map<number, Run> }>();
  private readonly endedByInstance = new Map<number, Run[]>();

  constructor({ settings, scope }: SearchContext) {
    this.scope = scope;
    this.steps = scope.steps!;
    this.total = settings.trials * this.steps;
    this.rungs = rungsOf(this.steps);
  }

  /** In steps. */
  get left(): number {
    return this.total - this.committed;
  }

  get used(): number {
    return Math.min(1, this.committed / this.total);
  }

  get trialsLeft(): number {
    const typical = (this.spent + this.steps) / (this.told.length + 1);
    return Math.max(0, Math.ceil(this.left / typical));
  }

  /** The runs on a block's instance that reached their end or failed, in that order. */
  endedOn(block: number): Run[] {
    const instance = block % this.scope.instances;
    return this.endedByInstance.get(instance) ?? this.endedByInstance.set(instance, []).get(instance)!;
  }

  /** The most steps that a turn can take under `limit`. Without checkpoints, a promoted trial starts again. */
  priceOf(limit: Limit | undefined, run: Run): number {
    return (limit?.lastStep ?? this.steps) - (this.scope.checkpoints ? run.step : 0);
  }

  canFinish(run: Run): boolean {
    return run.isCut && !run.isUntold && run.cost < Infinity && this.priceOf(undefined, run) <= this.left;
  }

  start({ candidate, block, limit }: Trial): void {
    const own = this.byCandidate.get(candidate) ?? { order: this.byCandidate.size, runs: new Map<number, Run>() };
    const run = own.runs.get(block) ?? { candidate, costs: [], step: 0, cost: Infinity, isCut: false, isUntold: true };
    this.byCandidate.set(candidate, own);
    own.runs.set(block, run);
    run.isUntold = true;
    this.committed += this.priceOf(limit, run);
    if (limit?.lastStep !== undefined) return;
    this.finishes++;
    this.finishing += this.priceOf(limit, run);
  }

  finish(trial: Trial, { cost, curve = [], step = 0, isCut = false }: Observation): number {
    const run = this.runOf(trial);
    const price = this.priceOf(trial.limit, run);
    // One that fails or ends by itself costs all that it was allowed, and one that never reports ran in full.
    const paid = isCut ? Math.max(1, this.priceOf({ lastStep: step }, run)) : step > 0 ? price : this.steps;
    this.committed += paid - price;
    this.spent += paid;
    // An adopted trial shows only now that it was not finished.
    if (isCut && !trial.limit) [this.finishes, this.finishing] = [this.finishes - 1, this.finishing - price];
    this.results++;
    if (!run.isCut) this.told.push(run);
    if (!isCut) this.endedOn(trial.block).push(run);
    Object.assign(run, { costs: costsAt(this.rungs, curve), step, cost, isCut, isUntold: false });
    return cost;
  }

  protected runOf({ candidate, block }: Trial): Run {
    return this.byCandidate.get(candidate)!.runs.get(block)!;
  }

  /** How many configurations had a trial before this one. */
  protected orderOf(candidate: Candidate): number {
    return this.byCandidate.get(candidate)?.order ?? this.byCandidate.size;
  }
}
