import { canonicalJson, type Params, Random } from "@sweeplab/core";
import { blockAt, blockIndex } from "./blocks.ts";
import type { Candidates } from "./candidates.ts";
import type { History, Trial } from "./history.ts";
import type {
  AskedTrial,
  Evidence,
  Hint,
  Observation,
  Proposal,
  SearchPast,
  SearchScope,
  SearchSettings,
  SearchTrial,
  Strategy,
} from "./strategy.ts";
import type { WorkCounter } from "./work-counter.ts";

/** What the parts of one search share. */
export interface SearchContext {
  settings: SearchSettings;
  scope: SearchScope;
  hints: readonly Hint[];
  history: History;
  candidates: Candidates;
}

/** Chooses trials. It reads the history, and holds whatever else its choices depend on: models, queues, randomness. */
export interface Planner {
  /** Undefined when there will never be another, which must not change the finalists. */
  next(): Trial | undefined;
  finalists(count: number): Params[];
}

export interface Method {
  /** How many proposals one planner makes before a new one takes over. */
  period: number;
  /** How many the first planner makes at least, for a method whose proposals are costly to recompute. */
  firstHandover?: number;
  /**
   * For a method that cuts trials. Its planners may decline without changing their state, and go on after further
   * results.
   */
  counter?: WorkCounter;
  /** A planner that carries on from the history as it stands. `isFirst` unless it takes over from another. */
  planner(random: Random, isFirst: boolean): Planner;
}

/** Up to this many proposals are quick to recompute, so a shorter search keeps its one planner. */
const FIRST_HANDOVER = 2000;

/**
 * Keeps the history, and has a planner choose the trials. A long search replaces its planner at regular points, where
 * its state therefore follows from the history alone. Resuming recomputes only the proposals since the last of them.
 */
export class Search implements Strategy {
  private readonly untold = new Map<number, Trial>();
  private asked = 0;
  private planner!: Planner;
  private isOver = false;

  private constructor(
    private readonly context: SearchContext,
    private readonly method: Method,
  ) {}

  /** Pauses after each earlier trial, so that the caller can do other work. */
  static *restore(context: SearchContext, method: Method, past: SearchPast): Generator<void, Search> {
    const { adopted = [], asked = [] } = past;
    const search = new Search(context, method);
    search.recount();
    for (const evidence of adopted) yield search.record(evidence);
    const { spent } = context.history;
    context.history.adopted = spent;
    const skipped = asked.findLastIndex((_, id) => search.isHandover(id + 1, spent + id + 1)) + 1;
    for (const trial of asked.slice(0, skipped)) {
      search.hear(trial);
      search.start(search.trialOf(trial));
      yield;
    }
    search.planner = search.newPlanner(skipped === 0);
    for (const trial of asked.slice(skipped)) {
      search.hear(trial);
      yield search.repeat(trial);
    }
    return search;
  }

  get used(): number | undefined {
    return this.method.counter?.used;
  }

  ask(): Proposal | undefined {
    const { history, scope } = this.context;
    const trial = this.isOver || history.left === 0 ? undefined : this.planner.next();
    this.isOver = !trial && !this.method.counter;
    if (!trial) return undefined;
    const id = this.start(trial);
    if (this.isHandover(this.asked, history.spent)) this.planner = this.newPlanner(false);
    const { instance, seed } = blockAt(trial.block, scope.instances);
    return { id, params: trial.candidate.params, instance, seed, ...(trial.limit && { limit: trial.limit }) };
  }

  tell(id: number, seen: Observation): void {
    const trial = this.untold.get(id);
    if (!trial) throw new Error(`proposal ${id} was never made, or has been told already`);
    this.untold.delete(id);
    this.finish(trial, seen);
  }

  adopt(earlier: Iterable<Evidence>): void {
    const { history } = this.context;
    const before = history.spent;
    for (const evidence of earlier) this.record(evidence);
    if (history.spent === before) return;
    history.adopted = history.spent;
    this.planner = this.newPlanner(true);
    this.isOver = false;
  }

  finalists(count: number): Params[] {
    return this.planner.finalists(count);
  }

  /** Counted back from the end, so that neither the opening nor the last stretch of a search is interrupted. */
  private isHandover(asked: number, spent: number): boolean {
    const { period, counter, firstHandover = FIRST_HANDOVER } = this.method;
    if (counter) return asked % period === 0;
    const left = this.context.settings.trials - spent;
    return asked >= Math.max(period, firstHandover) && left > 0 && left % period === 0;
  }

  private newPlanner(isFirst: boolean): Planner {
    const { strategy, seed } = this.context.settings;
    const { history, candidates } = this.context;
    candidates.releaseUnstarted();
    const random = history.spent === 0 ? Random.of(strategy, seed) : Random.of(strategy, seed, history.spent);
    return this.method.planner(random, isFirst);
  }

  private start(trial: Trial): number {
    this.begin(trial);
    this.untold.set(this.asked, trial);
    return this.asked++;
  }

  private begin(trial: Trial): void {
    this.context.history.start(trial);
    this.method.counter?.start(trial);
    this.recount();
  }

  private finish(trial: Trial, seen: Observation): void {
    this.context.history.finish(trial, this.method.counter?.finish(trial, seen) ?? seen.cost, seen.otherCosts);
    this.recount();
  }

  private recount(): void {
    const { history } = this.context;
    if (this.method.counter) history.trials = history.spent + this.method.counter.trialsLeft;
  }

  private record(evidence: Evidence): void {
    const { history, scope } = this.context;
    if (evidence.instance >= scope.instances || blockIndex(evidence, scope.instances) >= history.blocks) {
      history.outside++;
      return;
    }
    const trial = this.trialOf(evidence);
    if (trial.candidate.costs.has(trial.block)) return;
    this.begin(trial);
    this.finish(trial, evidence);
  }

  private hear({ heard }: AskedTrial): void {
    for (const [id, seen] of heard) this.tell(id, seen);
  }

  /** Asks again, and checks the answer, since later results would otherwise be credited to the wrong trials. */
  private repeat(stored: AskedTrial): void {
    const id = this.asked;
    this.ask();
    const [made, expected] = [this.untold.get(id), this.trialOf(stored)];
    const isSameTrial = made?.candidate === expected.candidate && made.block === expected.block;
    if (isSameTrial && canonicalJson(made.limit) === canonicalJson(stored.limit)) return;
    throw new Error(`proposal ${id} differs from the stored one, which had other settings or earlier results`);
  }

  private trialOf(trial: SearchTrial & Pick<Proposal, "limit">): Trial {
    const { candidates, scope } = this.context;
    return { candidate: candidates.of(trial.params), block: blockIndex(trial, scope.instances), limit: trial.limit };
  }
}
