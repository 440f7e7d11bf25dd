import { createHash } from "node:crypto";

/** The name and text of each file that a worker needs. */
export type BuildFiles = [name: string, text: string][];

/** The content of `dist/ssh-worker.json`, which `scripts/bundle-ssh-worker.ts` writes. */
export interface WorkerBuild {
  /** The source of `on-host/install.ts`, for `node -e`. */
  installer: string;
  digest: string;
  /** The `BuildFiles` as JSON, compressed with gzip, in base64. */
  archive: string;
}

export function digestOf(files: BuildFiles): string {
  const sorted = files.toSorted(([a], [b]) => (a < b ? -1 : 1));
  return createHash("sha256").update(JSON.stringify(sorted)).digest("hex").slice(0, 32);
}
