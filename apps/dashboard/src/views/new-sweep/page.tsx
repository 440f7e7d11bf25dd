import { editorLink } from "@sweeplab/server/client";
import { useQuery } from "@tanstack/preact-query";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { address, navigate, useTitle } from "../../address.ts";
import { Loaded, Notice, type ViewProps } from "../../components/states.tsx";
import { useObservable } from "../../observable.ts";
import { titleOf } from "./drafts.ts";
import { Editor } from "./editor.tsx";
import { OpenDraft } from "./open-draft.ts";
import { draftLink, type Example, NO_DRAFT, openAt } from "./opening.ts";

export default function NewSweepView(props: ViewProps): JSX.Element {
  useTitle("New sweep");
  // The address changes as a draft gets its id, which must not open the editor anew.
  return <Visit key={useObservable(address).visit} {...props} />;
}

function Visit({ search }: ViewProps): JSX.Element {
  const [discarded, setDiscarded] = useState<OpenDraft>();
  const load = async ({ signal }: { signal: AbortSignal }) => {
    const examples: Example[] = await (await fetch("examples.json", { signal })).json();
    return { examples, open: new OpenDraft(await openAt(address.value.search, examples, signal)) };
  };
  // A key of its own for each opening, since a kept answer would hold an earlier text.
  const [opening, setOpening] = useState(Math.random);
  const opened = useQuery({ queryKey: ["editor", opening], queryFn: load, staleTime: "static", gcTime: 0 });
  function reopen(link: string): void {
    navigate(link, { replace: true });
    setOpening(Math.random());
  }
  function discard(open: OpenDraft): void {
    open.forget();
    setDiscarded(open);
    reopen(editorLink({ from: search.get("from"), example: search.get("example"), draft: NO_DRAFT }));
  }
  function restore(open: OpenDraft): void {
    open.save();
    setDiscarded(undefined);
    reopen(draftLink(open.value.draft));
  }
  return (
    <Loaded resource={opened}>
      {({ examples, open }) => (
        <Editor key={opening} examples={examples} open={open} onDiscard={() => discard(open)}>
          {discarded && (
            <Notice tone="good">
              <span>The draft "{titleOf(discarded.value.draft)}" was discarded.</span>
              <button type="button" onClick={() => restore(discarded)}>
                Undo
              </button>
            </Notice>
          )}
        </Editor>
      )}
    </Loaded>
  );
}
