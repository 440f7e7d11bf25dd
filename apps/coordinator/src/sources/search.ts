import { costOf, InputError, type Params, type SampledSearch, type Tally } from "@sweeplab/core";
import { createStrategy, type Observation, type Proposal, STRATEGY_VERSIONS, type Strategy } from "@sweeplab/search";
import {
  type AddRequest,
  type Lane,
  type SearchHistory,
  type SearchStart,
  type SearchTrial,
  type StageReader,
  saveSearchStart,
  type TrialResult,
} from "@sweeplab/store";
import { scopeOf } from "../planning/counts.ts";
import { type Pacing, pacingOf } from "./pacing.ts";
import { baseOf, type Capacity, countDone, type SourceContext, type Trial, type TrialSource } from "./source.ts";

/** Keeps one draw short while a search finds its trials stored already. */
const STEPS_PER_DRAW = 200;

/** A proposal, with its place in the search's history. */
interface Asked {
  proposal: Proposal;
  position: number;
  heard: number[];
}

/**
 * Drives a strategy, and stores what it asks and hears. That history restores the strategy after any interruption.
 * Trials are known here by their position in the search, from 1.
 */
export class SearchSource implements TrialSource {
  readonly isFixed = false;
  readonly tally: Tally;
  private readonly pacing: Pacing;
  private readonly addRequest: AddRequest;
  private readonly start: SearchStart;
  /** The stored history, until the strategy has been restored from it. */
  private stored: SearchTrial[];
  private strategy: Strategy | undefined;
  /** Stored requests that have no result, and have not been drawn. */
  private readonly unsent: Trial[] = [];
  private readonly running = new Map<Trial, number>();
  /** The costs that have arrived and have not been told, in the order of their arrival. */
  private readonly arrived = new Map<number, number>();
  /** The proposals that the strategy has not been told about. */
  private readonly untold = new Set<number>();
  private oldestUntold: number;
  private heard: number[] = [];
  private asked: number;
  private adoptedMissing = 0;
  /** Whether the strategy has declined to ask, and has been told nothing since. */
  private hasDeclined = false;

  constructor(
    private readonly context: SourceContext,
    private readonly stage: StageReader,
    readonly lane: Lane,
    private readonly search: SampledSearch,
    history: SearchHistory,
  ) {
    this.pacing = pacingOf(search);
    this.addRequest = context.requests.forLane(lane, baseOf(context.plan, lane));
    this.stored = history.trials;
    this.start = this.startOf(history);
    this.asked = this.stored.length;
    this.oldestUntold = this.start.adopted + 1;
    this.tally = { planned: Math.max(search.trials, this.asked), done: 0, failed: 0 };
    for (const [index, { configuration, instance, seed, result }] of this.stored.entries()) {
      if (result) countDone(this.tally, result);
      else {
        const trial = { configuration, instance: context.instances[instance]!, seed };
        this.unsent.push(trial);
        this.running.set(trial, index + 1);
        if (index < this.start.adopted) this.adoptedMissing++;
      }
    }
  }

  draw(capacity: Capacity): Trial[] | undefined {
    if (this.unsent.length > 0) return this.unsent.splice(0, STEPS_PER_DRAW);
    // A strategy starts from all that it adopts, or its choices would depend on which results came first.
    if (this.adoptedMissing > 0 || this.tally.done >= this.tally.planned) return undefined;
    const limit = this.pacing.maxUntold(capacity);
    const asked: Asked[] = [];
    let steps = 0;
    while (steps < STEPS_PER_DRAW && this.step(limit, asked)) steps++;
    if (this.hasDeclined && this.untold.size === 0) this.tally.planned = this.asked;
    if (asked.length === 0) return steps === 0 ? undefined : [];
    return this.context.store.writeLazily(() => asked.flatMap((one) => this.request(one) ?? []));
  }

  finish(trial: Trial, result: TrialResult): void {
    const position = this.running.get(trial)!;
    this.running.delete(trial);
    countDone(this.tally, result);
    if (position <= this.start.adopted) this.adoptedMissing--;
    if (!this.strategy) this.stored[position - 1]!.result = result;
    else if (this.untold.has(position)) this.arrived.set(position, this.costOf(result));
  }

  isComplete(): boolean {
    const { tally } = this;
    // A strategy may end short of its trials, as when its space has no more.
    if (tally.done === this.asked && tally.done < tally.planned && !this.informed().ask()) tally.planned = this.asked;
    return tally.done >= tally.planned;
  }

  /** A race gives its configurations unequal numbers of trials, so only its own ratings can compare them. So may `auto`. */
  finalists(count: number): Params[] {
    if (["race", "auto"].includes(this.search.strategy)) return this.informed().finalists(count);
    return this.stage.leadersOf(this.lane, count).map(({ params }) => params);
  }

  /** Another version of the strategy would not have asked the same, so this one adopts all that it finds. */
  private startOf({ start, trials }: SearchHistory): SearchStart {
    const strategyVersion = STRATEGY_VERSIONS[this.search.strategy];
    if (start?.strategyVersion === strategyVersion) return start;
    const adopting = { strategyVersion, adopted: trials.length, hints: start?.hints ?? [] };
    this.context.store.writeLazily(() => saveSearchStart(this.context.store, this.lane, adopting));
    return adopting;
  }

  /** Asks for one trial, or tells one result. False when it can do neither until a result arrives. */
  private step(limit: number, asked: Asked[]): boolean {
    const strategy = this.restored();
    const canAsk = !this.hasDeclined && this.untold.size < limit;
    if (this.pacing.tellsInOrder ? !canAsk : this.arrived.size > 0) return this.tellNext();
    if (!canAsk) return false;
    const proposal = strategy.ask();
    this.hasDeclined = proposal === undefined;
    if (!proposal) return true;
    asked.push({ proposal, position: ++this.asked, heard: this.heard });
    this.untold.add(this.asked);
    this.heard = [];
    return true;
  }

  private tellNext(): boolean {
    while (this.oldestUntold <= this.asked && !this.untold.has(this.oldestUntold)) this.oldestUntold++;
    const [position] = this.pacing.tellsInOrder ? [this.oldestUntold] : this.arrived.keys();
    if (!this.arrived.has(position!)) return false;
    this.tell(position!);
    return true;
  }

  private tell(position: number): void {
    this.restored().tell(this.idOf(position), { cost: this.arrived.get(position)! });
    this.arrived.delete(position);
    this.untold.delete(position);
    this.heard.push(position);
    this.hasDeclined = false;
  }

  /** The strategy, once it has been told every result so far. */
  private informed(): Strategy {
    const strategy = this.restored();
    for (const position of [...this.arrived.keys()].sort((a, b) => a - b)) this.tell(position);
    return strategy;
  }

  /** The strategy as it was after its last stored proposal. A finished search never needs it. */
  private restored(): Strategy {
    if (this.strategy) return this.strategy;
    const { stored, start, context } = this;
    const costAt = (position: number): number => this.costOf(stored[position - 1]!.result!);
    const trialOf = ({ configuration, instance, seed }: SearchTrial) => ({
      params: configuration.params,
      instance,
      seed,
    });
    const adopted = stored
      .slice(0, start.adopted)
      .flatMap((trial) => (trial.result ? { ...trialOf(trial), cost: this.costOf(trial.result) } : []));
    const asked = stored.slice(start.adopted).map((trial, index) => {
      this.untold.add(start.adopted + index + 1);
      for (const position of trial.heard) this.untold.delete(position);
      const heard = trial.heard.map((position): [number, Observation] => [
        this.idOf(position),
        { cost: costAt(position) },
      ]);
      return { ...trialOf(trial), heard };
    });
    for (const position of this.untold) if (stored[position - 1]!.result) this.arrived.set(position, costAt(position));
    const scope = scopeOf(context.plan, context.plan.entries[this.lane.entry]!);
    this.strategy = createStrategy(this.search, scope, { hints: start.hints, adopted, asked });
    this.stored = [];
    return this.strategy;
  }

  /** Stores a proposal, and gives its trial if that has to run. */
  private request({ proposal: { params, instance: at, seed }, position, heard }: Asked): Trial | undefined {
    const { instances, results } = this.context;
    const extent = { firstInstance: at, lastInstance: at, firstSeed: seed, lastSeed: seed };
    const trial = {
      configuration: this.addRequest(params, extent, { position, heard }),
      instance: instances[at]!,
      seed,
    };
    const result = results.ofTrial(trial.configuration.id, trial.instance.id, seed);
    this.running.set(trial, position);
    if (!result) return trial;
    this.finish(trial, result);
    return undefined;
  }

  /** A strategy numbers its own proposals from 0. */
  private idOf(position: number): number {
    return position - this.start.adopted - 1;
  }

  private costOf({ value }: TrialResult): number {
    const { aggregate, objective } = this.context.plan;
    if (aggregate === "geomean" && value !== null && value <= 0) {
      throw new InputError(
        `a search by aggregate geomean needs values above zero, but a trial gave ${value}; use mean or rank, for which the results are kept`,
      );
    }
    return costOf(value, objective.direction);
  }
}
