import { type Params, type PlanEntry, paramsToJson, type SampledSearch, type Tally } from "@sweeplab/core";
import {
  countsWork,
  type Observation,
  type Proposal,
  restoreStrategy,
  STRATEGY_VERSIONS,
  type Strategy,
} from "@sweeplab/search";
import {
  type Lane,
  type SearchHistory,
  type SearchStart,
  type SearchTrial,
  SearchWriter,
  type StageReader,
  type StoredConfiguration,
  saveSearchStart,
  type TrialResult,
  type Turn,
} from "@sweeplab/store";
import { scopeOf } from "../planning/counts.ts";
import { observationOf } from "./observations.ts";
import { type Pacing, pacingOf } from "./pacing.ts";
import { baseOf, type Capacity, countDone, idsOf, type SourceContext, type Trial, type TrialSource } from "./source.ts";

/** Keeps the storing of one draw's proposals short. */
const STEPS_PER_DRAW = 200;

/** A turn that has no result yet. */
interface OpenTurn extends Turn {
  number: number;
  params: Params;
}

const keyOf = ({ params, instance, seed }: Pick<Proposal, "params" | "instance" | "seed">): string =>
  `${instance} ${seed} ${paramsToJson(params)}`;

/**
 * Drives a strategy, and stores what it asks and hears. That history restores the strategy after any interruption.
 * Proposals are known here by their turn, from 1. The tally counts trials, so a promoted one is under way again.
 */
export class SearchSource implements TrialSource {
  readonly isFixed = false;
  readonly tally: Tally = { planned: 0, done: 0, failed: 0, pruned: 0 };
  private readonly entry: PlanEntry;
  private readonly pacing: Pacing;
  private readonly countsWork: boolean;
  private readonly writer: SearchWriter;
  private readonly start: SearchStart;
  /** The stored history, until the strategy has been restored from it. */
  private stored: SearchTrial[];
  private strategy: Strategy | undefined;
  private readonly restoring = this.restore();
  /** The last deadline that it worked up to. */
  private reachedDeadline: number | undefined;
  /** Stored requests that have no result, and have not been drawn. */
  private readonly unsent: Trial[] = [];
  private readonly running = new Map<Trial, OpenTurn>();
  /** The results that have arrived and have not been told, in the order of their arrival. */
  private readonly arrived = new Map<number, TrialResult>();
  /** The proposals that the strategy has not been told about. */
  private readonly untold = new Set<number>();
  /** The positions of the trials that were cut, which a later turn may promote. */
  private readonly cut = new Map<string, number>();
  private oldestUntold: number;
  private heard: number[] = [];
  private turns: number;
  private positions = 0;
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
    const { store, plan, requests } = context;
    this.entry = plan.entries[lane.entry]!;
    this.pacing = pacingOf(search);
    this.countsWork = countsWork(search, scopeOf(plan, this.entry));
    this.writer = new SearchWriter(store, requests, lane, baseOf(plan, lane));
    this.stored = history.trials;
    this.start = this.startOf(history);
    this.turns = this.stored.length;
    this.oldestUntold = this.start.adopted + 1;
    for (const [index, stored] of this.stored.entries()) this.resumeTurn(index + 1, stored);
    this.tally.planned = this.expectedTrials();
  }

  draw(capacity: Capacity, deadline: number): Trial[] | undefined {
    if (this.unsent.length > 0) return this.unsent.splice(0, STEPS_PER_DRAW);
    // A strategy starts from all that it adopts, or its choices would depend on which results came first.
    if (this.adoptedMissing > 0 || this.tally.done >= this.tally.planned) return undefined;
    // Each search gets one step however late it is, so that none starves behind another.
    if (deadline === this.reachedDeadline) return [];
    const limit = this.pacing.maxUntold(capacity);
    const asked: OpenTurn[] = [];
    let steps = 0;
    while (steps < STEPS_PER_DRAW && this.step(limit, asked)) {
      steps++;
      if (performance.now() <= deadline) continue;
      this.reachedDeadline = deadline;
      break;
    }
    if (this.hasDeclined && this.untold.size === 0) this.end();
    else this.tally.planned = this.expectedTrials();
    if (asked.length === 0) return steps === 0 ? undefined : [];
    return this.context.store.writeLazily(() => asked.flatMap((turn) => this.request(turn) ?? []));
  }

  finish(trial: Trial, result: TrialResult): void {
    const turn = this.running.get(trial)!;
    const { number } = turn;
    this.running.delete(trial);
    if (result.status === "pruned" || turn.isPromotion)
      this.context.store.writeLazily(() => this.writer.settle(number, turn, result));
    this.count(turn, turn.params, result);
    if (number <= this.start.adopted) this.adoptedMissing--;
    if (!this.strategy) this.stored[number - 1]!.result = result;
    else if (this.untold.has(number)) this.arrived.set(number, result);
  }

  isComplete(): boolean {
    const { tally } = this;
    // A strategy may end short of its trials, as when its space has no more.
    if (tally.done === this.positions && tally.done < tally.planned && !this.fullyTold().ask()) this.end();
    return tally.done >= tally.planned;
  }

  /** `race` and `auto` give configurations unequal numbers of trials, so only their own ratings can compare them. */
  finalists(count: number): Params[] {
    if (["race", "auto"].includes(this.search.strategy)) return this.fullyTold().finalists(count);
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

  /** Counts a stored turn's result, or readies its trial to be sent. */
  private resumeTurn(number: number, stored: SearchTrial): void {
    const { configuration, limit, isPromotion, result } = stored;
    if (isPromotion) this.uncount();
    else this.positions++;
    // The last run may have ended between the storing of an attempt and the recording of its cut.
    const isSettled = result && (result.status === "pruned" || (!limit && !isPromotion));
    if (isSettled) {
      this.count(stored, configuration.params, result);
      return;
    }
    if (number <= this.start.adopted) this.adoptedMissing++;
    const trial = this.open({ ...stored, number, params: configuration.params }, configuration);
    if (trial) this.unsent.push(trial);
  }

  private count({ position, instance, seed }: Turn, params: Params, result: TrialResult): void {
    countDone(this.tally, result);
    if (result.status === "pruned") this.cut.set(keyOf({ params, instance, seed }), position);
  }

  /** For a pruned trial that has been promoted. */
  private uncount(): void {
    this.tally.done--;
    this.tally.pruned--;
  }

  /** A search that counts work always expects one more, until it has ended. */
  private expectedTrials(): number {
    const { positions, search, strategy } = this;
    if (!this.countsWork) return Math.max(search.trials, positions);
    if (this.start.isOver) return positions;
    return Math.max(positions + 1, strategy?.used ? Math.round(positions / strategy.used) : search.trials);
  }

  private end(): void {
    const { store } = this.context;
    this.tally.planned = this.positions;
    if (!this.countsWork) return;
    this.start.isOver = true;
    store.writeLazily(() => saveSearchStart(store, this.lane, this.start));
  }

  /** Restores or asks for one trial, or tells one result. False when it can do none until a result arrives. */
  private step(maxUntold: number, asked: OpenTurn[]): boolean {
    const { strategy } = this;
    if (!strategy) {
      this.restoring.next();
      return true;
    }
    const canAsk = !this.hasDeclined && this.untold.size < maxUntold;
    if (this.pacing.tellsInOrder ? !canAsk : this.arrived.size > 0) return this.tellNext();
    if (!canAsk) return false;
    const proposal = strategy.ask();
    this.hasDeclined = proposal === undefined;
    if (!proposal) return true;
    const { params, instance, seed, limit } = proposal;
    const promoted = this.cut.size > 0 ? this.cut.get(keyOf(proposal)) : undefined;
    const isPromotion = promoted !== undefined;
    if (isPromotion) this.uncount();
    const position = promoted ?? ++this.positions;
    asked.push({ number: ++this.turns, params, position, instance, seed, heard: this.heard, limit, isPromotion });
    this.untold.add(this.turns);
    this.heard = [];
    return true;
  }

  private tellNext(): boolean {
    while (this.oldestUntold <= this.turns && !this.untold.has(this.oldestUntold)) this.oldestUntold++;
    const [turn] = this.pacing.tellsInOrder ? [this.oldestUntold] : this.arrived.keys();
    if (!this.arrived.has(turn!)) return false;
    this.tell(turn!);
    return true;
  }

  private tell(turn: number): void {
    this.strategy!.tell(this.idOf(turn), this.observe(this.arrived.get(turn)!));
    this.arrived.delete(turn);
    this.untold.delete(turn);
    this.heard.push(turn);
    this.hasDeclined = false;
  }

  /** The strategy, once it has been told every result so far. */
  private fullyTold(): Strategy {
    const strategy = this.restored();
    for (const turn of [...this.arrived.keys()].sort((a, b) => a - b)) this.tell(turn);
    return strategy;
  }

  private restored(): Strategy {
    while (!this.restoring.next().done);
    return this.strategy!;
  }

  /** Brings the strategy to where it was after its last stored proposal. A finished search never needs it. */
  private *restore(): Generator<void, void> {
    const { stored, start, context } = this;
    const trialOf = ({ configuration, instance, seed }: SearchTrial) => ({
      params: configuration.params,
      instance,
      seed,
    });
    const adopted = stored
      .slice(0, start.adopted)
      .flatMap((trial) => (trial.result ? { ...trialOf(trial), ...this.observe(trial.result) } : []));
    const asked = stored.slice(start.adopted).map((trial, index) => {
      this.untold.add(start.adopted + index + 1);
      for (const turn of trial.heard) this.untold.delete(turn);
      const heard = trial.heard.map((turn): [number, Observation] => [
        this.idOf(turn),
        this.observe(stored[turn - 1]!.result!),
      ]);
      return { ...trialOf(trial), limit: trial.limit, heard };
    });
    const past = { hints: start.hints, adopted, asked };
    this.strategy = yield* restoreStrategy(this.search, scopeOf(context.plan, this.entry), past);
    // Results may have come in meanwhile.
    const open = new Set([...this.running.values()].map(({ number }) => number));
    for (const turn of this.untold) if (!open.has(turn)) this.arrived.set(turn, stored[turn - 1]!.result!);
    this.stored = [];
  }

  /** Stores a proposal, and gives its trial if that has to run. */
  private request(turn: OpenTurn): Trial | undefined {
    return this.open(turn, this.writer.add(turn.number, turn.params, turn));
  }

  /** Finishes a turn from what is stored, or else gives its trial. */
  private open(turn: OpenTurn, configuration: StoredConfiguration): Trial | undefined {
    const { instances, limitedResults } = this.context;
    const limited = turn.limit && { limit: turn.limit, fullSteps: this.entry.solver.steps };
    const trial = { configuration, instance: instances[turn.instance]!, seed: turn.seed, limited };
    const result = limitedResults.ofTrial(idsOf(trial), limited);
    this.running.set(trial, turn);
    if (!result) return trial;
    this.finish(trial, result);
    return undefined;
  }

  /** A strategy numbers its own proposals from 0. */
  private idOf(turn: number): number {
    return turn - this.start.adopted - 1;
  }

  private observe(result: TrialResult): Observation {
    return observationOf(result, this.context.plan, this.entry, this.context.limitedResults);
  }
}
