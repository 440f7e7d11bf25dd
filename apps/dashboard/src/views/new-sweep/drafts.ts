// Unsent sweeps, kept in the browser for all its tabs. Text goes to localStorage, which is written at once and so
// loses no key to a reload. Files are too large for that, and go to IndexedDB.
import { del, get, set } from "idb-keyval";
import { Observable } from "../../observable.ts";
import type { SweepFile } from "./files.ts";

const PREFIX = "sweeplab draft ";

/** The stored sweep that a draft began as. */
export interface Origin {
  name: string;
  revision: number;
  /** That name's latest revision at the time, to notice a change by. */
  latest: { revision: number; text: string };
  folder?: string | undefined;
  runsInPlace: boolean;
}

export interface Draft {
  id: string;
  /** Changes with each change of the text or the files. */
  version: string;
  /** The file's name is the sweep's, unless its text gives one. */
  fileName: string;
  text: string;
  origin?: Origin | undefined;
  /** Milliseconds since the epoch. */
  editedAt: number;
}

/** Pages served over plain HTTP have no `crypto.randomUUID`. */
export const newId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36);

export const findDraft = (id: string): Draft | undefined =>
  JSON.parse(localStorage.getItem(PREFIX + id) ?? "null") ?? undefined;

const listDrafts = (): Draft[] =>
  Object.keys(localStorage)
    .flatMap((key) => (key.startsWith(PREFIX) && findDraft(key.slice(PREFIX.length))) || [])
    .sort((a, b) => b.editedAt - a.editedAt);

/** The last edited comes first. */
export const drafts = new Observable(listDrafts());
addEventListener("storage", () => drafts.set(listDrafts()));

export function saveDraft(draft: Draft): void {
  localStorage.setItem(PREFIX + draft.id, JSON.stringify(draft));
  drafts.set(listDrafts());
}

export function removeDraft(id: string): void {
  localStorage.removeItem(PREFIX + id);
  drafts.set(listDrafts());
  del(PREFIX + id).catch(() => {});
}

export const saveFiles = (id: string, files: SweepFile[]): Promise<void> => set(PREFIX + id, files);

/** None if the browser could not keep them. The check then names those that the sweep needs. */
export const loadFiles = async (id: string): Promise<SweepFile[]> =>
  (await get<SweepFile[]>(PREFIX + id).catch(() => undefined)) ?? [];

export const titleOf = ({ text, fileName }: Draft): string =>
  /^name: *["']?([^"'#\n]*[^"'#\s])/m.exec(text)?.[1] ?? fileName.replace(/\.yaml$/, "");
