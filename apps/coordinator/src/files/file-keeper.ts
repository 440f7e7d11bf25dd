import {
  type Batch,
  type Cell,
  type Confirmation,
  groupBy,
  type Keep,
  paramsFromJson,
  searchInstanceCount,
} from "@sweeplab/core";
import {
  Arrivals,
  bestOf,
  budgetText,
  dropUselessCheckpoints,
  fileFolderOf,
  forgetSought,
  holdArtifacts,
  type Lane,
  laneKey,
  type Revision,
  type Standing,
  type Store,
  type StoredInstance,
  standingsOf,
  type TrialFiles,
  trialFilesOf,
} from "@sweeplab/store";
import { seedsOf } from "../planning/counts.ts";
import { earlierWinnersOf } from "../sources/earlier-winners.ts";
import { lanesOf, type Trial, type TrialSource } from "../sources/source.ts";
import { RerunSource } from "./rerun-source.ts";
import { type Retention, retentionOf } from "./retention.ts";

/** Ranking takes longer as a sweep grows, so it waits this many times as long as it last took. */
const WAIT_PER_TIDYING = 30;

/** One lane of an entry with `keep`. */
interface KeptLane {
  entry: number;
  keep: Keep;
  budget: string | null;
  standings: Standing[];
}

/** Decides for a run which artifacts and checkpoints stay, and which artifacts are still to be made. */
export class FileKeeper {
  /** Files that the leading trials did not write, so that a wrong name shows long before the search ends. */
  warnings: string[] = [];
  private readonly retentions = new Map<string, Retention>();
  private readonly hasFiles: boolean;
  private readonly arrivals: Arrivals;
  private earlierWinnerIds: number[] | undefined;
  private tidiedAfter = -1;
  private dueAt = 0;

  constructor(
    private readonly store: Store,
    private readonly revision: Revision,
    private readonly confirmation: Confirmation | null,
    private readonly isShard: boolean,
  ) {
    this.hasFiles = revision.plan.entries.some(({ solver, keep }) => solver.checkpoints || keep);
    this.arrivals = new Arrivals(store, revision.sweepId!);
  }

  /** The fields of a batch that tell its worker which files to send. */
  batchSettingsFor(source: TrialSource, cells: Cell[]): Pick<Batch, "keep" | "savesCheckpoints"> {
    const { entry, budget, stage } = source.lane;
    const { keep, solver } = this.revision.plan.entries[entry]!;
    if (source instanceof RerunSource) return { keep: { patterns: keep!.files, isRerun: true } };
    if (!keep) return { savesCheckpoints: solver.checkpoints };
    const retention = stage === "search" ? this.retentions.get(laneKey(entry, budgetText(budget))) : undefined;
    const except = cells.map(({ configuration }) => configuration).filter((hash) => retention?.behind.has(hash));
    return { keep: { patterns: keep.files, toBeat: retention?.toBeat, except }, savesCheckpoints: solver.checkpoints };
  }

  /** Deletes the files of configurations that have fallen behind. Call it often, with the number of trials that have finished. */
  tidy(finished: number, isLast = false): void {
    const startedAt = performance.now();
    if (!this.hasFiles || finished === this.tidiedAfter || (startedAt < this.dueAt && !isLast)) return;
    this.tidiedAfter = finished;
    this.arrivals.clearAbandoned();
    this.warnings = [];
    this.hold(false, (lane) => {
      const { entry, budget, keep, standings } = lane;
      this.warnings.push(...this.warningsOf(lane));
      // A shard cannot tell how a configuration ranks when other shards have some of its trials.
      if (this.isShard && this.hasSeveralTrials(entry)) return new Set(standings.map(({ id }) => id));
      const count = Math.max(keep.best, this.confirmation?.finalists ?? 0);
      const retention = retentionOf(standings, count, this.revision.direction);
      this.retentions.set(laneKey(entry, budget), retention);
      return new Set([...retention.held, ...this.earlierWinners()]);
    });
    this.dueAt = performance.now() + WAIT_PER_TIDYING * (performance.now() - startedAt);
  }

  /** For when every trial has its result: keeps the best configurations' files alone. */
  settle(): void {
    this.hold(true, ({ keep, standings }) => new Set(bestOf(standings, keep.best).map(({ id }) => id)));
  }

  /** For when no more files are expected: deletes all that no row names. */
  clearUnnamed(): void {
    this.arrivals.clear();
    fileFolderOf(this.store).collectAll();
  }

  /** Each best configuration's best trial on each instance, where that lacks its files. */
  rerunSources(instances: StoredInstance[]): RerunSource[] {
    const { store, revision } = this;
    const instancesById = new Map(instances.map((instance) => [instance.id, instance]));
    return this.keptLanes().flatMap(({ entry, keep, budget, standings }) => {
      const trials = bestOf(standings, keep.best).flatMap(({ id, hash, params }): Trial[] => {
        const lacking = this.lackingFiles(trialFilesOf(store, revision, entry, id), keep);
        const attempts = lacking.map(({ trial }) => trial);
        if (attempts.length > 0) forgetSought(store, attempts);
        const configuration = { id, hash, params: paramsFromJson(params) };
        return lacking.map(({ instanceId, seed }) => ({
          configuration,
          instance: instancesById.get(instanceId)!,
          seed,
        }));
      });
      const ownBudget = revision.plan.budgets.find((one) => budgetText(one) === budget)!;
      const lane: Lane = { revision: revision.id, stage: "search", entry, budget: ownBudget };
      return trials.length > 0 ? new RerunSource(lane, trials) : [];
    });
  }

  /** These will be finalists again, however far they fall behind in the search. */
  private earlierWinners(): number[] {
    if (!this.confirmation) return [];
    if (!this.earlierWinnerIds) {
      const winnersOf = earlierWinnersOf(this.store, this.revision);
      this.earlierWinnerIds = lanesOf(this.revision.plan).flatMap((lane) => winnersOf(lane).map(({ id }) => id));
    }
    return this.earlierWinnerIds;
  }

  private hasSeveralTrials(entry: number): boolean {
    const { plan } = this.revision;
    return searchInstanceCount(plan) * seedsOf(plan, plan.entries[entry]!) > 1;
  }

  private warningsOf({ entry, keep, standings }: KeptLane): string[] {
    const { store, revision } = this;
    const sought = bestOf(standings, 1)
      .flatMap(({ id }) => trialFilesOf(store, revision, entry, id))
      .flatMap((trial) => trial.sought);
    return keep.files.flatMap((pattern) => {
      const own = sought.filter((one) => one.pattern === pattern);
      if (own.length === 0 || own.some(({ problem }) => problem === null)) return [];
      return `${revision.plan.entries[entry]!.name}: ${pattern} is not being kept: ${own[0]!.problem}`;
    });
  }

  /** `trials` come best first. A trial that was found not to write a file would not write it now either. */
  private lackingFiles(trials: TrialFiles[], keep: Keep): TrialFiles[] {
    const folder = fileFolderOf(this.store);
    const isComplete = ({ files, sought }: TrialFiles): boolean =>
      keep.files.every((pattern) => sought.some((one) => one.pattern === pattern && !one.mayPass)) &&
      files.every(({ hash }) => folder.find(hash) !== undefined);
    return [...groupBy(trials, ({ instanceId }) => instanceId).values()].flatMap((own) => {
      const best = own.filter(({ value }) => value === own[0]!.value);
      return best.some(isComplete) ? [] : best[0]!;
    });
  }

  private hold(isFinished: boolean, heldIn: (lane: KeptLane) => Set<number>): void {
    const { store, revision } = this;
    dropUselessCheckpoints(store, revision, isFinished);
    const lanes = this.keptLanes();
    if (lanes.length === 0) return;
    // Two entries may share a configuration.
    const held = new Set(lanes.flatMap((lane) => [...heldIn(lane)]));
    const passed = lanes.flatMap(({ standings }) => standings.map(({ id }) => id).filter((id) => !held.has(id)));
    holdArtifacts(store, revision, [...held], passed);
  }

  private keptLanes(): KeptLane[] {
    const { id, plan } = this.revision;
    return plan.entries.flatMap(({ keep }, entry) => {
      if (!keep) return [];
      return standingsOf(this.store, id, entry).map((all) => ({ entry, keep, budget: all[0]!.budget, standings: all }));
    });
  }
}
