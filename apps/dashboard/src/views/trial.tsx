import { sweepLink, type Trial } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useTitle } from "../address.ts";
import { Badge, Drawing, Facts, Heading } from "../components/parts.tsx";
import { Loaded } from "../components/states.tsx";
import { useAnswer, useText } from "../data.ts";
import { cellText, gapText, writtenParams } from "../format.ts";
import { TrialOutput } from "./trial-output.tsx";

const SETTING = ["instance", "group", "tasks", "machines", "seed", "budget", "stage"];
const EFFORT = ["steps", "evaluations", "iterations", "seconds", "stopped", "worker"];

/** Every other column is a metric. */
const SHOWN_ELSEWHERE = new Set([
  ...SETTING,
  ...EFFORT,
  ...[
    "trial",
    "sweep",
    "solver",
    "configuration",
    "params",
    "spellings",
    "held_out",
    "status",
    "error",
    "metrics",
    "hasChart",
  ],
]);

export function TrialView({ id }: { id: string }): JSX.Element {
  useTitle(`Trial ${id}`);
  // A running trial's name has dots.
  if (!id.includes(".")) return <StoredTrial id={Number(id)} />;
  return (
    <>
      <Heading title={`Trial ${id}`} />
      <TrialOutput trial={id} isLive />
    </>
  );
}

function StoredTrial({ id }: { id: number }): JSX.Element {
  const trial = useAnswer("/trials/{trial}", { path: { trial: id } });
  return <Loaded resource={trial}>{(data) => <Details trial={data} />}</Loaded>;
}

function Details({ trial }: { trial: Trial }): JSX.Element {
  const sweep = String(trial.sweep);
  const pick = (keys: string[]): [string, unknown][] => keys.map((key) => [key, trial[key]]);
  const metrics = pick(Object.keys(trial).filter((key) => !SHOWN_ELSEWHERE.has(key)));
  const groups = {
    Result: trial.status === "ok" ? [...metrics, ...Object.entries(trial.metrics ?? {})] : [],
    Configuration: [...pick(["solver"]), ...Object.entries(writtenParams(trial))],
    Setting: pick([...SETTING, ...EFFORT]),
  };
  return (
    <>
      <Heading
        title={
          <>
            Trial {String(trial.trial)} <Badge state={String(trial.status)} />
          </>
        }
        note={
          <>
            {String(trial.solver)} on {String(trial.instance)} with seed {String(trial.seed)}, in{" "}
            <a href={sweepLink(sweep)}>{sweep}</a>
          </>
        }
      />
      {typeof trial.error === "string" && (
        <section class="card stack">
          <h2>Error</h2>
          <pre class="bad">{trial.error}</pre>
        </section>
      )}
      {trial.hasChart && <Gantt trial={trial.trial} />}
      <TrialOutput trial={String(trial.trial)} />
      <div class="columns">
        {Object.entries(groups).map(([title, facts]) => (
          <Group key={title} title={title} facts={facts} />
        ))}
      </div>
    </>
  );
}

function Group({ title, facts }: { title: string; facts: [string, unknown][] }): JSX.Element | null {
  const given = facts.filter(([, value]) => cellText(value) !== cellText(null));
  if (given.length === 0) return null;
  return (
    <section class="card stack">
      <h2>{title}</h2>
      <Facts look="list" facts={given.map(([name, value]) => [name, (name === "gap" ? gapText : cellText)(value)])} />
    </section>
  );
}

function Gantt({ trial }: { trial: number }): JSX.Element {
  const chart = useText("/trials/{trial}/gantt", { path: { trial } });
  return (
    <section class="card stack">
      <h2>Schedule</h2>
      <Loaded resource={chart} activity="Running the trial again for its schedule">
        {(svg) => <Drawing svg={svg} />}
      </Loaded>
    </section>
  );
}
