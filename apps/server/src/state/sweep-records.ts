import { basename } from "node:path";
import { recordedStatus, type SweepStatus } from "@sweeplab/coordinator";
import { sizeColumns } from "@sweeplab/core";
import {
  fileFolderOf,
  findRevision,
  instancesOf,
  isRunning,
  latestHeads,
  latestRun,
  latestRuns,
  newestAttempt,
  type Revision,
  type RevisionHead,
  requestedTrials,
  Store,
  type StoredRun,
  viewColumns,
} from "@sweeplab/store";
import { orMissing } from "../refusal.ts";

/** A sweep as its latest run recorded it. */
export interface SweepRecord {
  id: number;
  status: SweepStatus;
  objective: string;
  objectives: string[];
  /** Milliseconds since the epoch. */
  updatedAt: number;
  /** Changes whenever a run of the sweep starts or ends. */
  phase: string;
  /** Whether the recorded counts were right when the run ended. After a crash they may be too low. */
  wasExact: boolean;
  /** Whether they are still right. Another sweep may have stored some of this one's trials since. */
  isCurrent: boolean;
}

/** The reads that are quick however many trials are stored, and so are safe on a thread that answers requests. */
export class SweepRecords {
  private readonly store: Store;

  constructor(private readonly db: string) {
    this.store = Store.open(db);
  }

  /** Newest first. */
  all(): SweepRecord[] {
    const runs = latestRuns(this.store);
    return latestHeads(this.store).map((head) => this.record(head, runs.get(head.id), true));
  }

  /** NAME or NAME@REVISION. */
  one(reference: string): SweepRecord {
    const [latest] = latestHeads(this.store, reference.split("@")[0]);
    const head = latest?.sweep === reference ? latest : this.revision(reference);
    return this.record(head, latestRun(this.store, head.id), head.id === latest?.id);
  }

  /** NAME@REVISION, which goes on meaning the same results if a new revision is stored while a job waits. */
  withRevision(reference: string): string {
    const { name, revision } = this.one(reference).status;
    return `${name}@${revision}`;
  }

  latestHead(name: string): RevisionHead {
    return latestHeads(this.store, name)[0] ?? this.revision(name);
  }

  /** With its plan, which can take megabytes. */
  revision(reference: string): Revision {
    return orMissing(() => findRevision(this.store, reference));
  }

  sizeColumnsOf({ id, plan }: Revision): string[] {
    return sizeColumns(plan, instancesOf(this.store, id));
  }

  confirmingTrials(revision: number): number {
    return requestedTrials(this.store, revision, "confirm");
  }

  /** Tells this database from one that had its path before. */
  get databaseId(): string {
    return this.store.identity.id;
  }

  newestAttempt(): number {
    return newestAttempt(this.store);
  }

  /** Its path, if it is there. */
  storedFile(hash: string): string | undefined {
    return fileFolderOf(this.store).find(hash);
  }

  views(): Record<string, string[]> {
    return viewColumns();
  }

  /**
   * A message as clients get it. The store's messages name the database, and the files beside it, by full paths. A
   * client cannot use those, and need not learn the server's folders.
   */
  withoutFolder(message: string): string {
    // They differ if the database was named through a symbolic link. The shorter may be the end of the longer.
    const paths = [this.store.path, this.db].sort((a, b) => b.length - a.length);
    return paths.reduce((text, path) => text.split(path).join(basename(path)), message);
  }

  close(): void {
    this.store.close();
  }

  private record(head: RevisionHead, seen: StoredRun | undefined, isLatest: boolean): SweepRecord {
    const { store } = this;
    // An interrupted sweep that carries on records no new run until its stored results have been probed.
    const mayBeLive = isLatest && ["running", "interrupted"].includes(seen?.state ?? "running");
    const isLive = mayBeLive && isRunning(store, head.sweep);
    // A run records its end before it lets go of the lock, and may have done both since the first look.
    const run = mayBeLive && !isLive ? latestRun(store, head.id) : seen;
    const { status, isCurrent } = recordedStatus(store, head, run, isLive);
    return {
      id: head.sweepId!,
      status,
      isCurrent,
      objective: head.objective,
      objectives: head.objectives?.map(({ name }) => name) ?? [head.objective],
      updatedAt: run?.updatedAt ?? head.createdAt,
      phase: `${head.id}-${run?.id}-${status.state}`,
      wasExact: isLive || typeof run?.countedThrough === "number",
    };
  }
}
