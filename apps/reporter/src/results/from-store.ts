import { type Budget, InputError, type MetricDirections, type Params, suggest } from "@sweeplab/core";
import * as stored from "@sweeplab/store";
import { whole } from "../wording/numbers.ts";
import { withNames } from "./names.ts";
import { bySolver, type Instance, type Metric, type Results, type Series, signOf } from "./results.ts";

export interface MetricChoice {
  /** Default: the objective. */
  name?: string | undefined;
  /** For a metric that a solver reports itself, whose direction nothing declares. */
  maximize?: boolean | undefined;
  /** The problem's own metrics. */
  known?: MetricDirections | undefined;
}

export interface Sweep {
  store: stored.Store;
  revision: stored.Revision;
}

/** A revision's results for one metric. Call inside a read. */
export function readResults(sweep: Sweep, choice: MetricChoice): Results {
  const { store, revision } = sweep;
  const instances = stored.revisionInstancesOf(store, revision.id).map(
    ({ tasks, machines, heldOut, ...rest }): Instance => ({
      ...rest,
      heldOut: heldOut === 1,
      size: tasks === null || machines === null ? {} : { tasks, machines },
    }),
  );
  const { source, ...named } = resolveMetric(sweep, choice);
  const bounded = named.name === "makespan" && instances.every(({ lowerBound }) => lowerBound !== null);
  const metric = { ...named, bounded };
  const { search, confirm, trials, valued } = readSeries(sweep, instances, source, signOf(metric));

  const isObjective = "column" in source && source.column === "value";
  const failed = isObjective
    ? trials - valued
    : stored.failuresOf(store, revision.id, -1).reduce((sum, cause) => sum + cause.trials, 0);
  if (valued === 0 && trials > failed)
    throw new InputError(`no trial of ${revision.sweep} has a number for ${metric.name}; choose another metric`);
  const unfinished = trials < revision.planned;
  const caveats = [
    unfinished &&
      `Only ${whole(trials)} of ${whole(revision.planned)} trials have finished. The tests use the instances and seeds that all contenders share, and may change: test once, at the planned size.`,
    trials - valued > failed &&
      `${whole(trials - valued - failed)} trials have no ${metric.name}, and count as failed.`,
    !isObjective && confirm.length > 0 && `The finalists were picked by ${revision.objective}, not by ${metric.name}.`,
    ...effortCaveats(sweep, search),
  ].filter((caveat) => typeof caveat === "string");
  const sampled = revision.plan.search.strategy !== "grid";
  return { name: revision.sweep, metric, instances, search, confirm, sampled, unfinished, caveats };
}

function resolveMetric(
  { store, revision }: Sweep,
  { name = revision.objective, maximize, known }: MetricChoice,
): Omit<Metric, "bounded"> & { source: stored.MetricSource } {
  const isObjective = name === revision.objective || name === "value";
  const columns = [...Object.keys(known ?? {}), ...(known?.makespan ? ["gap"] : []), ...stored.EFFORT_COLUMNS];
  if (isObjective || columns.includes(name)) {
    const direction = isObjective ? revision.direction : (known?.[name] ?? "minimize");
    if (maximize && direction === "minimize") throw new InputError(`lower ${name} is better; leave out --maximize`);
    return {
      name: isObjective ? revision.objective : name,
      direction,
      source: { column: isObjective ? "value" : name },
    };
  }
  const reported = stored.jsonKeysOf(store, revision.id, "metrics");
  if (!reported.includes(name)) {
    throw new InputError(
      `${revision.sweep} has no metric "${name}"; ${suggest(name, [...new Set([revision.objective, ...columns, ...reported])])}`,
    );
  }
  return { name, direction: maximize ? "maximize" : "minimize", source: { reported: name } };
}

/** A series while its trials arrive. */
class SeriesBuilder {
  readonly costs = new Map<Instance, number[]>();
  private readonly totals = { trials: 0, counted: 0, evaluations: 0, seconds: 0 };

  constructor(private readonly configuration: Series["configuration"]) {}

  add(instance: Instance, cost: number, evaluations: number | null, seconds: number): void {
    const cell = this.costs.get(instance);
    if (cell) cell.push(cost);
    else this.costs.set(instance, [cost]);
    this.totals.trials++;
    this.totals.seconds += seconds;
    if (evaluations === null) return;
    this.totals.counted++;
    this.totals.evaluations += evaluations;
  }

  build(): Series {
    const { trials, counted, evaluations, seconds } = this.totals;
    const { configuration, costs } = this;
    return { configuration, costs, evaluations: counted > 0 ? evaluations / counted : null, seconds: seconds / trials };
  }
}

function readSeries(
  { store, revision }: Sweep,
  instances: readonly Instance[],
  source: stored.MetricSource,
  sign: number,
): Pick<Results, "search" | "confirm"> & { trials: number; valued: number } {
  const { entries } = revision.plan;
  const requested = stored.revisionConfigurationsOf(store, revision.id);
  const configurations = withNames(
    requested.map(({ entry, id, hash, params, budget }) => ({
      id,
      hash,
      solver: entries[entry]!.name,
      params: JSON.parse(params) as Params,
      budget: JSON.parse(budget ?? "{}") as Budget,
      deterministic: entries[entry]!.deterministic,
    })),
  );
  // Two entries may request the same configuration.
  const keyOf = (entry: number, id: number): number => id * entries.length + entry;
  const stages = [0, 1].map(
    () =>
      new Map(requested.map(({ entry, id }, index) => [keyOf(entry, id), new SeriesBuilder(configurations[index]!)])),
  );
  let [trials, valued] = [0, 0];
  for (const [stage, entry, id, position, value, evaluations, seconds] of stored.measurementsOf(
    store,
    revision.id,
    source,
  )) {
    stages[stage]!.get(keyOf(entry, id))!.add(
      instances[position]!,
      value === null ? Infinity : sign * value,
      evaluations,
      seconds,
    );
    trials++;
    if (value !== null) valued++;
  }
  const [search, confirm] = stages.map((builders) =>
    [...builders.values()].filter(({ costs }) => costs.size > 0).map((one) => one.build()),
  );
  return { search: search!, confirm: confirm!, trials, valued };
}

function effortCaveats({ store, revision }: Sweep, search: readonly Series[]): (string | false)[] {
  const { budgets, entries } = revision.plan;
  const cpus = stored.hostTraits(store, revision.id, "cpu");
  const isTimed = budgets.some(({ seconds }) => seconds !== undefined);
  const counted = new Set(
    search.flatMap(({ evaluations, configuration }) => (evaluations === null ? [] : [configuration.solver])),
  );
  const hasSucceeded = ({ costs }: Series): boolean => [...costs.values()].some((cell) => cell.some(Number.isFinite));
  const uncounted = [...bySolver(search)].flatMap(([name, own]) =>
    !counted.has(name) && own.some(hasSucceeded) ? [name] : [],
  );
  const selfCounted = entries
    .filter(({ name, solver }) => solver.name === "command" && counted.has(name))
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
