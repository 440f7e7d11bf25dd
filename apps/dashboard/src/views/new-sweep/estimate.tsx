import { counted, duration, whole } from "@sweeplab/reporter/progress";
import type { Estimated } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import prettyBytes from "pretty-bytes";
import { type Fact, Facts } from "../../components/parts.tsx";
import { Cautions, Failure, Loading } from "../../components/states.tsx";
import { api } from "../../session.ts";
import { type OpenDraft, uploadFor } from "./open-draft.ts";

interface Outcome {
  estimated?: Estimated;
  error?: Error;
}

interface Estimating extends Outcome {
  isPending: boolean;
  /** Whether the draft has changed since an estimate was asked for. */
  isOutdated: boolean;
  start(): void;
  stop(): void;
}

/** An estimate is of one version of the draft. It is given up when that changes, since it keeps a core busy. */
export function useEstimate(open: OpenDraft): Estimating {
  const [asked, setAsked] = useState<{ version: string; outcome?: Outcome }>();
  const running = useRef<AbortController>();
  const stop = (): void => running.current?.abort();
  useEffect(() => stop, []);

  async function start(): Promise<void> {
    const editing = await open.reread({ ask: true });
    if (running.current?.signal.aborted === false) return;
    const { version } = editing.draft;
    const request = new AbortController();
    running.current = request;
    const unsubscribe = open.subscribe(() => open.value.draft.version !== version && request.abort());
    setAsked({ version });
    let outcome: Outcome;
    try {
      outcome = { estimated: await api.upload("/estimates", uploadFor(editing), { signal: request.signal }) };
    } catch (error) {
      outcome = request.signal.aborted ? {} : { error: error as Error };
    }
    unsubscribe();
    request.abort();
    if (running.current === request) setAsked({ version, outcome });
  }

  const isCurrent = asked?.version === open.value.draft.version;
  return {
    ...(isCurrent && asked.outcome),
    isPending: isCurrent && !asked.outcome,
    isOutdated: asked !== undefined && !isCurrent,
    start,
    stop,
  };
}

export function EstimateCard({ estimated, error, isPending, isOutdated, stop }: Estimating): JSX.Element {
  const card = useRef<HTMLElement>(null);
  // On a phone it lies below the text, far from its button.
  useEffect(() => {
    if (isPending || estimated || error) card.current!.scrollIntoView({ block: "nearest" });
  }, [isPending, estimated, error]);
  return (
    <section class="card stack" aria-label="Estimate" aria-live="polite" ref={card}>
      <h2>Estimate</h2>
      <Failure error={error} />
      {estimated && <EstimateFacts {...estimated} />}
      {isPending && (
        <div class="heading">
          <Loading>Timing a few trials</Loading>
          <button type="button" onClick={stop}>
            Stop
          </button>
        </div>
      )}
      {!isPending && !estimated && !error && (
        <p class="note">
          {isOutdated
            ? "The sweep has changed. Estimate it again."
            : "Estimate counts the trials and times a few, without storing anything."}
        </p>
      )}
    </section>
  );
}

function EstimateFacts(estimated: Estimated): JSX.Element {
  const { planned, mayPlanMore, stored, seconds, atLeast, caveat, cores, bytes, sampled, failures } = estimated;
  const counts: Fact[] = [
    ["Trials", `${mayPlanMore ? "at least " : ""}${whole(planned)}`],
    ["Already stored", whole(stored)],
  ];
  const isAllStored = stored >= planned;
  const costs: Fact[] = [
    [`Time on ${counted(cores, "core")}`, `${atLeast ? "at least" : "about"} ${duration(seconds)}`],
    ["Disk", `${mayPlanMore ? "at least" : "about"} ${prettyBytes(bytes)}`],
  ];
  return (
    <>
      <Facts look="list" facts={isAllStored ? counts : [...counts, ...costs]} />
      {!atLeast && !isAllStored && (
        <p class="note">From {counted(sampled, "sampled trial")}. Other work on those cores adds to it.</p>
      )}
      <Cautions texts={[...(caveat ? [caveat] : []), ...failures]} />
    </>
  );
}
