import { counted, percentDone, whole } from "@sweeplab/reporter/progress";
import { type Sweep, sweepLink } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { useTitle } from "../address.ts";
import { Badge, Heading, Meter, timeLeft } from "../components/parts.tsx";
import { Empty, Loaded } from "../components/states.tsx";
import { type Column, Table } from "../components/table.tsx";
import { LIVE_MS, useAnswer } from "../data.ts";
import { ago, rateText } from "../format.ts";
import { api } from "../session.ts";

const COLUMNS: Column<Sweep>[] = [
  {
    title: "Sweep",
    cell: ({ name, revision, objective }) => (
      <>
        <a class="name" href={sweepLink(name)}>
          {name}
        </a>
        <small>
          {objective}
          {revision > 1 && ` · revision ${revision}`}
        </small>
      </>
    ),
  },
  { title: "State", cell: ({ state }) => <Badge state={state} /> },
  {
    title: "Progress",
    look: "wide",
    cell: (sweep) => (
      <>
        <Meter sweep={sweep} />
        <small>
          {whole(sweep.done)} of {counted(sweep.planned, "trial")} · {percentDone(sweep)}
        </small>
      </>
    ),
  },
  {
    title: "Failed",
    look: "number",
    cell: ({ name, failed }) =>
      failed === 0 ? (
        "–"
      ) : (
        <a class="bad" href={sweepLink(name)}>
          {whole(failed)}
        </a>
      ),
  },
  { title: "Rate", look: "number", cell: ({ rate }) => rateText(rate) },
  { title: "Time left", look: "number", cell: timeLeft },
  { title: "Updated", look: "number faint", cell: ({ updatedAt }) => ago(updatedAt) },
];

export function SweepsView(): JSX.Element {
  useTitle("Sweeps");
  const sweeps = useAnswer("/sweeps", {}, { everyMs: LIVE_MS });
  const [filter, setFilter] = useState("");
  const all = sweeps.data ?? [];
  const running = all.filter(({ state }) => state === "running");
  const shown = [...new Set([...running, ...all])].filter(({ name }) =>
    name.toLowerCase().includes(filter.toLowerCase()),
  );
  return (
    <>
      <Heading title="Sweeps" note={all.length > 0 && `${counted(all.length, "sweep")}, ${running.length} running`}>
        {all.length > 0 && (
          <input
            type="search"
            aria-label="Filter by name"
            placeholder="Filter by name"
            onInput={(event) => setFilter(event.currentTarget.value)}
          />
        )}
      </Heading>
      <Loaded resource={sweeps}>
        {() =>
          all.length === 0 ? (
            <Empty title="No sweeps yet">
              <p>Start from an example here, or send one from a terminal:</p>
              <pre>sweeplab run sweep.yaml --server {api.root.href}</pre>
              <a class="button primary" href="#/new">
                Write a sweep
              </a>
            </Empty>
          ) : shown.length === 0 ? (
            <Empty title="No sweep has that in its name" />
          ) : (
            <div class="card flush">
              <Table label="Sweeps" columns={COLUMNS} rows={shown} keyOf={({ name }) => name} />
            </div>
          )
        }
      </Loaded>
    </>
  );
}
