import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A private folder for snapshots. Its path has no links in it, so that it reads the same in every message. */
export function createScratch(): string {
  return realpathSync(mkdtempSync(join(tmpdir(), "sweeplab-solver-")));
}
