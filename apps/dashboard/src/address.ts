// Addresses live in the fragment, so the dashboard works under any prefix that a proxy gives it.
import { type Search, searchOf, tokenIn } from "@sweeplab/server/client";
import { useEffect } from "preact/hooks";
import { Observable, useObservable } from "./observable.ts";

export interface Address {
  path: string[];
  search: URLSearchParams;
  /** Names the entry of the browser's history, also after Back and after a reload. */
  visit: string;
}

function currentVisit(): string {
  if (typeof history.state?.visit !== "string") history.replaceState({ visit: Math.random().toString(36) }, "");
  return history.state.visit;
}

function currentAddress(): Address {
  const [path = "", ...query] = location.hash.replace(/^#\/?/, "").split("?");
  const rest = { search: new URLSearchParams(query.join("?")), visit: currentVisit() };
  try {
    return { path: path.split("/").map(decodeURIComponent), ...rest };
  } catch {
    return { path: [path], ...rest };
  }
}

export const address = new Observable(currentAddress());

/**
 * Follows links, the address bar and Back. The link that `serve` prints holds a token, which goes to `onToken`. That
 * link is then replaced by the page that was open, so the token stays out of the history.
 */
export function followAddress(onToken: (token: string) => void): void {
  let shown = "#/";
  address.subscribe(() => {
    shown = location.hash || "#/";
  });
  const follow = (): void => {
    const token = tokenIn(location);
    if (token !== null) history.replaceState({ visit: address.value.visit }, "", shown);
    address.set(currentAddress());
    if (token !== null) onToken(token);
  };
  addEventListener("popstate", follow);
  follow();
}

/** Goes to a link of the dashboard. With `replace`, Back does not return to the address that is left. */
export function navigate(link: string, { replace = false } = {}): void {
  if (replace) history.replaceState(history.state, "", link);
  else if (link !== location.hash) history.pushState(null, "", link);
  address.set(currentAddress());
}

/** Unlike `searchOf`, this keeps every value of a key that has several, as a brush's can. */
export const withQuery = (link: string, search: URLSearchParams): string =>
  search.size > 0 ? `${link}?${search}` : link;

/** The present address with other values after its "?". Null removes a value. */
export const linkWith = (changes: Search): string =>
  (location.hash.split("?")[0] || "#/") + searchOf({ ...Object.fromEntries(address.value.search), ...changes });

/** Keeps a view's state in the address. Use `replace` for typing and dragging, which Back should not retrace. */
export const changeSearch = (changes: Search, options?: { replace?: boolean }): void =>
  navigate(linkWith(changes), options);

export const useSearch = (): URLSearchParams => useObservable(address).search;

/** How many rows come before the page of a list. */
export const offsetIn = (search: URLSearchParams): number => Math.max(0, Math.floor(Number(search.get("offset"))) || 0);

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · sweeplab`;
  }, [title]);
}
