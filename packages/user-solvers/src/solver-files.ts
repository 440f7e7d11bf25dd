import { dirname, isAbsolute, join, normalize } from "node:path";
import { type Files, hashBytes, hashData, InputError, matchSome, type SolverRef, within } from "@sweeplab/core";
import type { UserEntry } from "./entry.ts";
import type { Preparing } from "./preparing.ts";
import type { Place } from "./working-folder.ts";

/** Planning holds a solver's files in memory. Every solver process gets a copy, and checks each before every trial. */
const MAX_FILES = 5000;
const MAX_BYTES = 1_000_000_000;

interface Placement {
  folder?: string;
  version?: unknown;
  outputs?: string[];
}

/** The files that travel with a user's solver, gathered at planning. */
export class SolverFiles {
  readonly blobs = new Map<string, Uint8Array>();
  private readonly hashes = new Map<string, string>();
  private bytes = 0;

  constructor(private readonly files: Files) {}

  /** Starts with an entry's `files:`, which are read once for all entries that list the same. */
  static async declaredBy(entry: UserEntry, { files, memo }: Preparing): Promise<SolverFiles> {
    const declared = await memo.get(["files", entry.files, entry.data], () =>
      new SolverFiles(files).addAll(entry.files),
    );
    const copy = new SolverFiles(files);
    for (const [path, hash] of declared.hashes) copy.add(path, declared.blobs.get(hash)!, hash);
    return copy;
  }

  add(path: string, content: Uint8Array, hash = hashBytes(content)): void {
    if (!this.blobs.has(hash)) this.bytes += content.length;
    this.blobs.set(hash, content);
    this.hashes.set(normalize(path), hash);
    if (this.hashes.size <= MAX_FILES && this.bytes <= MAX_BYTES) return;
    const limit = `${MAX_FILES} files and ${MAX_BYTES / 1e9} GB`;
    throw new InputError(
      `at most ${limit} travel with a solver; list the large ones under data:, so that they stay where they lie`,
    );
  }

  /** Only files travel, so an empty one stands for the folder. */
  addFolderOf(path: string): void {
    if (dirname(path) !== ".") this.add(join(dirname(path), ".folder"), new Uint8Array());
  }

  async addFile(path: string): Promise<void> {
    this.add(path, await this.files.read(path));
  }

  /** A folder stands for all that is in it. */
  private async addAll(patterns: readonly string[] = []): Promise<this> {
    for (const [index, pattern] of patterns.entries()) {
      await within(["files", index], async () => {
        if (isAbsolute(pattern)) {
          throw new InputError(`${pattern} is an absolute path, which cannot travel; write it relative to this file`);
        }
        const inside = pattern.includes("*") ? [] : await this.files.match(normalize(`${pattern}/**`));
        const paths = inside.length > 0 ? inside : await matchSome(this.files, pattern);
        // Python rewrites its caches whenever it runs, which is no change to the solver.
        for (const path of paths) if (!path.includes("__pycache__/")) await this.addFile(path);
      });
    }
    return this;
  }

  contents(): Map<string, Uint8Array> {
    return new Map([...this.hashes].map(([path, hash]) => [path, this.blobs.get(hash)!]));
  }

  /** `start` says how to start the solver. Its version is that, its files and `version`, and nothing else. */
  toRef(kind: string, start: object, { folder, version, outputs }: Placement): SolverRef {
    const place: Place = { files: Object.fromEntries(this.hashes), folder };
    const settings = JSON.parse(JSON.stringify({ start, place }));
    const code = { blobs: [...this.blobs.keys()].sort(), settings: outputs ? { ...settings, outputs } : settings };
    return { name: kind, version: versionOf(settings, version), code };
  }
}

export const versionOf = (settings: object, written: unknown): string => hashData([settings, String(written ?? "")]);
