// A draft's files. What is sent is always a copy that was read whole, since a browser fails a request whose file has
// changed on disk just as if the service were away.
import { listed } from "@sweeplab/reporter/progress";
import { MAX_UPLOAD_BYTES, MAX_UPLOADED_FILES, type SweepUpload, uploadTooLarge } from "@sweeplab/server/client";
import { type DiskFile, fromHandles, type Handles, mayRead, tooManyFiles } from "./disk.ts";
import { newId } from "./drafts.ts";

/** One that the service has already. */
export interface StoredFile {
  path: string;
  hash: string;
}

export interface AddedFile {
  path: string;
  id: string;
  content: ArrayBuffer;
  /** When the content was read, in milliseconds since the epoch. */
  readAt: number;
  handles?: Handles | undefined;
  /** It has changed or gone on disk, and cannot be read again. */
  isOutdated?: boolean;
}

export type SweepFile = StoredFile | AddedFile;

export const isAdded = (file: SweepFile): file is AddedFile => "content" in file;

/** Where added files lie, by their ids. A reload forgets this, and only handles can restore it. */
const onDisk = new Map<string, DiskFile>();

/** Those whose changes on disk would go unnoticed. */
export const unwatched = (files: SweepFile[]): AddedFile[] =>
  files.filter(isAdded).filter(({ id, isOutdated }) => !onDisk.has(id) && !isOutdated);

/** Files take the place of those with their paths, and `folders` lose what they held before. */
export async function withAdded(files: SweepFile[], chosen: DiskFile[], folders: string[]): Promise<SweepFile[]> {
  const paths = new Set(chosen.map(({ path }) => path));
  const kept = files.filter(({ path }) => !paths.has(path) && !folders.some((folder) => path.startsWith(folder)));
  if (kept.length + chosen.length > MAX_UPLOADED_FILES) throw tooManyFiles();
  let bytes = kept.filter(isAdded).reduce((sum, { content }) => sum + content.byteLength, 0);
  const added: AddedFile[] = [];
  for (const source of chosen) {
    const { path, handles } = source;
    const unreadable = (): never => {
      throw new Error(`${path} could not be read; check that it is still there, and add it again.`);
    };
    const file = await source.open().catch(unreadable);
    bytes += file.size;
    if (bytes > MAX_UPLOAD_BYTES) throw new Error(`${path} was not added: ${uploadTooLarge}`);
    const id = newId();
    added.push({ path, id, content: await file.arrayBuffer().catch(unreadable), readAt: Date.now(), handles });
    onDisk.set(id, source);
  }
  return [...kept, ...added].sort((a, b) => a.path.localeCompare(b.path, "en", { numeric: true }));
}

/** The files as they are on disk now, or the same list if none has changed. `ask` lets the browser ask permission. */
export async function reread(files: SweepFile[], options: { ask: boolean }): Promise<SweepFile[]> {
  const allowed = new Map<FileSystemHandle, boolean>();
  for (const { id, path, handles } of files.filter(isAdded)) {
    if (!handles) continue;
    if (!allowed.has(handles.picked)) allowed.set(handles.picked, await mayRead(handles, options));
    if (allowed.get(handles.picked)) onDisk.set(id, fromHandles(path, handles));
    else onDisk.delete(id);
  }
  const present = await Promise.all(files.map((file) => (isAdded(file) ? rereadOne(file) : file)));
  return present.every((file, index) => file === files[index]) ? files : present;
}

async function rereadOne(file: AddedFile): Promise<AddedFile> {
  const source = onDisk.get(file.id);
  if (!source) return file;
  const content = await source
    .open()
    .then((opened) => (opened.size > MAX_UPLOAD_BYTES ? undefined : opened.arrayBuffer()))
    .catch(() => undefined);
  // This is the browser's only comparison of bytes.
  if (content && indexedDB.cmp(content, file.content) === 0)
    return file.isOutdated ? { ...file, isOutdated: false } : file;
  if (content && source.followsChanges) return { ...file, content, readAt: Date.now(), isOutdated: false };
  return file.isOutdated ? file : { ...file, isOutdated: true };
}

/** Throws rather than send content that is known to be out of date. */
export function uploadOf(files: SweepFile[]): Pick<SweepUpload, "files" | "stored"> {
  const added = files.filter(isAdded);
  const outdated = added.filter(({ isOutdated }) => isOutdated).map(({ path }) => path);
  if (outdated.length > 0) {
    const [has, it] = outdated.length > 1 ? ["have", "them"] : ["has", "it"];
    throw new Error(
      `${listed(outdated)} ${has} changed or moved on disk, and this browser cannot read ${it} again by itself. Add ${it} again.`,
    );
  }
  return {
    files: added.map(({ path, content }) => [path, new Blob([content])]),
    stored: files.flatMap((file): [string, string][] => (isAdded(file) ? [] : [[file.path, file.hash]])),
  };
}
