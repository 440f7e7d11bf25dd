import { isMissing, type Trial } from "@sweeplab/server/client";
import { useEffect } from "preact/hooks";
import { changeSearch } from "../../address.ts";
import { useAnswer } from "../../data.ts";

export const referenceOf = ({ sweep, revision, isLatest }: Trial): string =>
  isLatest ? sweep : `${sweep}@${revision}`;

/**
 * A trial's number outlasts the name of its sweep. When `error` says that the address finds nothing, this moves it to
 * the sweep that has the trial now. "gone" means that none has.
 */
export function usePresentSweep(
  trial: number | null,
  sweep: string | undefined,
  error: unknown,
): "seeking" | "gone" | undefined {
  const isLost = trial !== null && isMissing(error);
  const found = useAnswer("/trials/{trial}", { path: { trial: trial ?? 0 } }, { enabled: isLost });
  const present = isLost && found.isSuccess && !found.isFetching ? referenceOf(found.data) : undefined;
  useEffect(() => {
    if (present !== undefined && present !== sweep)
      changeSearch({ sweep: present, stage: null, solver: null, instance: null }, { replace: true });
  }, [present, sweep]);
  if (!isLost || (present !== undefined && present === sweep)) return undefined;
  return isMissing(found.error) ? "gone" : found.isError ? undefined : "seeking";
}
