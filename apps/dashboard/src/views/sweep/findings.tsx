import { counted } from "@sweeplab/reporter/progress";
import type { Overview, Sweep } from "@sweeplab/server/client";
import { type UseQueryResult, useQuery } from "@tanstack/preact-query";
import type { JSX } from "preact";
import { Empty, Loaded, Loading } from "../../components/states.tsx";
import { type Loading as LoadingOptions, useAnswer } from "../../data.ts";
import { BestFiles } from "./best-files.tsx";
import { useHeld } from "./findings/use-held.ts";

const REFRESH_MS = 2000;

/** The chart library is larger than the rest of the dashboard, so it loads while the sweep is analysed. */
const TABS_CODE = {
  queryKey: ["view", "findings"],
  queryFn: () => import("./findings/tabs.tsx"),
  staleTime: "static",
} as const;

interface FindingsProps {
  reference: string;
  sweep: Sweep;
  tab: string;
}

/** The tabs that show the sweep's report. */
export function Findings(props: FindingsProps): JSX.Element {
  if (props.sweep.done > 0) return <LiveFindings {...props} />;
  return (
    <Empty title="No trial has finished yet">
      <p>The ranking and figures appear with the first results.</p>
    </Empty>
  );
}

/** Starts what these tabs need while the sweep's status is still on its way, which takes a moment for a large one. */
export function useFindingsAhead(reference: string, enabled: boolean): void {
  useOverview(reference, { enabled });
  useQuery({ ...TABS_CODE, enabled });
}

const useOverview = (sweep: string, loading: LoadingOptions): UseQueryResult<Overview> =>
  useAnswer("/sweeps/{sweep}/overview", { path: { sweep }, query: { first: "sample" } }, loading);

function LiveFindings({ reference, sweep, tab }: FindingsProps): JSX.Element {
  const resource = useOverview(reference, { everyMs: REFRESH_MS, version: `${sweep.revision} ${sweep.state}` });
  const code = useQuery(TABS_CODE);
  const shown = useHeld(resource.data);
  return (
    <Loaded resource={resource} activity={`Analysing ${counted(sweep.done, "trial")}`}>
      {(latest) => (
        <>
          <Basis overview={shown ?? latest} sweep={sweep} />
          {tab === "" && <BestFiles reference={reference} sweep={sweep} />}
          <Loaded resource={code}>
            {({ default: Tabs }) => <Tabs reference={reference} overview={shown ?? latest} tab={tab} />}
          </Loaded>
        </>
      )}
    </Loaded>
  );
}

/** Says what the findings rest on, unless that is all of the sweep. */
function Basis({
  overview: { sample, provisional, trials },
  sweep,
}: {
  overview: Overview;
  sweep: Sweep;
}): JSX.Element | null {
  if (sample !== undefined) {
    const meanwhile = `Meanwhile, this shows ${counted(sample, "configuration")}: the best, and an even sample of the rest`;
    return <Loading>{`Analysing ${counted(sweep.done, "trial")}. ${meanwhile}`}</Loading>;
  }
  if (!provisional) return null;
  const unpruned = sweep.pruned > 0 ? ` that ${trials === 1 ? "was" : "were"} not pruned` : "";
  const basis =
    trials === 0
      ? "No trial has run to its end"
      : `From the first ${trials === 1 ? "trial" : counted(trials, "trial")}${unpruned}`;
  return (
    <p class="note">
      <span class="badge provisional">provisional</span> {basis}
      {sweep.state === "running" ? "; this fills in as the sweep runs." : "; the rest are missing."}
    </p>
  );
}
