import { type Checked, isTransient } from "@sweeplab/server/client";
import { useQuery } from "@tanstack/preact-query";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Cautions, Failure, Loading, Notice } from "../../components/states.tsx";
import type { Complaint } from "../../editor/code-editor.tsx";
import { api } from "../../session.ts";
import { type Editing, uploadFor } from "./open-draft.ts";

const TYPING_PAUSE_MS = 500;

interface Check {
  checked: Checked | undefined;
  error: Error | null;
  complaints: Complaint[];
  retry(): void;
}

/** The service's complaints are lines of "file:line: message". */
function complaintsIn(error: Error | null, fileName: string): Complaint[] {
  return (error?.message.split("\n") ?? []).flatMap((text) => {
    const [, line, message = ""] =
      (text.startsWith(fileName) && /^:(\d+): (.*)/.exec(text.slice(fileName.length))) || [];
    return line ? { line: Number(line), message } : [];
  });
}

/** Checks each version of the draft once typing pauses. The next version ends the check of the one before. */
export function useCheck(editing: Editing): Check {
  const { version, fileName } = editing.draft;
  const { data, error, refetch } = useQuery({
    queryKey: ["check", version],
    async queryFn({ signal }) {
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      signal.throwIfAborted();
      return api.upload("/checks", uploadFor(editing), { signal });
    },
    staleTime: "static",
    gcTime: 0,
  });
  const complaints = useMemo(() => complaintsIn(error, fileName), [error]);
  return { checked: data, error, complaints, retry: () => refetch() };
}

export function CheckCard({ checked, error, complaints, retry }: Check): JSX.Element {
  return (
    <section class="card stack" aria-label="Check">
      <h2>Check</h2>
      {complaints.map(({ line, message }) => (
        <Notice key={`${line} ${message}`} tone="bad">
          Line {line}: {message}
        </Notice>
      ))}
      {complaints.length === 0 && <Failure error={error} retry={isTransient(error) ? retry : undefined} />}
      {checked && <Notice tone="good">{`"${checked.name}" is ready to run.`}</Notice>}
      <Cautions texts={checked?.notes ?? []} />
      {!checked && !error && <Loading>Checking</Loading>}
    </section>
  );
}
