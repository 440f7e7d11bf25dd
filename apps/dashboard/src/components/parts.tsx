import { duration, whole } from "@sweeplab/reporter/progress";
import type { Sweep } from "@sweeplab/server/client";
import type { ComponentChildren, JSX } from "preact";

/** A sweep's state or a trial's status. */
export const Badge = ({ state }: { state: string }): JSX.Element => <span class={`badge ${state}`}>{state}</span>;

/** A running sweep shows as "waiting" while no worker can take its trials. */
export function stateOf({ state, workers, obstacles, waitsForGpus, pendingWorkers = [], rate }: Sweep): string {
  const isServed = !(waitsForGpus && rate === 0) && workers.some(({ connected, refusal }) => connected && !refusal);
  return state === "running" && !isServed && obstacles.length + pendingWorkers.length > 0 ? "waiting" : state;
}

export const timeLeft = ({ secondsLeft, done, planned }: Sweep): string =>
  secondsLeft === null || done >= planned ? "–" : duration(Math.ceil(secondsLeft));

export function Meter({ sweep: { name, state, done, planned } }: { sweep: Sweep }): JSX.Element {
  const label = `${name}: ${whole(done)} of ${whole(planned)} trials`;
  return <progress class={state} value={done} max={Math.max(1, planned)} aria-label={label} />;
}

export type Fact = [name: string, value: ComponentChildren];

export function Facts({ facts, look }: { facts: Fact[]; look: "tiles" | "list" }): JSX.Element {
  return (
    <dl class={look}>
      {facts.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Heading(props: {
  title: ComponentChildren;
  note?: ComponentChildren;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class="heading">
      <div>
        <h1>{props.title}</h1>
        {props.note && <p class="note">{props.note}</p>}
      </div>
      <div class="row">{props.children}</div>
    </div>
  );
}

/** The one place where markup is inserted: the reporter draws it, and escapes users' text as it does. */
export function Drawing({ svg }: { svg: string }): JSX.Element {
  return <div class="drawing" dangerouslySetInnerHTML={{ __html: svg }} />;
}
