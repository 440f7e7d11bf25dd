import { mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** The name of the empty folders that lie between a numbered folder of the scratch folder and its snapshot. */
export const SPARE_FOLDER = "_up";

/** A snapshot's entries are dated to this second, in 2001, so that any write shows, however coarse the clock. */
export const SNAPSHOT_DATE = 1_000_000_000;

export const NO_SPACE_ADVICE = "free space, raise the quota or file size limit, or set TMPDIR";

/** A private folder for snapshots. Its path has no links in it, so that it reads the same in every message. */
export function createScratch(): string {
  return realpathSync(mkdtempSync(join(tmpdir(), "sweeplab-solver-")));
}
