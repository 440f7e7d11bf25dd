// The dashboard's addresses. The server writes them into figures, so both sides take them from here.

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

export const trialLink = (trial: number | string): string => `#/trials/${trial}`;

/** The link that signs a browser in. A fragment never reaches a server or its log. */
export const tokenLink = (token: string): string => `#token=${token}`;

export const tokenIn = ({ hash }: { hash: string }): string | null => new URLSearchParams(hash.slice(1)).get("token");
