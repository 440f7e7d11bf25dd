import {
  InputError,
  isMarked,
  type Params,
  paramsFromJson,
  suggest,
  type Timeline,
  type TrialLog,
  textOf,
} from "@sweeplab/core";
import { problemNamed, type ReadOptions, solutionOf, storedSweepOf, withStore } from "@sweeplab/library/internal";
import {
  findRevision,
  findTrial,
  type ResultSelection,
  resultColumns,
  resultPage,
  revisionById,
  trialLogOf,
} from "@sweeplab/store";
import { orMissing } from "../refusal.ts";
import type { Definition, ResultRow, Trial } from "../schemas.ts";

/** A browser's JSON.parse would show 3.10 as 3.1. */
const spellingsOf = (params: Params): Record<string, string> =>
  Object.fromEntries(
    Object.entries(params).flatMap(([name, value]) => (isMarked(value) ? [[name, textOf(value)]] : [])),
  );

function parsed(row: Record<string, unknown>): ResultRow {
  const jsonOf = (column: string): unknown => JSON.parse((row[column] as string | null) ?? "null");
  const params = paramsFromJson(row.params as string);
  const parts = { params, spellings: spellingsOf(params), budget: jsonOf("budget"), metrics: jsonOf("metrics") };
  return { ...row, ...parts } as Record<string, unknown> as ResultRow;
}

export function pageOfResults(
  sweep: string,
  selection: ResultSelection,
  options: ReadOptions,
): Promise<{ rows: ResultRow[]; hasMore: boolean }> {
  return withStore(options, (store) => {
    const { sort, limit } = selection;
    const columns = resultColumns();
    if (sort !== undefined && !columns.includes(sort)) {
      throw new InputError(`results have no column "${sort}" to sort by; ${suggest(sort, columns)}`);
    }
    const rows = resultPage(store, findRevision(store, sweep).id, { ...selection, limit: limit + 1 });
    return { rows: rows.slice(0, limit).map(parsed), hasMore: rows.length > limit };
  });
}

export function definitionOf(sweep: string, options: ReadOptions): Promise<Definition> {
  return withStore(options, (store) => storedSweepOf(store, findRevision(store, sweep)));
}

/** A trial's row. An attempt that a later one has replaced comes without its metrics. */
export function describeTrial(id: number, options: ReadOptions): Promise<Trial> {
  return withStore(options, (store) => {
    const { trial, revision, solver, params, budget, instance, seed, status, value, error } = orMissing(() =>
      findTrial(store, id),
    );
    const { sweep, plan } = revisionById(store, revision);
    const [row] = resultPage(store, revision, { trial, solver, instance, order: "asc", limit: 1, offset: 0 });
    const hasChart = status === "ok" && problemNamed(plan.problem.name).chart !== undefined;
    const essentials = { trial, sweep, solver, params, budget, instance, seed, status, value, error };
    return { ...essentials, spellings: spellingsOf(params), ...(row && parsed(row)), hasChart };
  });
}

export function logOfTrial(trial: string, options: ReadOptions): Promise<TrialLog> {
  return withStore(options, (store) => orMissing(() => trialLogOf(store, trial)));
}

/** Runs the trial again unless its schedule is stored. */
export function timelineOf(id: number, options: ReadOptions): Promise<Timeline> {
  return withStore(options, async (store) => {
    orMissing(() => findTrial(store, id));
    const { problem, instance, solution } = await solutionOf(store, id);
    if (!problem.chart) throw new InputError(`trial ${id} has no schedule: its problem is ${problem.name}`);
    return problem.chart(instance, solution);
  });
}
