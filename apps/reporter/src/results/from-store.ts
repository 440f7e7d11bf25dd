import {
  type Budget,
  InputError,
  isOneTask,
  isScenario,
  type Parameters,
  paramsFromJson,
  type RunTime,
  type SolverRef,
  type Stage,
  sizeColumns,
} from "@sweeplab/core";
import * as stored from "@sweeplab/store";
import { whole } from "../wording/numbers.ts";
import { type MetricChoice, resolveMetric } from "./metric.ts";
import { withNames } from "./names.ts";
import { readPruning } from "./pruned.ts";
import {
  addCost,
  bySolver,
  type Configuration,
  hasSuccess,
  type Instance,
  noteEvaluations,
  type Results,
  type Series,
  signOf,
  typicalTime,
} from "./results.ts";

export interface StoredSweep {
  store: stored.Store;
  revision: stored.Revision;
  /** A solver's declared parameters, where they can be had without running a user's code. */
  parametersOf(solver: SolverRef): Parameters | undefined;
  /** The ids of the configurations to read, for a first look. Default: all. */
  only?: readonly number[];
}

/** A revision's results for one metric. Call inside a read. */
export function readResults(sweep: StoredSweep, choice: MetricChoice): Results {
  const { store, revision } = sweep;
  const storedInstances = stored.instancesOf(store, revision.id);
  const instances = storedInstances.map(
    ({ name, group, heldOut, features, lowerBound }): Instance => ({
      name,
      group,
      heldOut: heldOut === 1,
      size: features ?? {},
      lowerBound,
    }),
  );
  const { source, namesake, ...named } = resolveMetric(sweep, choice);
  const metric = { ...named, bounded: named.name === revision.boundedMetric, aggregate: revision.plan.aggregate };
  const { search, confirm, trials, valued, configurationOf } = readSeries(sweep, instances, source, signOf(metric));

  const isObjective = "column" in source && source.column === "value";
  const failed = isObjective ? trials - valued : stored.tallyRevision(store, revision.id).failed;
  if (valued === 0 && trials > failed)
    throw new InputError(
      `no trial of ${revision.sweep} has a number for ${metric.name}; ${namesake ? `for your solver's own, write ${namesake}` : "choose another metric"}`,
    );
  const { others, runtime } = revision.plan.objective;
  const pruned = sweep.only ? 0 : stored.prunedIn(store, revision.id);
  const unfinished = trials + pruned < revision.planned;
  const caveats = [
    unfinished &&
      `Only ${whole(trials + pruned)} of ${whole(revision.planned)} trials have finished. ${choice.isForFront ? "The front may still change." : "The tests use the instances and seeds that all contenders share, and may change: test once, at the planned size."}`,
    namesake && `This is the ${metric.name} that sweeplab measures. For your solver's own, write ${namesake}.`,
    trials - valued > failed &&
      `${whole(trials - valued - failed)} trials have no ${metric.name}, and count as failed.`,
    !isObjective &&
      !others &&
      confirm.length > 0 &&
      `The finalists were picked by ${revision.objective}, not by ${metric.name}.`,
    others &&
      !choice.isForFront &&
      `This is by ${metric.name} alone, though the sweep has several objectives${confirm.length > 0 ? ", whose front gave the finalists" : ""}.`,
    runtime && describeCutoffs(stored.cutoffsIn(store, revision.id), trials, runtime),
    pruned > 0 &&
      `The search pruned ${whole(pruned)} of ${whole(trials + pruned)} trials. Those have no value and are no failures, so rankings and tests leave them out.`,
    ...effortCaveats(sweep, search),
  ].filter((caveat) => typeof caveat === "string");
  const sampled = revision.plan.search.strategy !== "grid";
  return {
    name: revision.sweep,
    metric,
    instances,
    search,
    confirm,
    confirmBy: revision.plan.confirm?.by,
    sizeBy: sizeColumns(revision.plan, storedInstances),
    sampled,
    isScenario: isScenario(revision.plan),
    hasCutoff: runtime !== undefined,
    hasSpend: "spend" in revision.plan.search,
    isOneTask: isOneTask(revision.plan),
    pruning: pruned > 0 ? readPruning(sweep, configurationOf, instances, isObjective) : [],
    pruned:
      pruned > 0
        ? stored.prunedConfigurationsIn(store, revision.id).map(({ entry, id }) => configurationOf(entry, id))
        : [],
    unfinished,
    caveats,
  };
}

/** A series while its trials arrive. */
class SeriesBuilder {
  /** Made with the first trial, since most configurations are never confirmed. */
  private costs: Series["costs"] | undefined;
  private readonly totals = { trials: 0, counted: 0, evaluations: 0, seconds: 0 };

  private times: number[] | undefined;
  private efforts: Series["efforts"];

  constructor(
    readonly configuration: Series["configuration"],
    private readonly isRace: boolean,
  ) {}

  add(instance: Instance, cost: number, evaluations: number | null, seconds: number): void {
    this.costs ??= new Map();
    addCost(this.costs, instance, cost);
    if (this.isRace) {
      this.efforts ??= new Map();
      const own = this.efforts.get(instance) ?? { evaluations: 0, seconds: [] };
      own.evaluations += evaluations ?? 0;
      own.seconds.push(seconds);
      this.efforts.set(instance, own);
    }
    if (this.times) this.times.push(seconds);
    else this.times = [seconds];
    this.totals.trials++;
    this.totals.seconds += seconds;
    if (evaluations === null) return;
    noteEvaluations(instance, evaluations);
    this.totals.counted++;
    this.totals.evaluations += evaluations;
  }

  build(): Series | undefined {
    const { trials, counted, evaluations, seconds } = this.totals;
    const { configuration, costs, efforts } = this;
    if (!costs) return undefined;
    return {
      configuration,
      costs,
      efforts,
      evaluations: counted > 0 ? evaluations / counted : null,
      seconds: seconds / trials,
      typicalSeconds: typicalTime(this.times!),
    };
  }
}

function readSeries(
  { store, revision, parametersOf, only }: StoredSweep,
  instances: readonly Instance[],
  source: stored.MetricSource,
  sign: number,
): Pick<Results, "search" | "confirm"> & {
  trials: number;
  valued: number;
  configurationOf(entry: number, id: number): Configuration;
} {
  const { entries } = revision.plan;
  const declared = entries.map(({ name, solver }) => parametersOf(solver) ?? revision.declared?.[name]);
  const requested = stored.revisionConfigurationsOf(store, revision.id, only);
  const configurations = withNames(
    requested.map(({ entry, id, hash, params, budget, position }) => ({
      id,
      hash,
      solver: entries[entry]!.name,
      params: paramsFromJson(params),
      budget: JSON.parse(budget ?? "{}") as Budget,
      deterministic: entries[entry]!.deterministic,
      declared: declared[entry],
      space: entries[entry]!.space,
      position: position ?? undefined,
    })),
  );
  const builders = new Map<number, SeriesBuilder>();
  const keysOf = (stage: Stage): number[] =>
    requested.map(({ entry, id }) => stored.seriesKey(id, entry, entries.length, stage));
  const stages = [keysOf("search"), keysOf("confirm")];
  for (const keys of stages) {
    for (const [index, key] of keys.entries())
      builders.set(
        key,
        new SeriesBuilder(configurations[index]!, ["race", "auto"].includes(revision.plan.search.strategy)),
      );
  }
  let [trials, valued] = [0, 0];
  stored.visitMeasurements(
    store,
    revision,
    source,
    (key, position, value, evaluations, seconds) => {
      builders.get(key)!.add(instances[position]!, value === null ? Infinity : sign * value, evaluations, seconds);
      trials++;
      if (value !== null) valued++;
    },
    only,
  );
  const [search, confirm] = stages.map((keys) => keys.flatMap((key) => builders.get(key)!.build() ?? []));
  const configurationOf = (entry: number, id: number): Configuration =>
    builders.get(stored.seriesKey(id, entry, entries.length, "search"))!.configuration;
  return { search: search!, confirm: confirm!, trials, valued, configurationOf };
}

function effortCaveats({ store, revision }: StoredSweep, search: readonly Series[]): (string | false)[] {
  const { budgets, entries } = revision.plan;
  const cpus = stored.hostTraits(store, revision.id, "cpu");
  const isTimed = budgets.some(({ seconds }) => seconds !== undefined);
  const counted = new Set(
    search.flatMap(({ evaluations, configuration }) => (evaluations === null ? [] : [configuration.solver])),
  );

  const uncounted = [...bySolver(search)].flatMap(([name, own]) =>
    !counted.has(name) && own.some(hasSuccess) ? [name] : [],
  );
  const selfCounted = entries
    .filter(({ name, solver }) => ["command", "python"].includes(solver.name) && counted.has(name))
    .map(({ name }) => name);
  const dependent = isTimed ? "Budgets in seconds buy unequal work on them" : "Their timings are not comparable";
  return [
    cpus.length > 1 && `Trials ran on unlike CPUs (${cpus.join("; ")}). ${dependent}.`,
    cpus.length <= 1 && isTimed && "The budget is in seconds, so the results depend on the host and its load.",
    selfCounted.length > 0 && `Evaluations are self-reported by ${selfCounted.join(", ")}.`,
    counted.size > 0 &&
      uncounted.length > 0 &&
      `Evaluations are not counted for ${uncounted.join(", ")}, so equal effort cannot be checked.`,
  ];
}

function describeCutoffs(reached: number, trials: number, { cutoff, penalty }: RunTime): string {
  if (reached === 0) return `No trial reached the cutoff of ${cutoff}, so no mean includes a penalty.`;
  if (reached === trials)
    return `Every trial reached the cutoff of ${cutoff}, so no configuration is better than another. Raise it.`;
  return `${whole(reached)} of ${whole(trials)} trials reached the cutoff of ${cutoff}. Each counts as ${penalty} times that in every mean (PAR${penalty}).`;
}
