import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

let isBuilt = false;

/** The path of the built command, which is built afresh on first use. */
export function builtCli(): string {
  if (!isBuilt) execFileSync("npm", ["run", "--silent", "build"], { stdio: "inherit" });
  isBuilt = true;
  return fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
}

export async function inTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "sweeplab-bench-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
