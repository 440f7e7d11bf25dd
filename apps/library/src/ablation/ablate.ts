import {
  AGGREGATES,
  type Aggregate,
  type Budget,
  canonicalJson,
  DEFAULT_CONFIRMATION,
  type Direction,
  InputError,
  type Params,
  paramsToJson,
  plainParams,
  quote,
  suggest,
  unmarked,
} from "@sweeplab/core";
import { type Findings, type PairVerdict, pairVerdict } from "@sweeplab/reporter";
import { findRevision, type Revision, resultsOf, StageReader, type Store } from "@sweeplab/store";
import { checkPrograms } from "@sweeplab/user-solvers";
import { withStore } from "../reading/open.ts";
import { parametersOf, reportSweep } from "../reading/report.ts";
import type { RunOptions, RunSummary } from "../running/run.ts";
import { type Average, type Estimated, Gains, type Table, type Unit, unitFor } from "./gains.ts";
import { measurePath } from "./measure.ts";
import {
  type Change,
  changesBetween,
  defaultOf,
  type MovedDefault,
  movedDefaults,
  nextStops,
  type Stop,
} from "./path.ts";
import { ablationOf, isAblation, MAX_ABLATION_SEEDS, type Purpose, runRound, type Subject } from "./rounds.ts";

export interface AblateOptions extends Omit<RunOptions, "fresh" | "maxTime"> {
  /** The entry whose best configuration to ablate. Default: the best one's. */
  solver?: string;
  /** Per configuration and instance. Default: as many as the sweep confirms with. */
  seeds?: number;
  /** How instances combine, in picking the winner and in measuring. Default: as the sweep file says. */
  aggregate?: Aggregate;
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
  /** Over the step before; above zero is better. For a geometric mean, the factor by which it is better. */
  gain: Estimated | null;
  /** Of the whole gain, as a fraction; null unless the winner beats the default. */
  share: Estimated | null;
}

export interface Ablation extends Pick<RunSummary, "state" | "ran" | "reused" | "failed" | "givenUp"> {
  sweep: string;
  /** The sweep that holds its trials. */
  storedAs: string;
  solver: string;
  /** Of a built-in solver: where the sweep's default is not the solver's own. */
  movedDefaults: MovedDefault[];
  budget: Budget;
  objective: { name: string; direction: Direction };
  /** What is measured. Null if there are no steps. */
  average: Average | null;
  instances: number;
  seeds: number;
  /** What the intervals allow to vary. */
  intervalsOver: Unit;
  /** From the default to the winner. Empty if they are the same, or if the run was interrupted. */
  steps: AblationStep[];
  /** The winner's over the default. */
  gain: Estimated | null;
  /** The winner against the default, as the report of `storedAs` has it. */
  verdict: PairVerdict | null;
}

/**
 * Runs the path from a solver's default configuration to its best one, each time making the change that gains most,
 * and measures what each change brings. The sweep itself stays as it is.
 */
export async function ablateSweep(sweep: string, options: AblateOptions = {}): Promise<Ablation> {
  const ablation = await ablateAsWritten(sweep, options);
  const plainChoice = (value: Change["to"]) => (value === null ? null : (unmarked(value) as Change["to"]));
  const plain = ({ parameter, from, to }: Change): Change => ({
    parameter,
    from: plainChoice(from),
    to: plainChoice(to),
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
  const { subject, target, score } = await subjectOf(sweep, options);
  const { revision, budget, seeds } = subject;
  const entry = revision.plan.entries[subject.entry]!;
  const instances = revision.plan.instances.length;
  // An irace project has no defaults, but names its own in its file of configurations.
  const source = (entry.solver.name === "irace" && entry.space.starts?.[0]) || defaultOf(entry.space);
  const ablation: Ablation = {
    sweep: revision.sweep,
    storedAs: ablationOf(revision.sweep),
    state: "finished",
    solver: entry.name,
    movedDefaults: movedDefaults(entry.space, source, parametersOf(entry.solver)),
    budget,
    objective: { name: revision.objective, direction: revision.direction },
    average: null,
    instances,
    seeds,
    intervalsOver: unitFor(instances, seeds),
    steps: [],
    gain: null,
    verdict: null,
    ran: 0,
    reused: 0,
    failed: 0,
    givenUp: [],
  };
  if (options.cores !== 0) checkPrograms([entry]);

  /** Undefined if the round was cut short. */
  async function round<T>(
    purpose: Purpose,
    stops: Stop[],
    read: (store: Store, revision: Revision) => T,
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
    return withStore(options, (store) => read(store, findRevision(store, `${summary.sweep}@${summary.revision}`)));
  }

  const path: Stop[] = [{ params: source, changed: [] }];
  for (;;) {
    const stops = nextStops(entry.space, source, target, path.at(-1)!);
    if (stops.length === 0) break;
    if (stops.length > 1) options.log?.(`step ${path.length}: trying ${stops.length} changes`);
    const best =
      stops.length > 1 ? await round("choose", stops, (store, { id }) => bestOf(store, id, budget, stops)) : stops[0];
    if (!best) return ablation;
    path.push(best);
  }
  if (path.length === 1) return ablation;

  options.log?.("measuring the path");
  const measured = await round("measure", path, (store, stored) => ({
    results: resultsAlong(store, stored.id, path, score === "mean gap" ? "gap" : "value", ablation),
    verdict: pairVerdict({ store, revision: stored, parametersOf: () => undefined }, path.at(-1)!.params, source),
  }));
  if (!measured) return ablation;
  const { results, verdict } = measured;
  const { average, tables } = measurePath(
    results.map(({ table }) => table),
    score,
    revision.direction,
  );
  // A rank is of the seeds' mean, so only instances can vary.
  const intervalsOver = average === "mean rank" ? "instances" : ablation.intervalsOver;
  const gains = new Gains(average, revision.direction, intervalsOver);
  const [first, last] = [tables[0] ?? null, tables.at(-1) ?? null];
  const gain = first && last && gains.between(first, last);
  const isClear = verdict?.isBetter === true && first !== null && last !== null && gains.isGain(first, last);
  const steps = path.map(({ params }, index): AblationStep => {
    const [before, table] = [tables[index - 1] ?? null, tables[index] ?? null];
    return {
      changes: changesBetween(entry.space, path[index - 1]?.params ?? params, params),
      params,
      value: table && gains.levelOf(table),
      failed: results[index]!.failed,
      gain: before && table && gains.between(before, table),
      share: isClear ? before && table && gains.shareOf([before, table], [first!, last!]) : null,
    };
  });
  return { ...ablation, average, intervalsOver, steps, gain, verdict };
}

async function subjectOf(
  sweep: string,
  options: AblateOptions,
): Promise<{ subject: Subject; target: Params; score: Findings["score"] | undefined }> {
  const { db, solver, seeds, log } = options;
  if (seeds !== undefined && !(Number.isInteger(seeds) && seeds >= 1 && seeds <= MAX_ABLATION_SEEDS)) {
    throw new InputError(`seeds: received ${quote(seeds)}; give a whole number from 1 to ${MAX_ABLATION_SEEDS}`);
  }
  if (options.aggregate !== undefined && !AGGREGATES.includes(options.aggregate)) {
    throw new InputError(`aggregate: received ${quote(options.aggregate)}; give one of ${AGGREGATES.join(", ")}`);
  }
  const revision = await withStore(options, (store) => findRevision(store, sweep));
  const { plan } = revision;
  const aggregate = options.aggregate ?? plan.aggregate;
  if (isAblation(plan)) throw new InputError(`"${revision.sweep}" is itself an ablation; name the sweep that it is of`);
  if (plan.objective.others) {
    const advice = "ablate a sweep that has one objective, with the point that you chose as its start";
    throw new InputError(`"${revision.sweep}" has several objectives, so a front and no winner; ${advice}`);
  }
  const names = plan.entries.map(({ name }) => name);
  if (solver !== undefined && !names.includes(solver)) {
    throw new InputError(`"${revision.sweep}" has no solver "${solver}"; ${suggest(solver, names)}`);
  }
  const findings = await reportSweep(`${revision.sweep}@${revision.number}`, {
    db,
    aggregate,
    figures: false,
    importance: false,
  });
  const best = bestIn(findings, solver);
  if (!best)
    throw new InputError(
      `"${revision.sweep}" has no successful trial${solver ? ` of ${solver}` : ""}, so no winner to ablate`,
    );
  if (findings.provisional) log?.(`"${revision.sweep}" is not finished, so this is the path to its best so far`);
  const entry = names.indexOf(best.solver);
  const count = plan.entries[entry]!.deterministic ? 1 : (seeds ?? (plan.confirm ?? DEFAULT_CONFIRMATION).seeds);
  const score = aggregate || findings.score === "mean gap" ? findings.score : undefined;
  return { subject: { revision, entry, budget: findings.budget, seeds: count, aggregate }, target: best.params, score };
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
  column: "gap" | "value",
  { instances, seeds }: Ablation,
): { table: Table | null; failed: number }[] {
  const tables = new Map(
    path.map(({ params }) => [paramsToJson(params), Array.from({ length: instances }, (): number[] => [])]),
  );
  const columns = ["params", "instance_position", "seed", column];
  const rows = [...resultsOf(store, revision, columns).rows] as [string, number, number, number | null][];
  for (const [params, instance, , value] of rows.sort((a, b) => a[2] - b[2])) {
    if (value !== null) tables.get(params)![instance]!.push(value);
  }
  return [...tables.values()].map((table) => {
    const failed = instances * seeds - table.flat().length;
    return { table: failed === 0 ? table : null, failed };
  });
}
