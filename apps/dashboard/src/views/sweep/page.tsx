import { isMissing, sweepLink } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useTitle } from "../../address.ts";
import { Loaded } from "../../components/states.tsx";
import { forgetResults, LIVE_MS, useAnswer } from "../../data.ts";
import { Definition } from "./definition.tsx";
import { Findings, useFindingsAhead } from "./findings.tsx";
import { Gone, Unknown } from "./gone.tsx";
import { Header } from "./header.tsx";
import { Progress } from "./progress.tsx";
import { Trials } from "./trials.tsx";

const TABS = {
  "": "Overview",
  figures: "Figures",
  statistics: "Statistics",
  trials: "Trials",
  definition: "Definition",
};

interface SweepProps {
  name: string;
  tab: string;
  search: URLSearchParams;
}

export function SweepView({ name, tab, search }: SweepProps): JSX.Element {
  useTitle(name);
  const status = useAnswer("/sweeps/{sweep}", { path: { sweep: name } }, { everyMs: LIVE_MS });
  const { data, error, isFetchedAfterMount } = status;
  useFindingsAhead(name, status.isPending && tab !== "trials" && tab !== "definition");

  // The page keeps to the sweep that it opened on, so that no button acts on another that has taken the name since.
  const [opened, setOpened] = useState<number>();
  if (opened === undefined && isFetchedAfterMount && status.isSuccess) setOpened(status.data.id);
  const lastId = useRef(data?.id);
  useLayoutEffect(() => {
    if (data && lastId.current !== undefined && lastId.current !== data.id) forgetResults(data.name);
    lastId.current = data?.id;
  }, [data?.id]);
  if (data && isMissing(error)) return <Gone reference={name} id={opened ?? data.id} />;
  if (data && opened !== undefined && opened !== data.id)
    return <Gone reference={name} id={opened} onShowOther={() => setOpened(data.id)} />;
  return (
    <Loaded resource={status} missing={(reason) => <Unknown reference={name} reason={reason} />}>
      {(sweep) => (
        <>
          <Header key={sweep.id} sweep={sweep} />
          <Progress sweep={sweep} listsRunning={tab !== "trials"} />
          <nav class="tabs" aria-label="Parts of the sweep">
            {Object.entries(TABS).map(([key, label]) => (
              <a key={key} href={sweepLink(name, key)} aria-current={key === tab ? "page" : undefined}>
                {label}
              </a>
            ))}
          </nav>
          {tab === "trials" ? (
            <Trials reference={name} sweep={sweep} search={search} />
          ) : tab === "definition" ? (
            <Definition reference={`${sweep.name}@${sweep.revision}`} />
          ) : (
            <Findings reference={name} sweep={sweep} tab={tab} />
          )}
        </>
      )}
    </Loaded>
  );
}
