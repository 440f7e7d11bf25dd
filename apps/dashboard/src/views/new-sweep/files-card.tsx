import { counted, whole } from "@sweeplab/reporter/progress";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import prettyBytes from "pretty-bytes";
import { Ago } from "../../components/ago.tsx";
import { Failure } from "../../components/states.tsx";
import { type Choice, type DiskFile, fromDrop, fromInput, fromPicker, hasPickers } from "./disk.ts";
import { isAdded, type SweepFile } from "./files.ts";
import type { OpenDraft } from "./open-draft.ts";

const FILES_SHOWN = 50;

interface FileChanges {
  error: Error | undefined;
  add(chosen: Promise<DiskFile[]>): void;
  replace(path: string, chosen: Promise<DiskFile[]>): void;
  remove(isRemoved: (file: SweepFile) => boolean): void;
  /** For the element that takes dropped files. */
  dropTarget: Pick<JSX.HTMLAttributes<HTMLDivElement>, "onDragOver" | "onDropCapture">;
}

export function useFileChanges(open: OpenDraft): FileChanges {
  const [error, setError] = useState<Error>();
  const show = (change: Promise<void>): unknown => change.then(() => setError(undefined), setError);
  const hasFiles = ({ dataTransfer }: DragEvent): boolean => dataTransfer?.types.includes("Files") === true;
  return {
    error,
    add: (chosen) => show(open.add(chosen)),
    replace: (path, chosen) => show(open.replace(path, chosen)),
    remove: (isRemoved) => show(open.remove(isRemoved)),
    dropTarget: {
      onDragOver: (event) => hasFiles(event) && event.preventDefault(),
      onDropCapture(event) {
        if (!hasFiles(event)) return;
        event.preventDefault();
        // The code editor would paste the files' content.
        event.stopPropagation();
        show(open.add(fromDrop(event.dataTransfer!)));
      },
    },
  };
}

export function FilesCard({ files, error, add, replace, remove }: FileChanges & { files: SweepFile[] }): JSX.Element {
  const [filter, setFilter] = useState("");
  const hasFilter = files.length > FILES_SHOWN;
  const matching = hasFilter ? files.filter(({ path }) => path.includes(filter)) : files;
  return (
    <section class="card stack" aria-label="Files">
      <h2>Files</h2>
      <Failure error={error} />
      {files.length === 0 && <p class="note">Add the files that the sweep names, or drop them on this page.</p>}
      {hasFilter && (
        <input
          type="search"
          aria-label="Find a file"
          placeholder={`Find among ${counted(files.length, "file")}`}
          value={filter}
          onInput={({ currentTarget }) => setFilter(currentTarget.value)}
        />
      )}
      {files.length > 0 && (
        <ul class="items">
          {matching.slice(0, FILES_SHOWN).map((file) => (
            <li key={file.path}>
              <span>
                {file.path}
                <small class={isAdded(file) && file.isOutdated ? "bad" : undefined}>{describe(file)}</small>
              </span>
              <Chooser choice="file" label={`Replace ${file.path}`} onChoose={(chosen) => replace(file.path, chosen)}>
                Replace
              </Chooser>
              <button
                type="button"
                aria-label={`Remove ${file.path}`}
                // The next file moves under the pointer.
                onClick={({ detail: clicks }) => clicks > 1 || remove(({ path }) => path === file.path)}
              >
                Remove
              </button>
            </li>
          ))}
          {matching.length > FILES_SHOWN && <li class="note">and {whole(matching.length - FILES_SHOWN)} more</li>}
        </ul>
      )}
      <div class="row">
        <Chooser choice="files" onChoose={add}>
          Add files
        </Chooser>
        <Chooser choice="folder" onChoose={add}>
          Add a folder
        </Chooser>
        {files.length > 1 && (
          <button type="button" class="quiet" onClick={() => remove(() => true)}>
            Clear
          </button>
        )}
      </div>
    </section>
  );
}

function describe(file: SweepFile): JSX.Element | string {
  if (!isAdded(file)) return "stored on the service";
  if (file.isOutdated) return "changed on disk";
  return (
    <>
      {prettyBytes(file.content.byteLength)}, read <Ago moment={file.readAt} />
    </>
  );
}

interface ChooserProps {
  choice: Choice;
  label?: string;
  onChoose(chosen: Promise<DiskFile[]>): void;
  children: string;
}

/** Prefers the browser's pickers to the input's own, since their files can be read again after a change. */
function Chooser({ choice, label, onChoose, children }: ChooserProps): JSX.Element {
  return (
    <label class="button">
      {children}
      <input
        type="file"
        aria-label={label}
        multiple={choice === "files"}
        {...{ webkitdirectory: choice === "folder" }}
        onClick={(event) => {
          if (!hasPickers()) return;
          event.preventDefault();
          if (event.detail < 2) onChoose(fromPicker(choice));
        }}
        onChange={({ currentTarget: input }) => {
          onChoose(Promise.resolve(fromInput(input.files ?? [])));
          input.value = "";
        }}
      />
    </label>
  );
}
