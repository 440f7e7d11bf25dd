import { whole } from "@sweeplab/reporter/progress";
import { ApiError, editorLink, isMissing, type Remedy, type Sweep, sweepLink } from "@sweeplab/server/client";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { address, navigate } from "../../address.ts";
import { ActionButton } from "../../components/action-button.tsx";
import { DoubtDialog, doubtIn } from "../../components/doubt-dialog.tsx";
import { Failure, Notice } from "../../components/states.tsx";
import { refreshAll } from "../../data.ts";
import { api } from "../../session.ts";
import { type Editing, type OpenDraft, uploadFor } from "./open-draft.ts";

/** What the user has agreed to. */
type Consent = Partial<Record<Remedy | "cancel", true>>;

type Outcome =
  | { kind: "submitted"; name: string }
  | { kind: "running"; sweep: Sweep }
  | { kind: "taken" | "edited"; name: string }
  | { kind: "in doubt"; error: Error; reasons: string }
  | { kind: "failed"; error: Error };

interface Submission {
  isPending: boolean;
  outcome: Outcome | undefined;
  send(): Promise<void>;
  /** Submits with this consent, and all that led to the question in view. */
  agree(consent: Consent): Promise<void>;
  dismiss(): void;
}

async function findSweep(name: string): Promise<Sweep | undefined> {
  return api.get("/sweeps/{sweep}", { path: { sweep: name } }).catch((error: unknown) => {
    if (isMissing(error)) return undefined;
    throw error;
  });
}

async function submit(editing: Editing, { cancel, ...query }: Consent): Promise<Outcome> {
  let name = "";
  let sweep: Sweep | undefined;
  try {
    const upload = uploadFor(editing);
    ({ name } = await api.upload("/checks", upload));
    // Looked up each time: it may have been resumed while a question was in view.
    sweep = cancel ? undefined : await findSweep(name);
    if (sweep?.runBy === "service") return { kind: "running", sweep };
    await api.upload("/sweeps", upload, { query });
    await refreshAll();
    return { kind: "submitted", name };
  } catch (error) {
    const remedies = error instanceof ApiError ? error.remedies : [];
    const { origin } = editing.draft;
    const isOpened = origin?.name === name && origin.latest.revision === sweep?.revision;
    if (remedies.includes("replace")) return { kind: isOpened ? "edited" : "taken", name };
    const [cause, reasons] = [error as Error, doubtIn(error)];
    return reasons === undefined ? { kind: "failed", error: cause } : { kind: "in doubt", error: cause, reasons };
  }
}

/** A question, and the consent that it gives, hold for one version of the draft. */
export function useSubmission(open: OpenDraft): Submission {
  const [last, setLast] = useState<{ version: string; consent: Consent; outcome: Outcome }>();
  const [isPending, setPending] = useState(false);

  async function send(consent: Consent, version?: string): Promise<void> {
    const { visit } = address.value;
    setPending(true);
    const sent = await open.reread({ ask: true });
    const given = version === sent.draft.version ? consent : {};
    const outcome = await submit(sent, given);
    setPending(false);
    setLast({ version: sent.draft.version, consent: given, outcome });
    const isAsSent = address.value.visit === visit && open.value.draft.version === sent.draft.version;
    if (outcome.kind !== "submitted") {
      if (isAsSent) return;
      // The user has moved on, and would not see the outcome here.
      throw "error" in outcome ? outcome.error : new Error("Nothing was submitted, since the sweep's name is in use.");
    }
    open.forget(sent);
    if (!isAsSent) return;
    // Back then leads to what was submitted.
    navigate(editorLink({ from: outcome.name }), { replace: true });
    navigate(sweepLink(outcome.name));
  }

  const isInView = last?.outcome.kind === "submitted" || last?.version === open.value.draft.version;
  return {
    isPending,
    outcome: isInView ? last?.outcome : undefined,
    send: () => send({}),
    agree: (consent) => send({ ...last?.consent, ...consent }, last?.version),
    // A dialog dismisses its question after the answer has been sent, which must not hide the outcome of that.
    dismiss: () => setLast((now) => (now === last ? undefined : now)),
  };
}

export function SubmissionNotice({ outcome, isPending, agree, dismiss }: Submission): JSX.Element | null {
  const question = useRef<HTMLDivElement>(null);
  useEffect(() => question.current?.focus(), [outcome]);
  if (!outcome) return null;
  const linkTo = (name: string): JSX.Element => <a href={sweepLink(name)}>{name}</a>;
  const ask = (text: ComponentChildren, label: string, consent: Consent, refusal: string): JSX.Element => (
    <div ref={question} tabIndex={-1}>
      <Notice tone="caution">
        <span>{text}</span>
        <div class="row">
          <ActionButton key={label} changesNothing disabled={isPending} run={() => agree(consent)}>
            {label}
          </ActionButton>
          <button type="button" aria-disabled={isPending} onClick={() => isPending || dismiss()}>
            {refusal}
          </button>
        </div>
      </Notice>
    </div>
  );
  switch (outcome.kind) {
    case "failed":
      return <Failure error={outcome.error} />;
    case "submitted":
      return (
        <Notice tone="good">
          <span>{linkTo(outcome.name)} was submitted. What you have changed since is still a draft.</span>
        </Notice>
      );
    case "running": {
      const { name, done, planned } = outcome.sweep;
      return ask(
        <>
          {linkTo(name)} is running, with {whole(done)} of {whole(planned)} trials done. A changed sweep under its name
          cancels that run for good. The finished trials are kept. To run both, give yours another name.
        </>,
        "Cancel it and replace it",
        { replace: true, cancel: true },
        "Keep it running",
      );
    }
    case "edited":
      return ask(
        <>
          Your changes become the next revision of {linkTo(outcome.name)}. The earlier one keeps its results, and can
          run no further. To keep both going, give yours another name.
        </>,
        "Submit the next revision",
        { replace: true },
        "Not now",
      );
    case "taken":
      return ask(
        <>
          A different sweep is called {linkTo(outcome.name)}. Rename yours, or make it that sweep's next revision. The
          earlier one keeps its results, and can run no further.
        </>,
        "Replace it",
        { replace: true },
        "Not now",
      );
    case "in doubt":
      return (
        <DoubtDialog
          key={outcome}
          reasons={outcome.reasons}
          run={(remedy) => agree({ [remedy]: true })}
          onClose={dismiss}
        />
      );
  }
}
