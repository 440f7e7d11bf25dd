import {
  type Aggregate,
  type Budget,
  canonicalJson,
  type Direction,
  groupBy,
  groupInstances,
  type Parameters,
  type Params,
  type Space,
} from "@sweeplab/core";

export interface Configuration {
  id: number;
  solver: string;
  /** Unique within a budget: the solver, with the parameters that were swept. */
  name: string;
  params: Params;
  budget: Budget;
  deterministic: boolean;
  /** The solver's own parameters with their legal values, where they are known. */
  declared?: Parameters | undefined;
  /** What its entry sweeps, where that is known. */
  space?: Space | undefined;
  /** The place of its first trial in a sampled search, from 1. */
  position?: number | undefined;
}

export interface Instance {
  name: string;
  group: string | null;
  /** Counts such as tasks and machines. */
  size: Record<string, number>;
  heldOut: boolean;
  lowerBound: number | null;
  /** The most that any trial spent on it, where evaluations are counted. */
  mostEvaluations?: number;
}

/** One configuration's trials in one stage. */
export interface Series {
  configuration: Configuration;
  /** In seed order. Lower is always better, and a failed trial is Infinity. */
  costs: Map<Instance, number[]>;
  /** Means over the trials that report them. */
  evaluations: number | null;
  seconds: number | null;
  /** See `typicalTime`. */
  typicalSeconds?: number | undefined;
  /** After a race, whose configurations run on different instances: its total evaluations on each, and each trial's time. */
  efforts?: Map<Instance, { evaluations: number; seconds: number[] }> | undefined;
  /** Whether some of its costs are estimates for pruned trials. Only the analysis of parameters makes such a series. */
  isEstimated?: boolean;
}

/** The search of one solver under one budget, in which trials were pruned. */
export interface Pruning {
  solver: string;
  budget: Budget;
  /** In full trials: in all, and by a configuration's id up to and including its first trial. */
  work: number;
  workUntil: Map<number, number>;
  /** Where the pruned trials would have ended. Empty for a metric other than the objective. */
  estimates: { configuration: Configuration; instance: Instance; cost: number }[];
}

export interface Metric {
  name: string;
  direction: Direction;
  /** Set when a table names no measure, so that lower is only taken to be better. */
  isDirectionAssumed?: boolean;
  /** Whether the instances' lower bounds bound this metric. */
  bounded: boolean;
  /** Of an objective: the column by which `results` can be filtered for it, if there is one. */
  column?: string | undefined;
  /** Absent unless the sweep file or an option says how instances combine. */
  aggregate?: Aggregate | undefined;
}

/** What the findings are drawn from, whether it came from the store or from a file. */
export interface Results {
  name: string;
  metric: Metric;
  instances: Instance[];
  search: Series[];
  confirm: Series[];
  /** The columns by which instances were grouped for their finalists, if they were. */
  confirmBy?: readonly string[] | undefined;
  /** Without those, the columns that tell a grid's few sizes apart. */
  sizeBy?: readonly string[];
  /** Whether a strategy chose the trials, so that configurations differ in how much they ran. */
  sampled: boolean;
  /** Whether an irace scenario stands in for the sweep file, which changes the advice. */
  isScenario?: boolean;
  /** Whether the search is limited by run time, and not by a number of trials. */
  hasSpend?: boolean;
  /** Whether the objective is a run time with a cutoff. */
  hasCutoff?: boolean;
  /** As `isOneTask` says of its plan. */
  isOneTask?: boolean;
  pruning?: Pruning[];
  /** The configurations that had a trial pruned, under any budget. One without other trials has no series. */
  pruned?: Configuration[];
  /** Whether trials are still missing. */
  unfinished: boolean;
  /** What a reader must know about how the results were made. */
  caveats: string[];
}

/** Turns a cost back into the metric's value, and the other way round. */
export const signOf = ({ direction }: { direction: Direction }): number => (direction === "maximize" ? -1 : 1);

export const isSameBudget = (a: Budget, b: Budget): boolean => canonicalJson(a) === canonicalJson(b);

export const pruningOf = ({ pruning }: Results, { solver, budget }: Configuration): Pruning | undefined =>
  pruning?.find((one) => one.solver === solver && isSameBudget(one.budget, budget));

export const isFailure = (cost: number): boolean => cost === Infinity;

/** The lower median, which a process's start-up in one trial does not move, even among two. */
export const typicalTime = (seconds: readonly number[]): number | undefined =>
  seconds.length > 1 ? Float64Array.from(seconds).sort()[(seconds.length - 1) >> 1] : seconds[0];

export function noteEvaluations(instance: Instance, evaluations: number): void {
  if (evaluations > (instance.mostEvaluations ?? 0)) instance.mostEvaluations = evaluations;
}

export function hasFailed({ costs }: Series): boolean {
  for (const cell of costs.values()) if (cell.some(isFailure)) return true;
  return false;
}

export const hasSuccess = ({ costs }: Series): boolean => [...costs.values()].some((cell) => !cell.every(isFailure));

export function trialCount({ costs }: Series): number {
  let trials = 0;
  for (const { length } of costs.values()) trials += length;
  return trials;
}

export function addCost(costs: Series["costs"], instance: Instance, cost: number): void {
  const cell = costs.get(instance);
  if (cell) cell.push(cost);
  else costs.set(instance, [cost]);
}

/** The groups into which the columns `by` divide the instances. None without columns. */
export function groupsOf({ instances }: Results, by: readonly string[]): ReturnType<typeof groupInstances> {
  const described = instances.map(({ name, group, size }) => ({ name, group, features: size }));
  return by.length === 0 ? [] : groupInstances(described, by);
}

/** The instances that every series has run. */
export function sharedInstances(series: readonly Series[]): Instance[] {
  return [...(series[0]?.costs.keys() ?? [])].filter((instance) => series.every(({ costs }) => costs.has(instance)));
}

/** Whether groups of instances had different finalists, whose reruns then cannot be set side by side. */
export const isConfirmedByGroup = ({ confirm, confirmBy, unfinished }: Results): boolean =>
  confirm.length > 0 && (confirmBy !== undefined || !unfinished) && sharedInstances(confirm).length === 0;

/** For each key, the series with only the instances that have it, less those that have none of them. */
export function splitByInstance<Key>(
  series: readonly Series[],
  keyOf: (instance: Instance) => Key,
): Map<Key, Series[]> {
  const parts = series.flatMap((one) =>
    Array.from(
      groupBy(one.costs, ([instance]) => keyOf(instance)),
      ([key, cells]) => ({ key, part: { ...one, costs: new Map(cells) } }),
    ),
  );
  return new Map(
    Array.from(
      groupBy(parts, ({ key }) => key),
      ([key, own]) => [key, own.map(({ part }) => part)],
    ),
  );
}

export const restrictTo = (series: readonly Series[], isChosen: (instance: Instance) => boolean): Series[] =>
  splitByInstance(series, isChosen).get(true) ?? [];

export const bySolver = (series: readonly Series[]): Map<string, Series[]> =>
  groupBy(series, ({ configuration }) => configuration.solver);

/** The parameters that take more than one value, an absent one counting as a value. */
export function sweptParameters(settings: readonly Params[]): string[] {
  const names = new Set<string>();
  for (const params of settings) for (const name of Object.keys(params)) names.add(name);
  return [...names].filter((name) => settings.some((params) => params[name] !== settings[0]![name]));
}
