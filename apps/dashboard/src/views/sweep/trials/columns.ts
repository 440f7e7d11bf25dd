import type { ResultColumn, TrialRow } from "@sweeplab/server/client";
import { cellOf } from "../../trial/cells.ts";
import type { View } from "./view.ts";

export const KIND_TITLES: Record<ResultColumn["kind"], string> = {
  trial: "Trial",
  parameter: "Parameters",
  metric: "Metrics",
  setting: "Setting",
  effort: "Effort",
};

/** The most parameters, and the most metrics, that are shown unasked. */
const MAX_USUAL = 12;

const RARELY_WANTED = ["position", "lower_bound", "iterations", "stopped", "worker"];

const varies = ({ values, mayBeAbsent }: ResultColumn): boolean => values?.length !== 1 || mayBeAbsent;

/** What tells the trials apart, with any column that they are filtered or sorted by. */
function usualKeys(all: ResultColumn[], view: View, rows: TrialRow[], objective: string): string[] {
  const ofKind = (wanted: ResultColumn["kind"]): ResultColumn[] =>
    all.filter(({ kind, key }) => kind === wanted && !RARELY_WANTED.includes(key));
  // The service does not know which of the built-in columns a sweep fills.
  const isFilled = ({ key, name }: ResultColumn): boolean =>
    key !== name || rows.some((row) => cellOf(row, key) !== undefined);
  const parameters = ofKind("parameter");
  // The objective is in the column "value" already.
  const metrics = ofKind("metric").filter((column) => column.name !== objective && isFilled(column));
  const usual = [
    ...ofKind("trial"),
    ...ofKind("setting").filter(varies),
    ...(parameters.length > MAX_USUAL ? parameters.filter(varies) : parameters).slice(0, MAX_USUAL),
    ...metrics.slice(0, MAX_USUAL),
    ...ofKind("effort").filter(isFilled),
  ];
  const filtered = all.filter((column) => Object.hasOwn(view.where, column.key) && varies(column));
  return [...[...usual, ...filtered].map(({ key }) => key), view.sort ?? ""];
}

export function shownColumns(all: ResultColumn[], view: View, rows: TrialRow[], objective: string): ResultColumn[] {
  const keys = new Set(view.columns ?? usualKeys(all, view, rows, objective));
  return all.filter(({ key }) => key === "trial" || keys.has(key));
}
