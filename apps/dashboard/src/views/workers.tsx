import { whole } from "@sweeplab/reporter/progress";
import { type Fleet, sweepLink } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useTitle } from "../address.ts";
import { Badge, Facts, Heading } from "../components/parts.tsx";
import { Empty, Loaded, Notice } from "../components/states.tsx";
import { type Column, Table } from "../components/table.tsx";
import { LIVE_MS, useAnswer } from "../data.ts";
import { rateText } from "../format.ts";

type Worker = Fleet["workers"][number];

const COLUMNS: Column<Worker>[] = [
  {
    title: "Worker",
    cell: ({ name, host, version }) => (
      <>
        <span class="name">{name}</span>
        <small>
          on {host} · sweeplab {version}
        </small>
      </>
    ),
  },
  { title: "State", cell: ({ sweeps }) => <Badge state={sweeps.length > 0 ? "running" : "idle"} /> },
  {
    title: "Sweeps",
    look: "wide",
    cell: ({ sweeps, refusals }) => (
      <>
        <span class="row">
          {sweeps.map((sweep) => (
            <a key={sweep} href={sweepLink(sweep)}>
              {sweep}
            </a>
          ))}
          {sweeps.length + refusals.length === 0 && "–"}
        </span>
        {refusals.map(({ sweep, reason }) => (
          <small key={sweep} class="bad">
            Not {sweep}: {reason}
          </small>
        ))}
      </>
    ),
  },
  { title: "Cores", look: "number", cell: ({ cores }) => cores },
  { title: "Rate", look: "number", cell: ({ rate }) => rateText(rate) },
];

export function WorkersView(): JSX.Element {
  useTitle("Workers");
  const fleet = useAnswer("/workers", {}, { everyMs: LIVE_MS });
  return (
    <>
      <Heading title="Workers" note="They join and leave at any time, and take turns among the running sweeps." />
      <Loaded resource={fleet}>{(data) => <Workers {...data} />}</Loaded>
    </>
  );
}

function Workers({ workers, usesRedis, trouble }: Fleet): JSX.Element {
  const total = (key: "cores" | "rate"): number => workers.reduce((sum, worker) => sum + worker[key], 0);
  const advice = (
    <p class="note">
      {usesRedis ? "To add a host, run " : "Other hosts can join once the service has --redis, with "}
      <code>sweeplab worker --redis URL</code>
    </p>
  );
  return (
    <>
      {trouble && <Notice tone="bad">{trouble}</Notice>}
      {workers.length === 0 ? (
        <Empty title="No worker is connected">{advice}</Empty>
      ) : (
        <>
          <div class="card">
            <Facts
              look="tiles"
              facts={[
                ["Workers", whole(workers.length)],
                ["Hosts", whole(new Set(workers.map(({ host }) => host)).size)],
                ["Cores", whole(total("cores"))],
                ["Rate", rateText(total("rate"))],
              ]}
            />
          </div>
          <div class="card flush">
            <Table label="Workers" columns={COLUMNS} rows={workers} keyOf={({ name }) => name} />
          </div>
          {advice}
        </>
      )}
    </>
  );
}
