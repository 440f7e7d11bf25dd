// The service's answers, kept by TanStack Query under their route and input, so none can appear in another's place.
import { type Answer, type Arguments, type Input, isTransient, type Route } from "@sweeplab/server/client";
import {
  keepPreviousData,
  MutationCache,
  type Query,
  QueryClient,
  type UseQueryResult,
  useQuery,
} from "@tanstack/preact-query";
import { useEffect, useRef } from "preact/hooks";
import { api } from "./session.ts";

/** Runs record their progress once a second. */
export const LIVE_MS = 1000;

/** How soon a request is repeated that failed because the service was away or busy. */
const RECOVERY_MS = 3000;

export const queryClient: QueryClient = new QueryClient({
  // The service is often on this very host, so it may answer while the browser counts as offline.
  defaultOptions: { queries: { networkMode: "always", retry: false }, mutations: { networkMode: "always" } },
  // An action is over once the page shows its outcome.
  mutationCache: new MutationCache({
    onSettled: (_result, _error, _input, _context, { meta }) => (meta?.changesNothing ? undefined : refreshAll()),
  }),
});

/** Loads again whatever is in view, and waits for the status of sweeps alone, since analyses can take long. */
export async function refreshAll(): Promise<void> {
  const isStatus = ({ queryKey: [route] }: Query): boolean => route === "/sweep-page" || route === "/sweeps/{sweep}";
  void queryClient.invalidateQueries({ predicate: (query) => !isStatus(query) });
  await queryClient.invalidateQueries({ predicate: isStatus });
}

/** Drops the kept answers about the results under a name, for when another sweep has taken that name. */
export function forgetResults(name: string): void {
  const isAbout = ({ queryKey: [route, input] }: Query): boolean =>
    route !== "/sweeps/{sweep}" && (Object(input) as { path?: { sweep?: string } }).path?.sweep?.split("@")[0] === name;
  void queryClient.resetQueries({ predicate: isAbout });
}

export interface Loading {
  /** Loads again this often, while the page is in view. */
  everyMs?: number | undefined;
  /** Loads again when this changes, and shows the earlier answer meanwhile. */
  version?: unknown;
  /** Shows the answer to the earlier input, dimmed, until the next arrives. It suits the pages of one table. */
  keepsPrevious?: boolean;
  enabled?: boolean;
}

function useLoaded<Data>(
  key: unknown[],
  load: (signal: AbortSignal, query: Query) => Promise<Data>,
  { everyMs, version, keepsPrevious, enabled }: Loading = {},
): UseQueryResult<Data> {
  const result = useQuery({
    queryKey: key,
    queryFn: ({ signal, queryKey }) => load(signal, queryClient.getQueryCache().find({ queryKey })!),
    refetchInterval: ({ state: { error } }) => everyMs ?? (isTransient(error) && RECOVERY_MS),
    placeholderData: keepsPrevious ? keepPreviousData : undefined,
    enabled,
  });
  const loadedVersion = useRef(version);
  // A request under way may predate the change, so another follows it. Cancelling it could keep a slow route from ever
  // answering.
  const isBehind = loadedVersion.current !== version && enabled !== false && !result.isFetching;
  useEffect(() => {
    if (!isBehind) return;
    loadedVersion.current = version;
    void result.refetch();
  });
  return result;
}

/** The ETag of each kept answer that came with one. An answer that has not changed is then not sent again. */
const tags = new WeakMap<Query, string>();

/** The JSON that a route gives: `useAnswer("/sweeps/{sweep}", { path: { sweep } }, { everyMs: LIVE_MS })`. */
export function useAnswer<R extends Route<"get">>(
  route: R,
  ...[input, loading]: Arguments<Input<"get", R>, [loading?: Loading]>
): UseQueryResult<Answer<"get", R>> {
  const load = async (signal: AbortSignal, query: Query): Promise<Answer<"get", R>> => {
    const response = await api.send("get", route, { ...input!, signal, knownTag: tags.get(query) });
    if (response.status === 304) return query.state.data as Answer<"get", R>;
    const answer = await response.json();
    const tag = response.headers.get("ETag");
    if (tag !== null && !signal.aborted) tags.set(query, tag);
    return answer;
  };
  return useLoaded([route, input ?? {}], load, loading);
}

/** The text that a route gives, such as a figure's SVG. */
export function useText<R extends Route<"get">>(
  route: R,
  input: Input<"get", R>,
  loading?: Loading,
): UseQueryResult<string> {
  const load = async (signal: AbortSignal): Promise<string> =>
    (await api.send("get", route, { ...input, signal })).text();
  return useLoaded([route, input, "text"], load, loading);
}
