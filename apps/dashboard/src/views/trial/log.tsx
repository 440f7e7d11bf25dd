import { STREAMS, type TrialLog, textFrom } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ActionButton } from "../../components/action-button.tsx";
import { save } from "../../download.ts";

const TITLES = { stdout: "Standard output", stderr: "Standard error" };

export function Log({ id, log }: { id: string; log: TrialLog }): JSX.Element {
  const isLive = log.state === "running";
  const streams = STREAMS.map((stream) => ({ stream, text: textFrom(log[stream]) + log.unfinished[stream] }));
  const printed = streams.filter(({ text }) => text);
  if (isLive && printed.length === 0) return <p class="note">It has printed nothing so far.</p>;
  return (
    <>
      {printed.map(({ stream, text }) => (
        <section key={stream} class="card stack" aria-label={TITLES[stream]}>
          <div class="heading">
            <h2>{TITLES[stream]}</h2>
            <ActionButton changesNothing run={async () => save(text, `trial-${id}-${stream}.txt`)}>
              Download
            </ActionButton>
          </div>
          <Lines text={text} isLive={isLive} />
        </section>
      ))}
    </>
  );
}

/** Within this many pixels of the end, the reader is taken to be following it. */
const NEAR_END = 8;

/** A live log keeps its last line in view, unless the reader has scrolled back. */
function Lines({ text, isLive }: { text: string; isLive: boolean }): JSX.Element {
  const frame = useRef<HTMLPreElement>(null);
  const before = frame.current;
  const follows = before ? before.scrollHeight - before.scrollTop - before.clientHeight < NEAR_END : isLive;
  useLayoutEffect(() => {
    if (follows) frame.current!.scrollTop = frame.current!.scrollHeight;
  }, [text]);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls it
    <pre ref={frame} class="log" tabIndex={0}>
      {text}
    </pre>
  );
}
