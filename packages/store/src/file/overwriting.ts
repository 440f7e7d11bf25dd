import type Database from "better-sqlite3";
import type { RawFile } from "./raw-file.ts";
import { readStamp, type Stamp, stampOnPage, stampPage } from "./stamp.ts";

/** Notices another file being copied over an open database, which keeps its inode. Checkpoints only advance its stamp. */
export class OverwriteWatch {
  private seen: { page: number; stamp: Stamp } | undefined;
  private readonly pageBytes: number;

  constructor(
    private readonly client: Database.Database,
    private readonly file: RawFile,
  ) {
    this.pageBytes = Number(client.pragma("page_size", { simple: true }));
  }

  /** Looks twice, since a read may overlap another process's checkpoint. */
  isOverwritten(): boolean {
    return !this.isAsExpected() && !this.isAsExpected();
  }

  private isAsExpected(): boolean {
    const { client, seen } = this;
    const onPage = (page: number): Stamp | undefined => stampOnPage(this.file, page, this.pageBytes);
    const found = seen && onPage(seen.page);
    if (found && found.count === seen.stamp.count && found.writer === seen.stamp.writer) return true;
    if (found && (found.origin !== seen.stamp.origin || found.count <= seen.stamp.count)) return false;
    const page = stampPage(client);
    if (seen && page === seen.page && (!found || found.count > (readStamp(client)?.count ?? 0))) return false;
    if (seen && page === undefined) return false;
    // The table is new, or has moved to a page that may not have reached the main file yet.
    const stamp = page === undefined ? undefined : onPage(page);
    this.seen = stamp && page !== undefined ? { page, stamp } : undefined;
    return true;
  }
}
