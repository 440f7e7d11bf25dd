// What the table of trials shows. All of it is in the address.

import {
  type Condition,
  type ResultColumn,
  type Search,
  type TrialsView,
  trialsSearch,
  type Where,
  whereFromJson,
} from "@sweeplab/server/client";
import { offsetIn } from "../../../address.ts";

export const PAGE_SIZES = [25, 100, 500] as const;

export interface View extends TrialsView {
  where: Where;
  offset: number;
  limit: number;
  /** The keys of the columns, if the user has chosen them. */
  columns?: string[];
  /** Why the address's filter cannot be read. */
  mistake?: Error;
}

/** As in the API, `?status=failed` is short for a condition. */
const SHORTHANDS = ["stage", "solver", "instance", "status"];

function whereIn(search: URLSearchParams): Pick<View, "where" | "mistake"> {
  const short = [...search].filter(([key]) => SHORTHANDS.includes(key)).map(([key, value]) => [key, { in: [value] }]);
  try {
    return { where: { ...Object.fromEntries(short), ...whereFromJson(search.get("where") ?? "{}") } };
  } catch (error) {
    return { where: {}, mistake: new Error(`The filter in this address cannot be read: ${(error as Error).message}`) };
  }
}

function columnsIn(search: URLSearchParams): string[] | undefined {
  try {
    return JSON.parse(search.get("columns") ?? "").map(String);
  } catch {
    return undefined;
  }
}

export function viewIn(search: URLSearchParams): View {
  return {
    ...whereIn(search),
    params: search.get("params") ?? undefined,
    configurations: search.get("configurations")?.split(",").map(Number),
    label: search.get("label") ?? undefined,
    sort: search.get("sort") ?? undefined,
    order: search.get("order") === "desc" ? "desc" : undefined,
    offset: offsetIn(search),
    limit: PAGE_SIZES.find((size) => size === Number(search.get("limit"))) ?? PAGE_SIZES[0],
    columns: columnsIn(search),
  };
}

/** The filters and the order, as the page of results and the export both take them. */
export const selectionOf = ({ where, params, configurations, sort, order }: View) =>
  trialsSearch({ where, params, configurations, sort, order });

export const isFiltered = ({ where, params, configurations, mistake }: View): boolean =>
  Object.keys(where).length > 0 || (params ?? configurations ?? mistake) !== undefined;

/** A figure's link asks for "no budget" where its trials have none. In a sweep without budgets, that says nothing. */
export function withoutIdleBudget(view: View, columns: ResultColumn[]): View {
  const { budget, ...others } = view.where;
  const isIdle = budget?.absent && !columns.some(({ key }) => key === "budget");
  return isIdle ? { ...view, where: others } : view;
}

/** The changes to the address that give it these conditions. */
const withWhere = (where: Where): Search => ({
  ...Object.fromEntries(SHORTHANDS.map((key) => [key, null])),
  where: trialsSearch({ where }).where,
  offset: null,
});

export function withCondition({ where }: View, key: string, condition: Condition | undefined): Search {
  const { [key]: _, ...others } = where;
  return withWhere(condition ? { ...where, [key]: condition } : others);
}

export const WITHOUT_CONFIGURATIONS: Search = { params: null, configurations: null, label: null, offset: null };

export const WITHOUT_FILTERS: Search = { ...withWhere({}), ...WITHOUT_CONFIGURATIONS };
