import { counted, describePredictor, describeStep, duration, percentDone, whole } from "@sweeplab/reporter/progress";
import { type Sweep, searchOf, sweepLink, trialLink } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useTitle } from "../../address.ts";
import { ActionButton } from "../../components/action-button.tsx";
import { Badge, type Fact, Facts, Heading, Meter, timeLeft } from "../../components/parts.tsx";
import { Cautions, Loaded } from "../../components/states.tsx";
import { LIVE_MS, useAnswer } from "../../data.ts";
import { download } from "../../download.ts";
import { ago, rateText } from "../../format.ts";
import { api } from "../../session.ts";
import { Findings } from "./findings.tsx";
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
  return (
    <Loaded resource={status}>
      {(sweep) => (
        <>
          <Controls reference={name} sweep={sweep} />
          <Progress sweep={sweep} />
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

function Controls({ reference, sweep }: { reference: string; sweep: Sweep }): JSX.Element {
  const { name, revision, state, objectives, runBy, updatedAt } = sweep;
  const path = { sweep: reference };
  const control = (label: string, verb: "pause" | "resume" | "cancel", key = label): JSX.Element => (
    <ActionButton key={key} run={() => api.post(`/sweeps/{sweep}/${verb}`, { path })}>
      {label}
    </ActionButton>
  );
  const saveReport = (): Promise<void> =>
    download(api.send("get", "/sweeps/{sweep}/report", { path, query: { format: "html" } }), `${name}.html`);
  const saveRows = (): Promise<void> =>
    download(api.send("get", "/sweeps/{sweep}/export", { path, query: { format: "csv" } }), `${name}.csv`);
  const canSteer = state !== "finished" && runBy !== "command";
  const origin = runBy === "command" ? "started by sweeplab run, and steered there" : `updated ${ago(updatedAt)}`;
  return (
    <Heading
      title={
        <>
          {name} <Badge state={state} />
        </>
      }
      note={`${objectives.join(", ")} · revision ${revision} · ${origin}`}
    >
      {canSteer && (state === "running" ? control("Pause", "pause", "toggle") : control("Resume", "resume", "toggle"))}
      {canSteer && state !== "cancelled" && control("Cancel", "cancel")}
      {sweep.done > 0 && (
        <>
          <ActionButton changesNothing run={saveReport}>
            Download report
          </ActionButton>
          <ActionButton changesNothing run={saveRows}>
            Download CSV
          </ActionButton>
        </>
      )}
    </Heading>
  );
}

const RUNNING_SHOWN = 8;

function Progress({ sweep }: { sweep: Sweep }): JSX.Element {
  const { state, done, planned, failed, pruned, ran, rate, workers, obstacles, givenUp, overlong, failures } = sweep;
  const serving = workers.filter(({ connected, refusal }) => connected && !refusal);
  const cores = serving.reduce((sum, worker) => sum + worker.cores, 0);
  const cautions = [
    ...obstacles,
    ...givenUp,
    ...overlong.map(({ trial, worker, seconds }) => `${trial} has run for ${duration(seconds)} on ${worker}`),
  ];
  const beside = (main: string, aside: string): JSX.Element => (
    <>
      {main} <small>{aside}</small>
    </>
  );
  const pace: Fact[] = [
    ["Rate", rateText(rate)],
    ["Time left", timeLeft(sweep)],
    ["Workers", beside(whole(serving.length), `with ${counted(cores, "core")}`)],
  ];
  const outcome: Fact[] = [
    ["Missing", whole(planned - done)],
    ["From the latest run", whole(ran)],
    ["Reused", whole(Math.max(0, done - ran))],
  ];
  return (
    <>
      <section class="card stack" aria-label="Progress">
        <Facts
          look="tiles"
          facts={[
            ["Trials", beside(whole(done), `of ${whole(planned)} · ${percentDone(sweep)}`)],
            ["Failed", whole(failed)],
            ...(pruned > 0 ? [["Pruned", whole(pruned)] satisfies Fact] : []),
            ...(state === "running" ? pace : outcome),
          ]}
        />
        <Meter sweep={sweep} />
        {sweep.running.slice(0, RUNNING_SHOWN).map((one) => (
          <p key={one.trial} class="note">
            Running: <a href={trialLink(one.trial)}>{one.description}</a> {describeStep(one)}
          </p>
        ))}
      </section>
      <Cautions texts={cautions} />
      {failures.length > 0 && (
        <div class="notice bad">
          <ul>
            {failures.map(({ solver, cause, trials, trial, predictor }) => (
              <li key={trial}>
                {counted(trials, "failed trial")} of {solver}: <a href={trialLink(trial)}>{cause}</a>
                {predictor && <small> {describePredictor(predictor)}</small>}
              </li>
            ))}
          </ul>
        </div>
      )}
    </>
  );
}

function Definition({ reference }: { reference: string }): JSX.Element {
  const definition = useAnswer("/sweeps/{sweep}/definition", { path: { sweep: reference } });
  return (
    <Loaded resource={definition}>
      {({ text }) => (
        <section class="card stack">
          <div class="heading">
            <h2>Sweep file</h2>
            <a class="button" href={`#/new${searchOf({ from: reference })}`}>
              Open in the editor
            </a>
          </div>
          <pre>{text}</pre>
        </section>
      )}
    </Loaded>
  );
}
