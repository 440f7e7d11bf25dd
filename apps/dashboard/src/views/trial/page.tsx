import { describeStep, duration } from "@sweeplab/reporter/progress";
import { type Sweep, sweepLink, type Trial, type TrialLog, trialLink, trialsLink } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useTitle } from "../../address.ts";
import { Badge, Drawing, Facts, Heading } from "../../components/parts.tsx";
import { Loaded, Notice, type ViewProps } from "../../components/states.tsx";
import { LIVE_MS, useAnswer, useText } from "../../data.ts";
import { DIGITS, namesOf, textIn } from "./cells.ts";
import { Curves } from "./curves.tsx";
import { Files } from "./files.tsx";
import { groupsOf } from "./groups.ts";
import { Log } from "./log.tsx";
import { Lost } from "./lost.tsx";
import { type Place, placeIn, useLog } from "./use-log.ts";
import { referenceOf, usePresentSweep } from "./use-present-sweep.ts";

/** `id` is a stored trial's number or a running one's name. The page stays as it is when that trial is stored. */
export function TrialView({ id, search }: ViewProps & { id: string }): JSX.Element {
  const place = placeIn(search);
  const { resource, shown } = useLog(id, place);
  const number = /^\d+$/.test(id) ? Number(id) : resource.data?.state === "finished" ? resource.data.trial : null;
  const stored = useAnswer(
    "/trials/{trial}",
    { path: { trial: number ?? 0 }, query: place },
    { enabled: number !== null },
  );
  const trial = stored.data;
  const reference = trial ? referenceOf(trial) : place.sweep;
  const { data: sweep } = useAnswer(
    "/sweeps/{sweep}",
    { path: { sweep: reference ?? "" } },
    { enabled: reference !== undefined, everyMs: trial ? undefined : LIVE_MS, keepsPrevious: true },
  );
  useTitle(`Trial ${number ?? id}`);
  const lost = usePresentSweep(number, place.sweep, resource.error);
  if (lost) return <Lost trial={number ?? id} state={lost} />;
  return (
    <Loaded resource={resource}>
      {(latest) => (
        <>
          {trial ? <StoredHeading trial={trial} /> : <LiveHeading id={id} log={latest} place={place} sweep={sweep} />}
          {number !== null && <Loaded resource={stored}>{(data) => <Outcome trial={data} />}</Loaded>}
          <Curves
            sweep={reference}
            objective={sweep?.objective}
            trials={[{ name: `Trial ${number ?? id}`, row: trial, steps: (shown ?? latest).steps }]}
          />
          {trial?.hasChart && <Gantt trial={trial.trial} place={place} />}
          {trial && <Files files={trial.files} />}
          <Log id={id} log={shown ?? latest} />
        </>
      )}
    </Loaded>
  );
}

function LiveHeading(props: { id: string; log: TrialLog; place: Place; sweep: Sweep | undefined }): JSX.Element {
  const { id, log, place, sweep } = props;
  const running = sweep?.running.find(({ trial }) => trial === id);
  const isRunning = log.state === "running";
  const notes = isRunning
    ? [running?.description, running && describeStep(running), running && duration(running.seconds), `on ${log.worker}`]
    : [log.state === "missing" && `It is not running just now${log.isWanted ? "" : ", and neither is its sweep"}`];
  const state = log.status ?? (isRunning ? "running" : "waiting");
  return (
    <Heading
      title={
        <>
          Trial {id} <Badge state={state} />
        </>
      }
      note={notes.filter(Boolean).join(" · ")}
    >
      {place.sweep !== undefined && (
        <a class="button" href={trialsLink(place.sweep)}>
          All trials
        </a>
      )}
    </Heading>
  );
}

function StoredHeading({ trial }: { trial: Trial }): JSX.Element {
  const reference = referenceOf(trial);
  const ofConfiguration = trialsLink(reference, {
    where: { solver: { in: [trial.solver] }, configuration: { in: [String(trial.configuration)] } },
  });
  return (
    <Heading
      title={
        <>
          Trial {trial.trial} <Badge state={trial.status} />
        </>
      }
      note={
        <>
          {trial.solver} on {trial.instance} with seed {trial.seed}, in <a href={sweepLink(reference)}>{reference}</a>
          {trial.alsoIn.map((sweep, index) => (
            <span key={sweep}>
              {index === 0 ? " · also in " : ", "}
              <a href={trialLink(trial.trial, { sweep })}>{sweep}</a>
            </span>
          ))}
        </>
      }
    >
      <a class="button" href={ofConfiguration}>
        Trials of this configuration
      </a>
      <a class="button" href={trialsLink(reference)}>
        All trials
      </a>
    </Heading>
  );
}

function Outcome({ trial }: { trial: Trial }): JSX.Element {
  return (
    <>
      {!trial.isResult && <Notice tone="caution">Another attempt at this trial counts in its place.</Notice>}
      {trial.error !== null && (
        <section class="card stack">
          <h2>Error</h2>
          <pre class="bad">{trial.error}</pre>
        </section>
      )}
      <div class="columns trial-facts">
        {Object.entries(groupsOf([trial])).map(([title, keys]) => {
          const nameOf = namesOf(keys);
          return (
            keys.length > 0 && (
              <section key={title} class="card stack" aria-label={title}>
                <h2>{title}</h2>
                <Facts look="list" facts={keys.map((key) => [nameOf(key), textIn(trial, key, DIGITS.page)])} />
              </section>
            )
          );
        })}
      </div>
    </>
  );
}

function Gantt({ trial, place }: { trial: number; place: Place }): JSX.Element {
  // Each width costs a rerun of the trial, so there are only two.
  const narrow = matchMedia("(max-width: 600px)").matches;
  const chart = useText("/trials/{trial}/gantt", { path: { trial }, query: { ...place, narrow } });
  return (
    <section class="card stack">
      <h2>Schedule</h2>
      <Loaded resource={chart} activity="Running the trial again for its schedule">
        {(svg) => <Drawing svg={svg} />}
      </Loaded>
    </section>
  );
}
