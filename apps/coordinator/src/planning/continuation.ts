// A search outlives its revision. When the sweep file changes, each lane takes over the earlier trials that still fit.
import {
  canonicalJson,
  configurationHasher,
  fits,
  hashData,
  type Plan,
  type PlanEntry,
  paramsToJson,
  type SampledSearch,
} from "@sweeplab/core";
import { STRATEGY_VERSIONS } from "@sweeplab/search";
import {
  type CountingRule,
  findInstanceId,
  hasGaps,
  type LaneInStage,
  LimitedResults,
  latestRevision,
  numberedRevision,
  ResultReader,
  type SearchHistory,
  type SearchTrial,
  type Store,
  searchHistoriesOf,
} from "@sweeplab/store";
import { baseOf, lanesOf } from "../sources/source.ts";
import { scopeOf, seedsOf } from "./counts.ts";
import { asRewritten, type RewrittenTrial } from "./rewritten.ts";

export type SampledPlan = Plan & { search: SampledSearch };

export const isSampled = (plan: Plan): plan is SampledPlan => plan.search.strategy !== "grid";

/** What one lane of a new revision takes over. Without a `start`, its strategy is to adopt the trials. */
export interface Continuation extends SearchHistory {
  lane: LaneInStage;
  /** Of the lane's latest revision. */
  rewritten: RewrittenTrial[];
}

/** For each lane of `plan`, were it the sweep's next revision, with results as `rule` counts them. Writes nothing. */
export function continuationsOf(store: Store, sweep: string, plan: SampledPlan, rule: CountingRule): Continuation[] {
  const instances = plan.instances.filter(({ heldOut }) => !heldOut).map(({ hash }) => hash);
  const shared = {
    plan,
    results: new LimitedResults(store, new ResultReader(store, rule), { ...rule, direction: plan.objective.direction }),
    instances: new Map(instances.map((hash, position) => [hash, { position, id: findInstanceId(store, hash) }])),
  };
  const lanes = lanesOf(plan).map((lane) => new LaneContinuation(shared, lane));
  for (let number = latestRevision(store, sweep)?.number ?? 0; number > 0; number--) {
    const open = lanes.filter(({ isSettled }) => !isSettled);
    if (open.length === 0) break;
    const { id, plan: earlier } = numberedRevision(store, sweep, number)!;
    // Another strategy or seed asks for another search.
    if (!isSampled(earlier) || earlier.search.strategy !== plan.search.strategy) continue;
    if (earlier.search.seed !== plan.search.seed) continue;
    let histories: ReturnType<typeof searchHistoriesOf> | undefined;
    for (const lane of open) {
      const former = lane.counterpartIn(earlier);
      if (!former) continue;
      histories ??= searchHistoriesOf(store, id);
      lane.takeFrom(earlier, earlier.entries[former.entry]!, histories(former));
    }
  }
  return lanes.map(({ lane, start, trials, rewritten = [] }) => ({ lane, start, trials, rewritten }));
}

interface Shared {
  plan: SampledPlan;
  results: LimitedResults;
  /** The instances to search on, by hash. A new one has no id yet. */
  instances: Map<string, { position: number; id: number | undefined }>;
}

/** Gathers one lane's trials from the earlier revisions, the newest first. */
class LaneContinuation {
  start: SearchHistory["start"];
  trials: SearchTrial[] = [];
  rewritten: RewrittenTrial[] | undefined;
  /** Whether still earlier revisions have nothing to add. */
  isSettled = false;
  private readonly entry: PlanEntry;
  private readonly hashOf: (params: string) => string;
  private readonly taken = new Set<string>();

  constructor(
    private readonly shared: Shared,
    readonly lane: LaneInStage,
  ) {
    this.entry = shared.plan.entries[lane.entry]!;
    this.hashOf = configurationHasher(baseOf(shared.plan, lane));
  }

  /** The earlier lane with the same solver, budget and objective, and this name or one that has been given up. */
  counterpartIn(earlier: Plan): LaneInStage | undefined {
    const { budget } = this.lane;
    if (!earlier.budgets.some((other) => canonicalJson(other) === canonicalJson(budget))) return undefined;
    const has = ({ entries }: Plan, name: string): boolean => entries.some((entry) => entry.name === name);
    const isNewName = !has(earlier, this.entry.name);
    const entry = earlier.entries.findIndex(
      ({ name }, entry) =>
        (isNewName ? !has(this.shared.plan, name) : name === this.entry.name) &&
        configurationHasher(baseOf(earlier, { entry, budget }))("{}") === this.hashOf("{}"),
    );
    return entry < 0 ? undefined : { entry, budget };
  }

  takeFrom(earlier: SampledPlan, entry: PlanEntry, history: SearchHistory): void {
    // With new instances or seeds and no more trials, the earlier trials would leave none for those, so the search starts over.
    if (this.hasMoreBlocksThan(earlier, entry) && sizeOf(this.shared.plan) <= sizeOf(earlier)) {
      this.isSettled = true;
      return;
    }
    const fitting = history.trials.map((trial) => this.refit(trial, earlier));
    this.rewritten ??= history.trials.flatMap((trial, index) =>
      fitting[index] ? [] : (asRewritten(trial, earlier, this.entry.space) ?? []),
    );
    const isUnchanged =
      this.trials.length === 0 &&
      !hasGaps(history) &&
      history.start?.strategyVersion === STRATEGY_VERSIONS[earlier.search.strategy] &&
      settingsOf(earlier, entry) === settingsOf(this.shared.plan, this.entry) &&
      history.trials.every((trial, index) => fitting[index] && hasKeptResult(trial, fitting[index]));
    if (isUnchanged) [this.start, this.trials] = [history.start, fitting as SearchTrial[]];
    else {
      for (const trial of furthestTurns(fitting)) {
        const key = `${trial.configuration.id} ${trial.instance} ${trial.seed}`;
        if (!trial.wasAttempted || this.taken.has(key)) continue;
        this.taken.add(key);
        this.trials.push({ ...trial, position: this.trials.length + 1, heard: [], isPromotion: false });
      }
    }
    // A revision with this very scope has itself taken over all that fits.
    this.isSettled = scopeKeyOf(earlier, entry) === scopeKeyOf(this.shared.plan, this.entry);
  }

  private hasMoreBlocksThan(earlier: SampledPlan, entry: PlanEntry): boolean {
    // An edited instance is not new: its earlier trials no longer count, which leaves as many to spend on it.
    const known = new Set(earlier.instances.flatMap(({ hash, name, heldOut }) => (heldOut ? [] : [hash, name])));
    const hasNewInstance = this.shared.plan.instances.some(
      ({ hash, name, heldOut }) => !heldOut && !known.has(hash) && !known.has(name),
    );
    return hasNewInstance || seedsOf(this.shared.plan, this.entry) > seedsOf(earlier, entry);
  }

  /** The trial as the new revision has it, if that could have asked for it. */
  private refit(trial: SearchTrial, earlier: Plan): SearchTrial | undefined {
    const { plan, instances, results } = this.shared;
    const { configuration, seed } = trial;
    const instance = instances.get(earlier.instances[trial.instance]!.hash);
    if (!instance || seed > seedsOf(plan, this.entry) || !fits(this.entry.space, configuration.params))
      return undefined;
    if (this.hashOf(paramsToJson(configuration.params)) !== configuration.hash) return undefined;
    const limited = trial.limit && { limit: trial.limit, fullSteps: this.entry.solver.steps };
    const cutAttempt = trial.result?.status === "pruned" ? trial.result.attempt : undefined;
    const result = results.ofTrial(
      { configuration: configuration.id, instance: instance.id!, seed },
      limited,
      cutAttempt,
    );
    return { ...trial, instance: instance.position, result };
  }
}

/** Each trial once, in order: its last turn that has a result, or else its first. */
function furthestTurns(turns: (SearchTrial | undefined)[]): Iterable<SearchTrial> {
  const byPosition = new Map<number, SearchTrial>();
  for (const turn of turns) if (turn && (turn.result || !turn.isPromotion)) byPosition.set(turn.position, turn);
  return byPosition.values();
}

const sizeOf = ({ search }: SampledPlan): number => search.spend ?? search.trials;

/** Changes with anything that decides which trials fit. */
const scopeKeyOf = (plan: Plan, entry: PlanEntry): string =>
  hashData([scopeOf(plan, entry), plan.instances.flatMap(({ hash, heldOut }) => (heldOut ? [] : hash))]);

/** Changes with anything that a strategy goes by. `parallel` only paces it. */
const settingsOf = (plan: SampledPlan, entry: PlanEntry): string =>
  hashData([{ ...plan.search, parallel: undefined }, scopeKeyOf(plan, entry)]);

/** A longer timeout or a retry takes back a result that the strategy may have been told. */
const hasKeptResult = ({ result: before }: SearchTrial, { result: now }: SearchTrial): boolean =>
  !before || (before.attempt === now?.attempt && before.status === now.status);
