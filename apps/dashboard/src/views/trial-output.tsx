import { STREAMS, textFrom, trialLink } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { navigate } from "../address.ts";
import { Drawing } from "../components/parts.tsx";
import { Loaded } from "../components/states.tsx";
import { LIVE_MS, useAnswer, useText } from "../data.ts";

const TITLES = { stdout: "Standard output", stderr: "Standard error" };

/** A trial's curve and log. One that `isLive` is reloaded, and gives way to the stored trial's page when it ends. */
export function TrialOutput({ trial, isLive = false }: { trial: string; isLive?: boolean }): JSX.Element {
  const log = useAnswer("/trials/{trial}/log", { path: { trial } }, { everyMs: isLive ? LIVE_MS : undefined });
  const stored = isLive && log.data?.state === "finished" ? log.data.trial : null;
  useEffect(() => {
    if (stored !== null) navigate(trialLink(stored), { replace: true });
  }, [stored]);
  return (
    <Loaded resource={log}>
      {({ state, worker, steps, unfinished, ...streams }) => (
        <>
          {isLive && (
            <p class="note">{state === "running" ? `Running on ${worker}.` : "It is not running just now."}</p>
          )}
          {steps.some(({ value }) => value !== null) && <Curve trial={trial} steps={steps.length} />}
          {STREAMS.map((stream) => {
            const text = textFrom(streams[stream]) + unfinished[stream];
            return (
              text && (
                <section key={stream} class="card stack">
                  <h2>{TITLES[stream]}</h2>
                  <pre class="log">{text}</pre>
                </section>
              )
            );
          })}
        </>
      )}
    </Loaded>
  );
}

function Curve({ trial, steps }: { trial: string; steps: number }): JSX.Element {
  const chart = useText("/trials/{trial}/curve", { path: { trial } }, { version: steps });
  return (
    <section class="card stack">
      <h2>Steps</h2>
      <Loaded resource={chart}>{(svg) => <Drawing svg={svg} />}</Loaded>
    </section>
  );
}
