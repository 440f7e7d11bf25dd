// The rows of an export, with a column for each parameter and metric.
import { paramsFromJson, parseWithNumerals } from "@sweeplab/core";
import {
  decodeTrace,
  instancesOf,
  jsonKeysOf,
  type ResultFilter,
  type ResultOrder,
  type Revision,
  type Rows,
  resultColumns,
  resultsOf,
  SCHEDULING_COLUMNS,
  type Store,
  stepMetricsOf,
  stepRowsOf,
} from "@sweeplab/store";

export type FlatContent = "results" | "traces" | "steps";
export type Selection = ResultFilter & ResultOrder;

export const TRIAL_COLUMNS = [
  "trial",
  "sweep",
  "stage",
  "configuration",
  "solver",
  "params",
  "budget",
  "instance",
  "seed",
];
const POINT_COLUMNS = ["seconds", "evaluations", "iterations", "value"] as const;

export function flatRows(
  store: Store,
  revision: Revision,
  content: FlatContent = "results",
  selection: Selection = {},
): Rows {
  const { id } = revision;
  const rowsOf = {
    results: () => withRanking(resultRows(store, revision, selection), revision),
    traces: () => traceRows(store, id, selection),
    steps: () => spread(stepRowsOf(store, id, TRIAL_COLUMNS, selection), "metrics", stepMetricsOf(store, id)),
  };
  // Columns are left out last, so that a parameter or metric has the same heading in every sweep's export.
  return without(
    spread(rowsOf[content](), "params", jsonKeysOf(store, id, "params")),
    unusedColumns(store, revision, content),
  );
}

/** The columns that a sweep of `problem: custom` leaves empty. */
function unusedColumns(store: Store, { id, plan }: Revision, content: FlatContent): string[] {
  if (plan.problem.name !== "custom") return [];
  const budget = plan.budgets.every((one) => Object.keys(one).length === 0) ? ["budget"] : [];
  if (content !== "results") return budget;
  const reported = jsonKeysOf(store, id, "metrics");
  return [
    ...budget,
    ...(plan.instances.some(({ group }) => group) ? [] : ["group"]),
    ...SCHEDULING_COLUMNS,
    ...["evaluations", "iterations"].filter((name) => !reported.includes(name)),
  ];
}

function without({ columns, rows }: Rows, unused: readonly string[]): Rows {
  if (unused.length === 0) return { columns, rows };
  const kept = [...columns.keys()].filter((at) => !unused.includes(columns[at]!));
  function* narrowed(): Generator<unknown[]> {
    for (const row of rows) yield kept.map((at) => row[at]);
  }
  return { columns: kept.map((at) => columns[at]!), rows: narrowed() };
}

function resultRows(store: Store, { id, plan }: Revision, selection: Selection): Rows {
  const always = resultColumns().filter((column) => !["position", "steps", "features"].includes(column));
  // A column that would be empty is left out, since it could take the name of a user's parameter.
  const features = new Set(instancesOf(store, id).flatMap((instance) => Object.keys(instance.features ?? {})));
  const columns = [
    ...always,
    ...(plan.search.strategy === "grid" ? [] : ["position"]),
    ...(plan.entries.some(({ solver }) => solver.steps) ? ["steps"] : []),
    "features",
  ];
  const rows = spread(
    resultsOf(store, id, columns, selection),
    "features",
    [...features.values()].filter((name) => !always.includes(name)),
  );
  return spread(rows, "metrics", jsonKeysOf(store, id, "metrics"));
}

/** Without these, whoever reads the file could not tell the best configuration from the worst. */
function withRanking({ columns, rows }: Rows, { direction, aggregate }: Revision): Rows {
  const added = { ...(aggregate && { objective_aggregate: aggregate }), objective_direction: direction };
  const values = Object.values(added);
  function* extended(): Generator<unknown[]> {
    for (const row of rows) yield [...row, ...values];
  }
  return { columns: [...columns, ...Object.keys(added)], rows: extended() };
}

function traceRows(store: Store, revision: number, selection: Selection): Rows {
  function* rows(): Generator<unknown[]> {
    for (const row of resultsOf(store, revision, [...TRIAL_COLUMNS, "trace"], selection).rows) {
      const trace = row.pop() as Buffer | null;
      for (const point of trace ? decodeTrace(trace) : []) yield [...row, ...POINT_COLUMNS.map((name) => point[name])];
    }
  }
  return { columns: [...TRIAL_COLUMNS, ...POINT_COLUMNS], rows: rows() };
}

/** Replaces a column of JSON objects by a column per key. A key that is some other column's name gets a prefix. */
export function spread({ columns, rows }: Rows, column: string, keys: string[]): Rows {
  const at = columns.indexOf(column);
  const names = keys.map((key) => (columns.includes(key) ? `${column}.${key}` : key));
  // A choice that is null is spelled out, since an empty cell stands for an inactive parameter.
  const parse = column === "params" ? paramsFromJson : parseWithNumerals;
  const cellsOf = (text: unknown): unknown[] => {
    const values = new Map(Object.entries(parse((text as string | null) ?? "{}") as object));
    return keys.map((key) => values.get(key)).map((value) => (typeof value === "boolean" ? String(value) : value));
  };
  function* spreadRows(): Generator<unknown[]> {
    // A configuration's rows come together, and share their parameters.
    let last: { text: unknown; cells: unknown[] } | undefined;
    for (const row of rows) {
      if (!last || last.text !== row[at]) last = { text: row[at], cells: cellsOf(row[at]) };
      yield row.toSpliced(at, 1, ...last.cells);
    }
  }
  return { columns: columns.toSpliced(at, 1, ...names), rows: spreadRows() };
}
