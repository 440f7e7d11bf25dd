// The dashboard's addresses, and the query strings that they share with the API.
import { type Where, whereToJson } from "@sweeplab/core/result-filter";

export type Search = Record<string, string | number | boolean | readonly string[] | null | undefined>;

/** "?a=1&b=2", without the values that are absent. */
export function searchOf(search: Search): string {
  const given = Object.entries(search).filter(([, value]) => value !== undefined && value !== null);
  return given.length === 0
    ? ""
    : `?${new URLSearchParams(given.map(([key, value]): [string, string] => [key, String(value)]))}`;
}

export const sweepLink = (sweep: string, tab = "", search: Search = {}): string =>
  `#/sweeps/${encodeURIComponent(sweep)}${tab && `/${tab}`}${searchOf(search)}`;

/** Which trials a sweep's table shows, and in what order. All that is given must hold. */
export interface TrialsView {
  /**
   * Conditions by column, such as `{ stage: { in: ["search"] }, "params.rate": { min: 0.01, max: 0.1 } }`.
   * A size is `"features.tasks"`, a metric of the solver's own is `"metrics.loss"`, and a `budget` is its JSON text.
   */
  where?: Where;
  /** All of a configuration's parameters, as in the `params` column. */
  params?: string;
  /** Ids in the store. */
  configurations?: readonly number[];
  /** Says in words what `params` and `configurations` select. */
  label?: string;
  sort?: string;
  order?: "asc" | "desc";
}

/** As the table's address and the API both take it. */
export const trialsSearch = ({ where = {}, configurations, ...rest }: TrialsView) => ({
  where: Object.keys(where).length > 0 ? whereToJson(where) : undefined,
  configurations: configurations?.join(","),
  ...rest,
});

export const trialsLink = (sweep: string, view: TrialsView = {}): string =>
  sweepLink(sweep, "trials", trialsSearch(view));

/** Sweeps share trials, so give the sweep where there is one. The rest tells apart rows of one sweep that share a trial. */
export const trialLink = (
  trial: number | string,
  place: { sweep?: string; stage?: string; solver?: string; instance?: string } = {},
): string => `#/trials/${trial}${searchOf(place)}`;

export const comparisonLink = (sweep: string, trials: readonly number[]): string =>
  `#/compare${searchOf({ sweep, trials: trials.join(",") })}`;

/** `draft` names a kept draft. `from` (a stored sweep) or `example` say what to start with if there is none. */
export const editorLink = (search: { draft?: string; from?: string | null; example?: string | null }): string =>
  `#/new${searchOf(search)}`;

/** The link that signs a browser in. A fragment never reaches a server or its log. */
export const tokenLink = (token: string): string => `#token=${token}`;

export const tokenIn = ({ hash }: { hash: string }): string | null => new URLSearchParams(hash.slice(1)).get("token");
