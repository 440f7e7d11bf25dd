import {
  DIVERGED,
  InputError,
  isMarked,
  type Params,
  paramsFromJson,
  type Timeline,
  type TrialLog,
  textOf,
} from "@sweeplab/core";
import { problemNamed, type ReadOptions, solutionOf, storedSweepOf, withStore } from "@sweeplab/library/internal";
import {
  CurveReader,
  checkColumnsExist,
  filesOfAttempt,
  findPlacedTrial,
  findRevision,
  placesOf,
  type ResultRow,
  type ResultSelection,
  resultColumnsOf,
  resultPage,
  revisionById,
  type TrialPlace,
  trialLogOf,
} from "@sweeplab/store";
import { orMissing } from "../refusal.ts";
import type { Definition } from "../schemas.ts";
import type { ResultColumn, ResultPage, Trial, TrialRow } from "../trial-schemas.ts";

/** A browser's JSON.parse would show 3.10 as 3.1. */
const spellingsOf = (params: Params): Record<string, string> =>
  Object.fromEntries(
    Object.entries(params).flatMap(([name, value]) => (isMarked(value) ? [[name, textOf(value)]] : [])),
  );

function parsed(row: ResultRow): TrialRow {
  const jsonOf = (column: string): unknown => JSON.parse((row[column] as string | null) ?? "null");
  const params = paramsFromJson(row.params as string);
  const parts = { params, spellings: spellingsOf(params), budget: jsonOf("budget"), metrics: jsonOf("metrics") };
  return { ...(row as TrialRow), ...(parts as Partial<TrialRow>) };
}

function withLastReport(row: TrialRow, curves: CurveReader): TrialRow {
  const last = row.status === "pruned" ? curves.at(row, Number(row.steps)) : undefined;
  return last ? { ...row, lastReported: { ...last, value: last.value === DIVERGED ? null : last.value } } : row;
}

export function pageOfResults(sweep: string, selection: ResultSelection, options: ReadOptions): Promise<ResultPage> {
  return withStore(options, (store) => {
    const { id } = orMissing(() => findRevision(store, sweep));
    checkColumnsExist(store, id, selection);
    const { rows, total } = resultPage(store, id, selection);
    const curves = new CurveReader(store);
    return {
      rows: rows.map((row) => withLastReport(parsed(row), curves)),
      total,
      hasMore: selection.offset + rows.length < total,
    };
  });
}

export function columnsOf(sweep: string, options: ReadOptions): Promise<ResultColumn[]> {
  return withStore(options, (store) =>
    resultColumnsOf(
      store,
      orMissing(() => findRevision(store, sweep)),
    ),
  );
}

export function definitionOf(sweep: string, options: ReadOptions): Promise<Definition> {
  return withStore(options, (store) => storedSweepOf(store, findRevision(store, sweep)));
}

export function describeTrial(id: number, place: TrialPlace, options: ReadOptions): Promise<Trial> {
  return withStore(options, (store) => {
    const { revision_id, latest, counts, ...row } = orMissing(() => findPlacedTrial(store, id, place));
    const isOk = row.status === "ok";
    const others = placesOf(store, id).filter((one) => one.counts && one.sweep !== row.sweep);
    return {
      ...parsed(row),
      revision: row.revision,
      isLatest: Boolean(latest),
      isResult: Boolean(counts),
      hasChart: isOk && problemNamed(revisionById(store, revision_id).plan.problem.name).chart !== undefined,
      files: isOk ? filesOfAttempt(store, id, "artifact").map(({ kind: _, ...file }) => file) : [],
      alsoIn: [...new Set(others.map(({ sweep }) => sweep))],
    };
  });
}

export function logOfTrial(trial: string, place: TrialPlace, options: ReadOptions): Promise<TrialLog> {
  return withStore(options, (store) => orMissing(() => trialLogOf(store, trial, place)));
}

/** Runs the trial again unless its schedule is stored. */
export function timelineOf(id: number, place: TrialPlace, options: ReadOptions): Promise<Timeline> {
  return withStore(options, async (store) => {
    const { sweep, status } = orMissing(() => findPlacedTrial(store, id, place));
    if (status !== "ok") throw new InputError(`trial ${id} has no schedule: its status in ${sweep} is ${status}`);
    const { problem, instance, solution } = await solutionOf(store, id);
    if (!problem.chart) throw new InputError(`trial ${id} has no schedule: its problem is ${problem.name}`);
    return problem.chart(instance, solution);
  });
}
