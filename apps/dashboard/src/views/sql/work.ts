// What the console holds. Each entry of the browser's history has its own text and result.
import { type Preview, searchOf } from "@sweeplab/server/client";
import { skipToken, type UseQueryResult, useQuery } from "@tanstack/preact-query";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { address, navigate } from "../../address.ts";
import { Observable, useObservable } from "../../observable.ts";
import { api } from "../../session.ts";
import { keepInTab, keptInTab } from "../../tab-storage.ts";

const SHOWN_ROWS = 500;

/** A larger result would crowd drafts out of the tab's storage. Its query is run again after a reload. */
const MAX_KEPT_CHARACTERS = 2_000_000;

const RESULTS_KEPT_MS = 3_600_000;

/** One press of Run. */
export interface Run {
  sql: string;
  startedAt: number;
}

interface Work {
  text: string;
  run?: Run | undefined;
}

export type Result = Preview & Run & { seconds: number };

function keep(work: Work): void {
  keepInTab(`sql ${address.value.visit}`, work);
  keepInTab("sql latest", work);
}

/** A query from a link waits for the user to run it, since any site can link here. */
export function useWork(firstText: string): Work & { edit(text: string): void; start(sql: string): void } {
  const { visit, search } = useObservable(address);
  const state = useMemo(() => {
    const linked = search.get("q");
    const fresh = linked === null ? keptInTab<Work>("sql latest") : { text: linked };
    return new Observable(keptInTab<Work>(`sql ${visit}`) ?? fresh ?? { text: firstText });
  }, [visit]);
  const work = useObservable(state);
  useLayoutEffect(() => keep(work), [work]);

  function start(sql: string): void {
    const { text, run } = state.value;
    const isTyped = text === sql;
    // Back then shows the earlier query with its own rows.
    if (isTyped && run) keep({ text: run.sql, run });
    navigate(`#/sql${searchOf({ q: sql })}`, { replace: isTyped && !run });
    const next = { text: sql, run: { sql, startedAt: Date.now() } };
    keep(next);
    state.set(next);
  }
  return { ...work, edit: (text) => state.set({ ...state.value, text }), start };
}

async function resultOf(run: Run, signal: AbortSignal): Promise<Result> {
  const sentAt = performance.now();
  const preview = await api.post("/query/preview", { body: { sql: run.sql, limit: SHOWN_ROWS }, signal });
  const result = { ...preview, ...run, seconds: (performance.now() - sentAt) / 1000 };
  if (JSON.stringify(result).length <= MAX_KEPT_CHARACTERS) keepInTab("sql result", result);
  return result;
}

/** A run's rows do not change once they have arrived. */
export function useResult(run: Run | undefined): UseQueryResult<Result> {
  return useQuery({
    queryKey: ["sql", run],
    queryFn: run ? ({ signal }) => resultOf(run, signal) : skipToken,
    initialData() {
      const kept = keptInTab<Result>("sql result");
      return kept && kept.startedAt === run?.startedAt ? kept : undefined;
    },
    staleTime: "static",
    gcTime: RESULTS_KEPT_MS,
  });
}
