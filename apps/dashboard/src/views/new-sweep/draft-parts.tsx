import { listed } from "@sweeplab/reporter/progress";
import { editorLink, isMissing } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { Ago } from "../../components/ago.tsx";
import { Notice } from "../../components/states.tsx";
import { LIVE_MS, useAnswer } from "../../data.ts";
import { useObservable } from "../../observable.ts";
import { drafts, type Origin, titleOf } from "./drafts.ts";
import { unwatched } from "./files.ts";
import type { Editing } from "./open-draft.ts";
import { draftLink, NO_DRAFT } from "./opening.ts";

export function DraftsCard({ current, onDiscard }: { current: string; onDiscard(): void }): JSX.Element {
  const kept = useObservable(drafts);
  return (
    <section class="card stack" aria-label="Drafts">
      <h2>Drafts</h2>
      <p class="note">This browser keeps your changes until you submit or discard them.</p>
      {kept.length > 0 && (
        <ul class="items">
          {kept.map((draft) => (
            <li key={draft.id}>
              <span>
                {draft.id === current ? (
                  <strong>{titleOf(draft)}</strong>
                ) : (
                  <a href={draftLink(draft)}>{titleOf(draft)}</a>
                )}
                <small>
                  {draft.id === current ? (
                    "open here"
                  ) : (
                    <>
                      edited <Ago moment={draft.editedAt} />
                    </>
                  )}
                </small>
              </span>
              {draft.id === current && (
                <button type="button" onClick={({ detail: clicks }) => clicks > 1 || onDiscard()}>
                  Discard
                </button>
              )}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

export function DraftNotices({ draft: { origin }, files, wasCopied, unsaved }: Editing): JSX.Element {
  const copies = unwatched(files).map(({ path }) => path);
  return (
    <>
      {unsaved && (
        <Notice tone="bad">
          This browser could not keep the draft's {unsaved}, so leaving the page loses the latest changes. Submit it, or
          discard other drafts to make room.
        </Notice>
      )}
      {wasCopied && (
        <Notice tone="caution">Another tab has changed this draft. Each tab now has a draft of its own.</Notice>
      )}
      {copies.length > 0 && (
        <Notice tone="caution">
          The draft has its own copy of {listed(copies)}, and no longer sees changes on disk. Add a file again if you
          have changed it.
        </Notice>
      )}
      {origin?.runsInPlace && (
        <Notice tone="caution">
          A solver of this sweep runs in {origin.folder}, so it cannot be submitted here. Change the sweep file there,
          and start it with sweeplab run.
        </Notice>
      )}
      {origin && <OriginChange {...origin} />}
    </>
  );
}

function OriginChange({ name, latest }: Origin): JSX.Element | null {
  const path = { sweep: name };
  const status = useAnswer("/sweeps/{sweep}", { path }, { everyMs: 3 * LIVE_MS });
  const isGone = isMissing(status.error);
  // Another sweep can take the name, and reach the same revision.
  const definition = useAnswer("/sweeps/{sweep}/definition", { path }, { version: isGone });
  if (isGone) return <Notice tone="caution">"{name}" has been removed or renamed since you opened it.</Notice>;
  // Answers that were kept from before the editor opened would look like a change.
  const revision = status.isFetchedAfterMount ? status.data?.revision : undefined;
  const text = definition.isFetchedAfterMount && !definition.isError ? definition.data?.text : undefined;
  if (revision === undefined || (revision === latest.revision && (text ?? latest.text) === latest.text)) return null;
  return (
    <Notice tone="caution">
      <span>
        "{name}" has changed since you opened it, and is now at revision {revision}. The text here lacks those changes.
      </span>
      <a class="button" href={editorLink({ from: `${name}@${revision}`, draft: NO_DRAFT })}>
        Open the stored sweep
      </a>
    </Notice>
  );
}
