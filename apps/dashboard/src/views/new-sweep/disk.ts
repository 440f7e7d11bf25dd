// The three ways in which a browser gives files. They differ in whether a changed file can be read again.
import { MAX_UPLOADED_FILES } from "@sweeplab/server/client";

/** Chromium's file pickers, which it offers on localhost and over HTTPS only. */
declare global {
  interface Window {
    showOpenFilePicker?(options: { multiple: boolean }): Promise<FileSystemFileHandle[]>;
    showDirectoryPicker?(): Promise<FileSystemDirectoryHandle>;
  }
  interface FileSystemHandle {
    queryPermission(): Promise<PermissionState>;
    requestPermission(): Promise<PermissionState>;
  }
  interface FileSystemDirectoryHandle {
    values(): AsyncIterable<FileSystemDirectoryHandle | FileSystemFileHandle>;
  }
}

/** Can be stored, and so outlasts a reload. `picked` is the file or folder for which the user gives permission. */
export interface Handles {
  file: FileSystemFileHandle;
  picked: FileSystemHandle;
}

export interface DiskFile {
  /** Its name, after those of the chosen folder and the folders within. */
  path: string;
  open(): Promise<File>;
  /** Whether `open` gives the present content. If not, reading fails or gives a mixture once the file has changed. */
  followsChanges: boolean;
  handles?: Handles;
}

export const tooManyFiles = (): Error =>
  new Error(`A sweep can have ${MAX_UPLOADED_FILES.toLocaleString("en")} files at most; add only those that it names.`);

async function collect(files: AsyncIterable<DiskFile>): Promise<DiskFile[]> {
  const found: DiskFile[] = [];
  for await (const file of files) if (found.push(file) > MAX_UPLOADED_FILES) throw tooManyFiles();
  return found;
}

export const fromInput = (files: Iterable<File>): DiskFile[] =>
  Array.from(files, (file) => ({
    path: file.webkitRelativePath || file.name,
    open: async () => file,
    followsChanges: false,
  }));

export type Choice = "file" | "files" | "folder";

export const hasPickers = (): boolean => window.showOpenFilePicker !== undefined;

/** Gives no files if the user cancels. */
export async function fromPicker(choice: Choice): Promise<DiskFile[]> {
  try {
    if (choice !== "folder")
      return collect(walkHandles(await window.showOpenFilePicker!({ multiple: choice === "files" })));
    return collect(walkHandles([await window.showDirectoryPicker!()]));
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return [];
    throw error;
  }
}

type Handle = FileSystemFileHandle | FileSystemDirectoryHandle;

async function* walkHandles(
  handles: Iterable<Handle> | AsyncIterable<Handle>,
  folder = "",
  top?: Handle,
): AsyncGenerator<DiskFile> {
  for await (const handle of handles) {
    const [path, picked] = [folder + handle.name, top ?? handle];
    if (handle.kind === "directory") yield* walkHandles(handle.values(), `${path}/`, picked);
    else yield fromHandles(path, { file: handle, picked });
  }
}

export const fromHandles = (path: string, handles: Handles): DiskFile => ({
  path,
  open: () => handles.file.getFile(),
  followsChanges: true,
  handles,
});

/** The browser asks the user only right after a click or a key, and refuses to ask otherwise. */
export async function mayRead({ picked }: Handles, { ask }: { ask: boolean }): Promise<boolean> {
  const state = await (ask ? picked.requestPermission() : picked.queryPermission()).catch(() => "denied");
  return state === "granted";
}

export const fromDrop = ({ items }: DataTransfer): Promise<DiskFile[]> =>
  collect(walkEntries([...items].flatMap((item) => item.webkitGetAsEntry() ?? [])));

async function* walkEntries(entries: FileSystemEntry[]): AsyncGenerator<DiskFile> {
  for (const entry of entries) {
    if (entry.isFile) {
      const open = () => new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
      yield { path: entry.fullPath.slice(1), open, followsChanges: true };
      continue;
    }
    // A folder's entries come a hundred at a time.
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    for (let part = await next(); part.length > 0; part = await next()) yield* walkEntries(part);
  }
}
