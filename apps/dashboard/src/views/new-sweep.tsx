import { yaml } from "@codemirror/lang-yaml";
import { counted, duration, listed, whole } from "@sweeplab/reporter/progress";
import {
  ApiError,
  type Checked,
  type Estimated,
  type Submitted,
  type SweepUpload,
  sweepLink,
  sweepPath,
} from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import prettyBytes from "pretty-bytes";
import { Facts, Heading } from "../components/parts.tsx";
import { Cautions, Failure, Loaded, Loading, Notice, type ViewProps } from "../components/states.tsx";
import { CodeEditor, type Complaint } from "../editor/code-editor.tsx";
import { useAction, useResource, useTitle } from "../hooks.ts";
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
  const context = useResource("", async (signal) => {
    const examples: Example[] = await (await fetch("examples.json", { signal })).json();
    const from = search.get("from");
    const draft: Start | null = JSON.parse(sessionStorage.getItem(DRAFT_KEY) ?? "null");
    if (from === null) return { examples, start: draft ?? startOf(examples[0]!) };
    const { text } = await api().read<{ text: string }>(sweepPath(from, "definition"), { signal });
    return { examples, start: startOf({ name: from.split("@")[0]!, text }) };
  });
  return <Loaded resource={context}>{(data) => <Editor {...data} />}</Loaded>;
}

const startOf = ({ name, text }: Example): Start => ({ fileName: `${name}.yaml`, text });

/** The service's complaints are lines of "file:line: message". */
function complaintsIn(error: Error | undefined, fileName: string): Complaint[] {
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
  const check = useAction<Checked>();
  const estimate = useAction<Estimated>();
  const submission = useAction();

  useEffect(() => {
    sessionStorage.setItem(DRAFT_KEY, JSON.stringify({ fileName, text }));
    for (const action of [check, estimate, submission]) action.reset();
    const timer = setTimeout(
      () => check.start("check", (signal) => api().upload("checks", upload, { signal })),
      TYPING_PAUSE_MS,
    );
    return () => clearTimeout(timer);
  }, [fileName, text, files]);

  const dryRun = (): void => estimate.start("estimate", (signal) => api().upload("estimates", upload, { signal }));
  const submit = (replace: boolean): void =>
    submission.start("submit", async () => {
      const { name } = await api().upload<Submitted>("sweeps", upload, { search: { replace } });
      sessionStorage.removeItem(DRAFT_KEY);
      location.hash = sweepLink(name);
    });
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
        <button type="button" aria-busy={estimate.pending !== undefined} onClick={dryRun}>
          Estimate
        </button>
        <button
          type="button"
          class="primary"
          aria-busy={submission.pending !== undefined}
          onClick={() => submit(false)}
        >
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
            {check.result && <Notice tone="good">{`"${check.result.name}" is ready to run.`}</Notice>}
            <Cautions texts={check.result?.notes ?? []} />
            {!check.result && !check.error && <Loading>Checking</Loading>}
          </section>
          <section class="card stack" aria-label="Estimate">
            <h2>Estimate</h2>
            {estimate.pending && <Loading>Timing a few trials</Loading>}
            {estimate.result && <Estimate {...estimate.result} />}
            {!estimate.pending && !estimate.result && (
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
