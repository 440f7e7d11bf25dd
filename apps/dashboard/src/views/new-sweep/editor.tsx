import { yaml } from "@codemirror/lang-yaml";
import { editorLink } from "@sweeplab/server/client";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useLayoutEffect } from "preact/hooks";
import { address, changeSearch, navigate } from "../../address.ts";
import { ActionButton } from "../../components/action-button.tsx";
import { Heading } from "../../components/parts.tsx";
import { CodeEditor } from "../../editor/code-editor.tsx";
import { useObservable } from "../../observable.ts";
import { CheckCard, useCheck } from "./check.tsx";
import { DraftNotices, DraftsCard } from "./draft-parts.tsx";
import { drafts } from "./drafts.ts";
import { EstimateCard, useEstimate } from "./estimate.tsx";
import { FilesCard, useFileChanges } from "./files-card.tsx";
import type { OpenDraft } from "./open-draft.ts";
import type { Example } from "./opening.ts";
import { SubmissionNotice, useSubmission } from "./submission.tsx";

interface EditorProps {
  examples: Example[];
  open: OpenDraft;
  onDiscard(): void;
  /** Notices. */
  children: ComponentChildren;
}

export function Editor({ examples, open, onDiscard, children }: EditorProps): JSX.Element {
  const editing = useObservable(open);
  const { draft, files } = editing;
  useFollowing(open);
  const check = useCheck(editing);
  const estimate = useEstimate(open);
  const submission = useSubmission(open);
  const fileChanges = useFileChanges(open);
  const origin = draft.origin && `Opened from "${draft.origin.name}", revision ${draft.origin.revision}. `;

  return (
    <div class="new-sweep stack" {...fileChanges.dropTarget}>
      <Heading title="New sweep" note={`${origin ?? ""}Only trials that are not stored yet will run.`}>
        <select
          aria-label="Examples"
          value=""
          onChange={({ currentTarget }) => navigate(editorLink({ example: currentTarget.value }))}
        >
          <option value="" disabled>
            Start from an example
          </option>
          {examples.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <button type="button" aria-busy={estimate.isPending} onClick={estimate.start}>
          Estimate
        </button>
        <ActionButton class="primary" changesNothing disabled={submission.isPending} run={submission.send}>
          Submit
        </ActionButton>
      </Heading>
      {children}
      <DraftNotices {...editing} />
      <SubmissionNotice {...submission} />
      <div class="with-aside tall">
        <CodeEditor
          label="Sweep file"
          language={yaml()}
          text={draft.text}
          complaints={check.complaints}
          onChange={(text) => open.setText(text)}
          onEnter={estimate.start}
        />
        <aside class="stack">
          <CheckCard {...check} />
          <EstimateCard {...estimate} />
          <FilesCard files={files} {...fileChanges} />
          <DraftsCard current={draft.id} onDiscard={onDiscard} />
        </aside>
      </div>
    </div>
  );
}

/** Follows other tabs and the disk, and keeps the draft's id in the address. */
function useFollowing(open: OpenDraft): void {
  useLayoutEffect(() => {
    const { visit } = address.value;
    const showId = (): void => {
      const { id } = open.value.draft;
      const isBehind = address.value.visit === visit && address.value.search.get("draft") !== id;
      if (isBehind && drafts.value.some((kept) => kept.id === id)) changeSearch({ draft: id }, { replace: true });
    };
    showId();
    return drafts.subscribe(showId);
  }, [open]);

  useEffect(() => {
    const listening = new AbortController();
    const reread = (): unknown => open.reread({ ask: false });
    addEventListener("storage", () => open.copyIfOverwritten(), listening);
    addEventListener("focus", reread, listening);
    addEventListener("beforeunload", (event) => open.value.unsaved && event.preventDefault(), listening);
    reread();
    return () => listening.abort();
  }, [open]);
}
