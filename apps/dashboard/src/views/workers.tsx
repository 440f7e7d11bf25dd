import { counted, describeStep, duration, whole } from "@sweeplab/reporter/progress";
import { type Fleet, sweepLink, trialLink } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useTitle } from "../address.ts";
import { Badge, type Fact, Facts, Heading } from "../components/parts.tsx";
import { Empty, Loaded, Notice } from "../components/states.tsx";
import { type Column, Table } from "../components/table.tsx";
import { LIVE_MS, useAnswer } from "../data.ts";
import { rateText } from "../format.ts";

type Worker = Fleet["workers"][number];

type PendingWorker = Fleet["pendingWorkers"][number];

const TRIALS_SHOWN = 4;

function Trials({ trials }: Pick<Worker, "trials">): JSX.Element {
  const lines = trials.map(({ sweep, trial, description, seconds, gpus, isLive, ...steps }) => (
    <li key={`${sweep} ${trial}`}>
      {isLive ? <a href={trialLink(trial, { sweep })}>{description}</a> : description}
      <small>
        {[duration(seconds), describeStep({ ...steps, value: null }), gpus.length > 0 && `GPU ${gpus.join(", ")}`]
          .filter(Boolean)
          .join(" · ")}
      </small>
    </li>
  ));
  return (
    <>
      <ul>{lines.slice(0, TRIALS_SHOWN)}</ul>
      {lines.length > TRIALS_SHOWN && (
        <details>
          <summary>{whole(lines.length - TRIALS_SHOWN)} more</summary>
          <ul>{lines.slice(TRIALS_SHOWN)}</ul>
        </details>
      )}
    </>
  );
}

const isInUse = ({ trials }: Worker, id: string): boolean => trials.some(({ gpus }) => gpus.includes(id));

function Gpus({ worker }: { worker: Worker }): JSX.Element {
  return (
    <span class="row">
      {worker.gpus.map(({ id, usedElsewhere }) => {
        const [look, use] = isInUse(worker, id)
          ? ["running", "in use"]
          : usedElsewhere
            ? ["waiting", "used elsewhere"]
            : ["", ""];
        return (
          <span key={id} class={`badge ${look}`}>
            GPU {id}
            {use && ` ${use}`}
          </span>
        );
      })}
    </span>
  );
}

const COLUMNS: Column<Worker>[] = [
  {
    title: "Worker",
    cell: ({ name, label, host, version }) => (
      <>
        <span class="name">{name}</span>
        <small>
          {label && `${label} · `}on {host} · sweeplab {version}
        </small>
      </>
    ),
  },
  { title: "State", cell: ({ sweeps }) => <Badge state={sweeps.length > 0 ? "running" : "idle"} /> },
  {
    title: "Cores and GPUs",
    cell: (worker) => (
      <>
        {counted(worker.cores, "core")}
        {worker.rate > 0 && <span class="faint"> · {rateText(worker.rate)}</span>}
        <Gpus worker={worker} />
      </>
    ),
  },
  {
    title: "Running",
    look: "work",
    cell: ({ sweeps, refusals, trials }) => (
      <>
        {sweeps.map((sweep) => (
          <div key={sweep}>
            <a class="name" href={sweepLink(sweep)}>
              {sweep}
            </a>
            <Trials trials={trials.filter((one) => one.sweep === sweep)} />
          </div>
        ))}
        {sweeps.length + refusals.length === 0 && <span class="faint">Nothing</span>}
        {refusals.map(({ sweep, reason }) => (
          <small key={sweep} class="bad">
            Not {sweep}: {reason}
          </small>
        ))}
      </>
    ),
  },
];

const PENDING_COLUMNS: Column<PendingWorker>[] = [
  {
    title: "Awaited",
    cell: ({ label, count }) => (
      <>
        <span class="name">{label}</span>
        <small>{counted(count, "worker")}</small>
      </>
    ),
  },
  { title: "State", cell: () => <Badge state="waiting" /> },
  { title: "For", cell: ({ sweep }) => <a href={sweepLink(sweep)}>{sweep}</a> },
  { title: "Why it has not joined", look: "work", cell: ({ reason }) => reason },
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

function Workers({ workers, pendingWorkers, usesRedis, trouble }: Fleet): JSX.Element {
  const total = (key: "cores" | "rate"): number => workers.reduce((sum, worker) => sum + worker[key], 0);
  const gpus = new Set(workers.flatMap(({ host, gpus }) => gpus.map(({ id }) => `${host} ${id}`))).size;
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
                ...(gpus > 0 ? [["GPUs", whole(gpus)] satisfies Fact] : []),
                ["Rate", rateText(total("rate"))],
              ]}
            />
          </div>
          <div class="card flush workers">
            <Table label="Workers" columns={COLUMNS} rows={workers} keyOf={({ name }) => name} />
          </div>
        </>
      )}
      {pendingWorkers.length > 0 && (
        <div class="card flush workers">
          <Table
            label="Awaited workers"
            columns={PENDING_COLUMNS}
            rows={pendingWorkers}
            keyOf={({ sweep, label }) => `${sweep} ${label}`}
          />
        </div>
      )}
      {workers.length > 0 && advice}
    </>
  );
}
