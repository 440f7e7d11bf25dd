import type { SweepUpload } from "@sweeplab/server/client";
import { Observable } from "../../observable.ts";
import { keepInTab, keptInTab } from "../../tab-storage.ts";
import type { DiskFile } from "./disk.ts";
import { type Draft, findDraft, newId, removeDraft, saveDraft, saveFiles } from "./drafts.ts";
import { reread, type SweepFile, uploadOf, withAdded } from "./files.ts";
import { place } from "./placing.ts";

export interface Editing {
  draft: Draft;
  files: SweepFile[];
  /** Whether another tab has changed the draft that this one began with. */
  wasCopied?: boolean;
  /** What the browser had no room for. */
  unsaved?: "text" | "files" | undefined;
}

export const uploadFor = ({ draft: { fileName, text, origin }, files }: Editing): SweepUpload => ({
  fileName,
  text,
  folder: origin?.folder,
  ...uploadOf(files),
});

/** The sweep in the editor. It becomes a kept draft with its first change, and never overwrites another tab's work. */
export class OpenDraft extends Observable<Editing> {
  /** Work on the files, one piece after another, so that a submission waits for a file that is being added. */
  private work: Promise<unknown> = Promise.resolve();
  /** The version that this tab last read or wrote. */
  private keptVersion = this.value.draft.version;

  setText(text: string): void {
    if (text !== this.value.draft.text) this.change({ text });
  }

  add(chosen: Promise<DiskFile[]>): Promise<void> {
    return this.changeFiles(chosen, (files, found) => {
      const paths = files.map(({ path }) => path);
      const placed = place(found, this.value.draft.text, paths);
      return withAdded(files, placed.files, placed.folders);
    });
  }

  replace(path: string, chosen: Promise<DiskFile[]>): Promise<void> {
    return this.changeFiles(chosen, (files, [found]) => withAdded(files, [{ ...found!, path }], []));
  }

  remove(isRemoved: (file: SweepFile) => boolean): Promise<void> {
    return this.withFiles(async (files) => files.filter((file) => !isRemoved(file)));
  }

  /** Brings the files up to date with the disk. Pass `ask` after a click or a key. */
  async reread(options: { ask: boolean }): Promise<Editing> {
    await this.withFiles((files) => reread(files, options));
    return this.value;
  }

  /** If another tab has changed this draft, this tab goes on with a copy under a new id. */
  copyIfOverwritten(): void {
    const { draft } = this.value;
    const kept = findDraft(draft.id);
    if (!kept || kept.version === this.keptVersion) return;
    this.set({ ...this.value, draft: { ...draft, id: newId() }, wasCopied: true });
    if (keptInTab(`edited ${draft.id}`)) this.save();
  }

  /** Removes the kept draft, unless it has changed since `sent`. */
  forget(sent: Editing = this.value): void {
    const { id } = this.value.draft;
    if (findDraft(id)?.version === sent.draft.version) removeDraft(id);
  }

  save(): void {
    const { draft, files, unsaved } = this.value;
    if (!findDraft(draft.id)) void this.keepFiles(files);
    keepInTab(`edited ${draft.id}`, true);
    try {
      saveDraft(draft);
      this.keptVersion = draft.version;
      this.set({ ...this.value, unsaved: unsaved === "text" ? undefined : unsaved });
    } catch {
      this.set({ ...this.value, unsaved: "text" });
    }
  }

  private change(changes: Partial<Draft>, files = this.value.files): void {
    this.copyIfOverwritten();
    const draft = { ...this.value.draft, ...changes, version: newId(), editedAt: Date.now() };
    this.set({ ...this.value, draft, files });
    this.save();
  }

  private async changeFiles(
    chosen: Promise<DiskFile[]>,
    change: (files: SweepFile[], found: DiskFile[]) => Promise<SweepFile[]>,
  ): Promise<void> {
    const found = await chosen;
    if (found.length > 0) await this.withFiles((files) => change(files, found));
  }

  private withFiles(change: (files: SweepFile[]) => Promise<SweepFile[]>): Promise<void> {
    const done = this.work.then(async () => {
      const files = await change(this.value.files);
      // Which files are watched may have changed even so.
      if (files === this.value.files) return this.set({ ...this.value });
      this.copyIfOverwritten();
      // Kept before they are shown, so that a reload loses none that the user has seen.
      await this.keepFiles(files);
      this.change({}, files);
    });
    this.work = done.catch(() => {});
    return done;
  }

  private async keepFiles(files: SweepFile[]): Promise<void> {
    const isKept = await saveFiles(this.value.draft.id, files).then(
      () => true,
      () => false,
    );
    if (this.value.unsaved !== "text") this.set({ ...this.value, unsaved: isKept ? undefined : "files" });
  }
}
