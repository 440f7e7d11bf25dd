import type { ResultColumn, ResultPage, Sweep } from "@sweeplab/server/client";
import type { UseQueryResult } from "@tanstack/preact-query";
import { useEffect, useState } from "preact/hooks";
import { LIVE_MS, type Loading, useAnswer } from "../../../data.ts";
import { selectionOf, type View } from "./view.ts";

/** A request that is given up costs the service a process, so none is sent between quick keys. */
const TYPING_PAUSE_MS = 250;

/** Sorting, filtering and listing columns each read all trials, so a larger sweep is asked less often. */
function liveLoading({ revision, state, done, failed }: Sweep, slowness: number): Loading {
  if (state !== "running") return { version: `${revision} ${done} ${failed}` };
  const size = done < 5000 ? 1 : done < 50_000 ? 4 : done < 500_000 ? 15 : 60;
  return { version: `${revision} running ${done > 0}`, everyMs: LIVE_MS * size * slowness };
}

export const useColumns = (reference: string, sweep: Sweep): UseQueryResult<ResultColumn[]> =>
  useAnswer("/sweeps/{sweep}/columns", { path: { sweep: reference } }, liveLoading(sweep, 3));

/** `isBehind` while the page is still that of an earlier view. */
export function usePage(
  reference: string,
  sweep: Sweep,
  view: View,
  isTyping: boolean,
): { page: UseQueryResult<ResultPage>; isBehind: boolean } {
  const wanted = { ...selectionOf(view), offset: view.offset, limit: view.limit };
  const [settled, setSettled] = useState(wanted);
  const wantedText = JSON.stringify(wanted);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(wanted), isTyping ? TYPING_PAUSE_MS : 0);
    return () => clearTimeout(timer);
  }, [wantedText]);
  const query = isTyping ? settled : wanted;
  const page = useAnswer(
    "/sweeps/{sweep}/results",
    { path: { sweep: reference }, query },
    { ...liveLoading(sweep, 1), keepsPrevious: true, enabled: !view.mistake },
  );
  return { page, isBehind: page.isPlaceholderData || JSON.stringify(query) !== wantedText };
}
