import { counted, percentDone, whole } from "@sweeplab/reporter/progress";
import { type Sweep, type SweepPage, sweepLink } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { changeSearch, linkWith, offsetIn, useSearch, useTitle } from "../address.ts";
import { Ago } from "../components/ago.tsx";
import { Badge, Heading, Meter, stateOf, timeLeft } from "../components/parts.tsx";
import { Empty, Loaded } from "../components/states.tsx";
import { type Column, Table } from "../components/table.tsx";
import { LIVE_MS, useAnswer } from "../data.ts";
import { rateText } from "../format.ts";
import { api } from "../session.ts";

const PAGE_ROWS = 50;

const reasonsOf = ({ state, obstacles, pendingWorkers = [], givenUp }: Sweep): string[] => [
  // A finished sweep's obstacles are only advice for the next run.
  ...(state === "finished" ? [] : obstacles),
  ...pendingWorkers.map(({ label, reason }) => `${label}: ${reason}`),
  ...givenUp.slice(0, 1),
];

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
  { title: "State", cell: (sweep) => <Badge state={stateOf(sweep)} /> },
  {
    title: "Progress",
    look: "wide",
    cell: (sweep) => (
      <>
        <Meter sweep={sweep} />
        <small>
          {whole(sweep.done)} of {counted(sweep.planned, "trial")} · {percentDone(sweep)}
          {sweep.failed > 0 && <span class="bad"> · {whole(sweep.failed)} failed</span>}
        </small>
        {reasonsOf(sweep).map((reason) => (
          <small key={reason} class="reason">
            {reason}
          </small>
        ))}
      </>
    ),
  },
  { title: "Rate", look: "extra number", cell: ({ rate }) => rateText(rate) },
  { title: "Time left", look: "extra number", cell: timeLeft },
  { title: "Updated", look: "extra number faint", cell: ({ updatedAt }) => <Ago moment={updatedAt} /> },
];

export function SweepsView(): JSX.Element {
  useTitle("Sweeps");
  const search = useSearch();
  const name = search.get("name") ?? "";
  const offset = offsetIn(search);
  const query = { name, offset, limit: PAGE_ROWS };
  const page = useAnswer("/sweep-page", { query }, { everyMs: LIVE_MS, keepsPrevious: true });
  const { total = 0, running = 0 } = page.data ?? {};
  return (
    <>
      <Heading title="Sweeps" note={total > 0 && `${counted(total, "sweep")}, ${whole(running)} running`}>
        {page.data?.total !== 0 && (
          <input
            type="search"
            aria-label="Filter by name"
            placeholder="Filter by name"
            value={name}
            onInput={({ currentTarget }) =>
              changeSearch({ name: currentTarget.value || null, offset: null }, { replace: true })
            }
          />
        )}
      </Heading>
      <Loaded resource={page}>{(data) => <List {...data} offset={offset} />}</Loaded>
    </>
  );
}

function List({ sweeps, matching, total, offset }: SweepPage & { offset: number }): JSX.Element {
  if (total === 0) {
    return (
      <Empty title="No sweeps yet">
        <p>Start from an example here, or send one from a terminal:</p>
        <pre>sweeplab run sweep.yaml --server {api.root.href}</pre>
        <a class="button primary" href="#/new">
          Write a sweep
        </a>
      </Empty>
    );
  }
  if (sweeps.length === 0) {
    return (
      <Empty title={matching === 0 ? "No sweep has that in its name" : "The list ends before this page"}>
        <a href="#/">Show all sweeps</a>
      </Empty>
    );
  }
  const end = offset + sweeps.length;
  return (
    <>
      {matching < total && (
        <p class="note" role="status">
          {whole(matching)} of {counted(total, "sweep")} {matching === 1 ? "matches" : "match"}
        </p>
      )}
      {sweeps.length < matching && (
        <nav class="heading" aria-label="Pages">
          <p class="note">
            Sweeps {whole(offset + 1)} to {whole(end)} of {whole(matching)}
          </p>
          <div class="row">
            {offset > 0 && (
              <a class="button" href={linkWith({ offset: Math.max(0, offset - PAGE_ROWS) })}>
                Previous
              </a>
            )}
            {end < matching && (
              <a class="button" href={linkWith({ offset: end })}>
                Next
              </a>
            )}
          </div>
        </nav>
      )}
      <div class="card flush sweeps">
        <Table label="Sweeps" columns={COLUMNS} rows={sweeps} keyOf={({ name }) => name} />
      </div>
    </>
  );
}
