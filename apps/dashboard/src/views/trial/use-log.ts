import type { TrialLog } from "@sweeplab/server/client";
import type { UseQueryResult } from "@tanstack/preact-query";
import { useRef, useState } from "preact/hooks";
import { LIVE_MS, useAnswer } from "../../data.ts";

/** Whose view of a trial is shown, as `trialLink` writes it. */
export interface Place {
  sweep?: string;
  stage?: "search" | "confirm";
  solver?: string;
  instance?: string;
}

export const placeIn = (search: URLSearchParams): Place =>
  Object.fromEntries([...search].filter(([key]) => ["sweep", "stage", "solver", "instance"].includes(key)));

/** A search may let a pruned trial carry on. */
const mayChange = ({ state, status, isWanted }: TrialLog): boolean =>
  state !== "finished" || (isWanted && status === "pruned");

/** Follows a trial's log and steps. `shown` outlasts a time in which the trial is neither running nor stored. */
export function useLog(trial: string, place: Place): { resource: UseQueryResult<TrialLog>; shown?: TrialLog } {
  const [isLive, setIsLive] = useState(false);
  const resource = useAnswer(
    "/trials/{trial}/log",
    { path: { trial }, query: place },
    { everyMs: isLive ? LIVE_MS : undefined },
  );
  const { data } = resource;
  if (data && mayChange(data) !== isLive) setIsLive(!isLive);
  const shown = useRef<TrialLog>();
  if (data && data.state !== "missing") shown.current = data;
  return { resource, shown: shown.current };
}
