import { splitColumn } from "@sweeplab/core";
import { type SQL, sql } from "drizzle-orm";
import { resultColumns } from "./query.ts";
import {
  conditionsOf,
  filteredResults,
  orderBy,
  passesFilter,
  type ResultFilter,
  type ResultOrder,
  sortKeyOf,
} from "./result-filters.ts";
import type { Store } from "./store.ts";
import { REQUESTED_CELLS } from "./views/joins.ts";
import { configurationColumns, instanceColumns } from "./views/results.ts";
import { DONE_IN_CELL } from "./views/tallies.ts";

export type ResultSelection = ResultFilter & ResultOrder & { limit: number; offset: number };

export type ResultRow = Record<string, unknown>;

/** The columns that are the same for all of a request's trials on one instance, with the SQL that gives them. */
const CELL_COLUMNS = new Map([
  ...Object.entries({ ...configurationColumns, ...instanceColumns }).map(([name, [, from]]) => [name, from] as const),
  ["stage", "q.stage"],
  ["position", "q.position"],
  ["features", "i.features"],
  ["configuration_id", "c.id"],
]);

const looksOnlyAtCells = (filter: ResultFilter): boolean =>
  conditionsOf(filter).every(([key]) => CELL_COLUMNS.has(splitColumn(key).within ?? key));

/** Where the filter allows, this reads indexes alone, which is seven times quicker than reading each trial's row. */
function countResults({ db }: Store, revision: number, filter: ResultFilter): number {
  const cellColumns = [...CELL_COLUMNS].map(([name, from]) => `${from} AS "${name}"`).join(", ");
  const query = looksOnlyAtCells(filter)
    ? sql`SELECT coalesce(sum(done), 0) AS total FROM (
        SELECT ${sql.raw(`${cellColumns}, ${DONE_IN_CELL} AS done FROM revisions AS r ${REQUESTED_CELLS}`)}
        CROSS JOIN revision_entries AS e ON e.revision = r.id AND e.position = q.entry
        CROSS JOIN configurations AS c ON c.id = q.configuration
        CROSS JOIN instances AS i ON i.id = ri.instance
        WHERE r.id = ${revision}) WHERE ${passesFilter(revision, filter)}`
    : sql`SELECT count(*) AS total FROM ${filteredResults(revision, filter)}`;
  return db.get<{ total: number }>(query).total;
}

export const columnList = (names: string[]): SQL => sql.join(names.map(sql.identifier), sql`, `);

/** A page of the `results` view for any revision, and how many rows pass the filter. */
export function resultPage(
  store: Store,
  revision: number,
  selection: ResultSelection,
): { rows: ResultRow[]; total: number } {
  const { limit, offset } = selection;
  return store.read(() => {
    const found = store.db.all<ResultRow & { matches?: number | null }>(pageQuery(revision, selection));
    const isLast = found.length < limit && (found.length > 0 || offset === 0);
    const total = isLast ? offset + found.length : (found[0]?.matches ?? countResults(store, revision, selection));
    return { rows: found.map(({ matches: _, ...row }) => row), total };
  });
}

function pageQuery(revision: number, selection: ResultSelection): SQL {
  const { sort, order, limit, offset } = selection;
  const columns = columnList(resultColumns());
  const chosen = filteredResults(revision, selection);
  const page = sql`LIMIT ${limit} OFFSET ${offset}`;
  if (sort === undefined) return sql`SELECT ${columns} FROM ${chosen} ${page}`;

  // Sorting keys, and then looking up the page's rows, is four times quicker than sorting whole rows.
  const ordering = orderBy(sql`key`, order, sql`t, st, e, p`);
  // Counting on the way spares a second pass over the trials.
  const matches = looksOnlyAtCells(selection) ? sql`NULL` : sql`count(*) OVER ()`;
  return sql`
    WITH page AS (
      SELECT ${sortKeyOf(revision, sort)} AS key, trial AS t, stage AS st, entry AS e, configuration_id AS c,
        instance_position AS p, seed AS sd, ${matches} AS matches
      FROM ${chosen} ${ordering} ${page})
    SELECT ${columns}, matches FROM page CROSS JOIN _attempts
    WHERE revision_id = ${revision} AND (trial, stage, entry, configuration_id, instance_position, seed) = (t, st, e, c, p, sd)
    ${ordering}`;
}
