import { yaml } from "@codemirror/lang-yaml";
import { counted, duration, listed, whole } from "@sweeplab/reporter/progress";
import { ApiError, type Estimated, type SweepUpload, sweepLink } from "@sweeplab/server/client";
import { useMutation, useQuery } from "@tanstack/preact-query";
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import prettyBytes from "pretty-bytes";
import { navigate, useTitle } from "../address.ts";
import { Facts, Heading } from "../components/parts.tsx";
import { Cautions, Failure, Loaded, Loading, Notice, type ViewProps } from "../components/states.tsx";
import { CodeEditor, type Complaint } from "../editor/code-editor.tsx";
import { api } from "../session.ts";

const DRAFT_KEY = "sweeplab draft";
const TYPING_PAUSE_MS = 500;

interface Example {
  name: string;
  text: string;
}

/** The file's name is the sweep's, unless its text gives one. */
interface Start {
  fileName: string;
  text: string;
}

export default function NewSweepView({ search }: ViewProps): JSX.Element {
  useTitle("New sweep");
  const from = search.get("from");
  const load = async ({ signal }: { signal: AbortSignal }) => {
    const examples: Example[] = await (await fetch("examples.json", { signal })).json();
    const draft: Start | null = JSON.parse(sessionStorage.getItem(DRAFT_KEY) ?? "null");
    if (from === null) return { examples, start: draft ?? startOf(examples[0]!) };
    const { text } = await api.get("/sweeps/{sweep}/definition", { path: { sweep: from }, signal });
    return { examples, start: startOf({ name: from.split("@")[0]!, text }) };
  };
  const context = useQuery({ queryKey: ["editor", from], queryFn: load, staleTime: "static", gcTime: 0 });
  return <Loaded resource={context}>{(data) => <Editor {...data} />}</Loaded>;
}

const startOf = ({ name, text }: Example): Start => ({ fileName: `${name}.yaml`, text });

/** The service's complaints are lines of "file:line: message". */
function complaintsIn(error: Error | null, fileName: string): Complaint[] {
  return (error?.message.split("\n") ?? []).flatMap((text) => {
    const [, line, message = ""] =
      (text.startsWith(fileName) && /^:(\d+): (.*)/.exec(text.slice(fileName.length))) || [];
    return line ? { line: Number(line), message } : [];
  });
}

function Editor({ examples, start }: { examples: Example[]; start: Start }): JSX.Element {
  const [{ fileName, text }, setDraft] = useState(start);
  const [files, setFiles] = useState<File[]>([]);
  const upload: SweepUpload = {
    fileName,
    text,
    files: files.map((file) => [file.webkitRelativePath || file.name, file]),
  };
  const meta = { changesNothing: true };
  const check = useMutation({ mutationFn: () => api.upload("/checks", upload), meta });
  const estimate = useMutation({ mutationFn: () => api.upload("/estimates", upload), meta });
  const submission = useMutation({
    mutationFn: (replace: boolean) => api.upload("/sweeps", upload, { query: { replace } }),
    onSuccess({ name }) {
      sessionStorage.removeItem(DRAFT_KEY);
      navigate(sweepLink(name));
    },
  });

  useEffect(() => {
    sessionStorage.setItem(DRAFT_KEY, JSON.stringify({ fileName, text }));
    for (const action of [check, estimate, submission]) action.reset();
    const timer = setTimeout(() => check.mutate(), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [fileName, text, files]);

  const dryRun = (): void => estimate.mutate();
  const submit = submission.mutate;
  const add = ({ currentTarget: input }: JSX.TargetedEvent<HTMLInputElement>): void => {
    setFiles([...files, ...(input.files ?? [])]);
    input.value = "";
  };
  const complaints = useMemo(() => complaintsIn(check.error, fileName), [check.error]);
  const isTaken = submission.error instanceof ApiError && submission.error.status === 409;
  const failure = estimate.error ?? (isTaken ? undefined : submission.error);

  return (
    <>
      <Heading title="New sweep" note="Only trials that are not stored yet will run.">
        <select
          aria-label="Examples"
          value=""
          onChange={({ currentTarget }) => setDraft(startOf(examples[Number(currentTarget.value)]!))}
        >
          <option value="" disabled>
            Start from an example
          </option>
          {examples.map(({ name }, index) => (
            <option key={name} value={index}>
              {name}
            </option>
          ))}
        </select>
        <button type="button" aria-busy={estimate.isPending} onClick={dryRun}>
          Estimate
        </button>
        <button type="button" class="primary" aria-busy={submission.isPending} onClick={() => submit(false)}>
          Submit
        </button>
      </Heading>
      {isTaken && (
        <Notice tone="caution">
          <span>
            A different sweep has this name. Rename yours, or make it that sweep's next revision; its results are kept.
          </span>
          <button type="button" onClick={() => submit(true)}>
            Replace it
          </button>
        </Notice>
      )}
      <Failure error={failure} />
      <div class="with-aside tall">
        <CodeEditor
          label="Sweep file"
          language={yaml()}
          text={text}
          complaints={complaints}
          onChange={(changed) => setDraft((draft) => ({ ...draft, text: changed }))}
          onEnter={dryRun}
        />
        <aside class="stack">
          <section class="card stack" aria-label="Check">
            <h2>Check</h2>
            {complaints.map(({ line, message }) => (
              <Notice key={message} tone="bad">
                Line {line}: {message}
              </Notice>
            ))}
            {complaints.length === 0 && <Failure error={check.error} />}
            {check.data && <Notice tone="good">{`"${check.data.name}" is ready to run.`}</Notice>}
            <Cautions texts={check.data?.notes ?? []} />
            {!check.data && !check.error && <Loading>Checking</Loading>}
          </section>
          <section class="card stack" aria-label="Estimate">
            <h2>Estimate</h2>
            {estimate.isPending && <Loading>Timing a few trials</Loading>}
            {estimate.data && <Estimate {...estimate.data} />}
            {!estimate.isPending && !estimate.data && (
              <p class="note">Estimate counts the trials and times a few, without storing anything.</p>
            )}
          </section>
          <section class="card stack">
            <h2>Files</h2>
            <p class="note">
              {files.length === 0
                ? "Add the instance files that the sweep names."
                : listed(
                    Array.from(upload.files, ([path]) => path),
                    20,
                  )}
            </p>
            <div class="row">
              <label class="button">
                Add files <input type="file" multiple onChange={add} />
              </label>
              <label class="button">
                Add a folder <input type="file" {...{ webkitdirectory: true }} onChange={add} />
              </label>
              {files.length > 0 && (
                <button type="button" class="quiet" onClick={() => setFiles([])}>
                  Clear
                </button>
              )}
            </div>
          </section>
        </aside>
      </div>
    </>
  );
}

function Estimate({ planned, stored, seconds, atLeast, cores, bytes, failures }: Estimated): JSX.Element {
  const facts: [string, string][] = [
    ["Trials", whole(planned)],
    ["Already stored", whole(stored)],
    [`Time on ${counted(cores, "core")}`, `${atLeast ? "at least" : "about"} ${duration(seconds)}`],
    ["Disk", `about ${prettyBytes(bytes)}`],
  ];
  return (
    <>
      <Facts look="list" facts={stored < planned ? facts : facts.slice(0, 2)} />
      <Cautions texts={failures} />
    </>
  );
}
