import {
  type Budget,
  canonicalJson,
  DEFAULT_CONFIRMATION,
  type Direction,
  InputError,
  type Params,
  paramsToJson,
  plainParams,
  plainValue,
  quote,
  suggest,
} from "@sweeplab/core";
import type { Findings } from "@sweeplab/reporter";
import { mean } from "@sweeplab/stats";
import { findRevision, resultsOf, StageReader, type Store } from "@sweeplab/store";
import { checkPrograms } from "@sweeplab/user-solvers";
import { withStore } from "../reading/open.ts";
import { reportSweep } from "../reading/report.ts";
import type { RunOptions, RunSummary } from "../running/run.ts";
import { type Average, type Estimated, Gains, type Table, type Unit, unitFor } from "./gains.ts";
import { type Change, changesBetween, defaultOf, nextStops, type Stop } from "./path.ts";
import { ablationOf, isAblation, MAX_ABLATION_SEEDS, type Purpose, runRound, type Subject } from "./rounds.ts";

export interface AblateOptions extends Omit<RunOptions, "fresh" | "maxTime"> {
  /** The entry whose best configuration to ablate. Default: the best one's. */
  solver?: string;
  /** Per configuration and instance. Default: as many as the sweep confirms with. */
  seeds?: number;
}

/** A configuration on the path. What rests on a configuration with a failed trial is null. */
export interface AblationStep {
  /** Since the step before. The first step is the default configuration, and has none. */
  changes: Change[];
  params: Params;
  /** The ablation's `average`. */
  value: number | null;
  /** Trials without a value. */
  failed: number;
  /** Over the step before; above zero is better. For a geometric mean, a fraction of the value before. */
  gain: Estimated | null;
  /** Of the whole gain, as a fraction; null unless that is clearly above zero. */
  share: Estimated | null;
}

export interface Ablation extends Pick<RunSummary, "state" | "ran" | "reused" | "failed" | "givenUp"> {
  sweep: string;
  /** The sweep that holds its trials. */
  storedAs: string;
  solver: string;
  budget: Budget;
  objective: { name: string; direction: Direction };
  average: Average;
  instances: number;
  seeds: number;
  /** What the intervals allow to vary. */
  intervalsOver: Unit;
  /** From the default to the winner. Empty if they are the same, or if the run was interrupted. */
  steps: AblationStep[];
  /** The winner's over the default. */
  gain: Estimated | null;
}

/**
 * Runs the path from a solver's default configuration to its best one, each time making the change that gains most,
 * and measures what each change brings. The sweep itself stays as it is.
 */
export async function ablateSweep(sweep: string, options: AblateOptions = {}): Promise<Ablation> {
  const ablation = await ablateAsWritten(sweep, options);
  const plain = ({ parameter, from, to }: Change): Change => ({
    parameter,
    from: plainValue(from),
    to: plainValue(to),
  });
  const steps = ablation.steps.map((step) => ({
    ...step,
    params: plainParams(step.params),
    changes: step.changes.map(plain),
  }));
  return { ...ablation, steps };
}

/** The same, with numerals such as 1.0 kept. */
export async function ablateAsWritten(sweep: string, options: AblateOptions): Promise<Ablation> {
  const { subject, target, average } = await subjectOf(sweep, options);
  const { revision, budget, seeds } = subject;
  const entry = revision.plan.entries[subject.entry]!;
  const instances = revision.plan.instances.length;
  const ablation: Ablation = {
    sweep: revision.sweep,
    storedAs: ablationOf(revision.sweep),
    state: "finished",
    solver: entry.name,
    budget,
    objective: { name: revision.objective, direction: revision.direction },
    average,
    instances,
    seeds,
    intervalsOver: unitFor(instances, seeds),
    steps: [],
    gain: null,
    ...{ ran: 0, reused: 0, failed: 0, givenUp: [] },
  };
  if (options.cores !== 0) checkPrograms([entry]);

  /** Undefined if the round was cut short. */
  async function round<T>(
    purpose: Purpose,
    stops: Stop[],
    read: (store: Store, id: number) => T,
  ): Promise<T | undefined> {
    const summary = await runRound(
      subject,
      purpose,
      stops.map(({ params }) => params),
      options,
    );
    for (const count of ["ran", "reused", "failed"] as const) ablation[count] += summary[count];
    ablation.givenUp.push(...summary.givenUp);
    ablation.state = summary.state;
    if (summary.state !== "finished") return undefined;
    return withStore(options, (store) => read(store, findRevision(store, `${summary.sweep}@${summary.revision}`).id));
  }

  // An irace project has no defaults, but names its own in its file of configurations.
  const source = (entry.solver.name === "irace" && entry.space.starts?.[0]) || defaultOf(entry.space);
  const path: Stop[] = [{ params: source, changed: [] }];
  for (;;) {
    const stops = nextStops(entry.space, source, target, path.at(-1)!);
    if (stops.length === 0) break;
    if (stops.length > 1) options.log?.(`step ${path.length}: trying ${stops.length} changes`);
    const best =
      stops.length > 1 ? await round("choose", stops, (store, id) => bestOf(store, id, budget, stops)) : stops[0];
    if (!best) return ablation;
    path.push(best);
  }
  if (path.length === 1) return ablation;

  options.log?.("measuring the path");
  const results = await round("measure", path, (store, id) => resultsAlong(store, id, path, ablation));
  if (!results) return ablation;
  const gains = new Gains(average, revision.direction, ablation.intervalsOver);
  const [first, last] = [results[0]!.table, results.at(-1)!.table];
  const gain = first && last && gains.between(first, last);
  const isClear = gain !== null && (gain.interval?.low ?? gain.estimate) > 0;
  const steps = path.map(({ params }, index): AblationStep => {
    const { table, failed } = results[index]!;
    const before = results[index - 1]?.table ?? null;
    return {
      changes: changesBetween(entry.space, path[index - 1]?.params ?? params, params),
      params,
      value: table && gains.levelOf(table),
      failed,
      gain: before && table && gains.between(before, table),
      share: isClear ? before && table && gains.shareOf([before, table], [first!, last!]) : null,
    };
  });
  return { ...ablation, steps, gain };
}

async function subjectOf(
  sweep: string,
  options: AblateOptions,
): Promise<{ subject: Subject; target: Params; average: Average }> {
  const { db, solver, seeds, log } = options;
  if (seeds !== undefined && !(Number.isInteger(seeds) && seeds >= 1 && seeds <= MAX_ABLATION_SEEDS)) {
    throw new InputError(`seeds: received ${quote(seeds)}; give a whole number from 1 to ${MAX_ABLATION_SEEDS}`);
  }
  const revision = await withStore(options, (store) => findRevision(store, sweep));
  const { plan } = revision;
  if (isAblation(plan)) throw new InputError(`"${revision.sweep}" is itself an ablation; name the sweep that it is of`);
  const names = plan.entries.map(({ name }) => name);
  if (solver !== undefined && !names.includes(solver)) {
    throw new InputError(`"${revision.sweep}" has no solver "${solver}"; ${suggest(solver, names)}`);
  }
  const findings = await reportSweep(`${revision.sweep}@${revision.number}`, { db, figures: false, importance: false });
  const best = bestIn(findings, solver);
  if (!best)
    throw new InputError(
      `"${revision.sweep}" has no successful trial${solver ? ` of ${solver}` : ""}, so no winner to ablate`,
    );
  if (findings.provisional) log?.(`"${revision.sweep}" is not finished, so this is the path to its best so far`);
  const entry = names.indexOf(best.solver);
  const count = plan.entries[entry]!.deterministic ? 1 : (seeds ?? (plan.confirm ?? DEFAULT_CONFIRMATION).seeds);
  const average = findings.score === "mean rank" ? "mean" : findings.score;
  return { subject: { revision, entry, budget: findings.budget, seeds: count }, target: best.params, average };
}

function bestIn({ best, confirmed, ranking }: Findings, solver: string | undefined): Findings["best"] | undefined {
  const working = [...confirmed, ...ranking].filter(({ failed, trials }) => failed < trials);
  return [...(best ? [best] : []), ...working].find((row) => solver === undefined || row.solver === solver);
}

/** As the sweep ranks. A round without any result leaves the first. */
function bestOf(store: Store, revision: number, budget: Budget, stops: Stop[]): Stop {
  const [leader] = new StageReader(store, revision, "search").leadersOf({ entry: 0, budget }, 1);
  return stops.find(({ params }) => canonicalJson(params) === canonicalJson(leader?.params)) ?? stops[0]!;
}

function resultsAlong(
  store: Store,
  revision: number,
  path: Stop[],
  { average, instances, seeds }: Ablation,
): { table: Table | null; failed: number }[] {
  const tables = new Map(
    path.map(({ params }) => [paramsToJson(params), Array.from({ length: instances }, (): number[] => [])]),
  );
  const columns = ["params", "instance_position", "seed", average === "mean gap" ? "gap" : "value"];
  const rows = [...resultsOf(store, revision, columns).rows] as [string, number, number, number | null][];
  for (const [params, instance, , value] of rows.sort((a, b) => a[2] - b[2])) {
    if (value !== null) tables.get(params)![instance]!.push(value);
  }
  return [...tables.values()].map((table) => {
    const failed = instances * seeds - table.flat().length;
    const hasAverage = failed === 0 && (average !== "geometric mean" || table.every((row) => mean(row) > 0));
    return { table: hasAverage ? table : null, failed };
  });
}
