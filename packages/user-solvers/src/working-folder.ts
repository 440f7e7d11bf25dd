import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { ServiceError, type SolverHost } from "@sweeplab/core";
import { type DataPlace, linksTo, locateData } from "./data.ts";
import { type Original, Snapshot } from "./snapshot.ts";

/** What a worker needs to set up a `WorkingFolder`. */
export interface Place {
  /** Hashes by path relative to the sweep file. */
  files: Record<string, string>;
  /** With `inPlace`, the sweep file's own folder. */
  folder?: string;
}

/** The folder that a solver runs in: a snapshot of its files, or with `inPlace` the user's own folder. */
export class WorkingFolder {
  readonly path: string;
  readonly isInPlace: boolean;
  private readonly snapshot: Snapshot;
  /** The folder of the snapshot that stands for the sweep file's. */
  private readonly home: string;

  constructor(scratch: string, files: ReadonlyMap<string, Original>, inPlace?: string) {
    // Files above the sweep file's folder need folders above the working one.
    const levels = Math.max(0, ...[...files.keys()].map((path) => path.split("/").lastIndexOf("..") + 1));
    const home = Array(levels).fill("sweep").join("/");
    const placed = [...files].map(([path, content]) => [join(home, path), content] as const);
    this.snapshot = new Snapshot(scratch, [[home, null], ...placed], { keepOpen: true });
    this.home = resolve(this.snapshot.root, home);
    this.path = inPlace ?? this.home;
    this.isInPlace = inPlace !== undefined;
    this.restore();
  }

  static async open(
    { files, folder }: Place,
    data: DataPlace,
    { fileOf, scratch }: SolverHost,
  ): Promise<WorkingFolder> {
    if (folder !== undefined && !existsSync(folder)) {
      throw new ServiceError(`it has no folder ${folder}, in which a solver with inPlace: true runs`);
    }
    for (const path of data.paths) locateData(path, data.folders);
    const contents = new Map<string, Original>(linksTo(data));
    for (const [path, hash] of Object.entries(files)) contents.set(path, { copyOf: await fileOf(hash) });
    return new WorkingFolder(scratch, contents, folder);
  }

  pathOf(file: string): string {
    return join(this.home, file);
  }

  /** Whether anything had to be put back. */
  restore(): boolean {
    return this.snapshot.restore();
  }

  keepAdditions(): void {
    this.snapshot.keepAdditions();
  }

  close(): void {
    this.snapshot.remove();
  }
}
