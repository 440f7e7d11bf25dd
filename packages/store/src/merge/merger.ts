import { InputError } from "@sweeplab/core";
import { fileFolderOf } from "../large-files/file-folder.ts";
import type { FileLock } from "../lock.ts";
import { newestAttempt } from "../result-reader.ts";
import { sweepNames } from "../revisions.ts";
import { isRunning, lockSweep } from "../runs.ts";
import type { Store } from "../store.ts";
import { isServed, lockService } from "../submissions.ts";
import { AttemptMerge } from "./attempts.ts";
import { byAge, type KnownPlans, type RevisionFacts, type SweepFacts, sweepsOn } from "./facts.ts";
import { type MergeInput, withInput } from "./input.ts";
import { type Match, Matcher } from "./matching.ts";
import { provisionalName, settleNames } from "./names.ts";
import { type Namesakes, namesakesOf } from "./namesakes.ts";
import { Pins } from "./pins.ts";
import { type JoinEvidence, RevisionCopier } from "./revisions.ts";
import { Transfer } from "./transfer.ts";

/** Holds the parts of the target's tables that one input is writing to. Sorting may take as much again. */
const CACHE_KILOBYTES = 96_000;

/** One of the target's sweeps that the inputs had, that had to give up its name, or that takes a namesake's results. */
export interface MergedSweep extends Namesakes {
  name: string;
  /** The name that it had in the inputs. */
  originalName: string;
  files: string[];
}

/** Adds databases to one, each in a single write. */
export class Merger {
  /** Attempts that were added, and that the target had already. */
  added = 0;
  present = 0;
  private readonly transfer: Transfer;
  private readonly plans: KnownPlans = new Map();
  private readonly origins = new Map<number, Omit<MergedSweep, "name">>();

  constructor(
    private readonly target: Store,
    private readonly joinEvidence: JoinEvidence,
  ) {
    this.transfer = new Transfer(target);
    // Every id that is copied comes from a lookup in the target, so checking foreign keys would only cost time.
    target.client.exec(`PRAGMA main.cache_size = -${CACHE_KILOBYTES}; PRAGMA foreign_keys = OFF;
      CREATE TABLE temp.differing (instance, configuration, seed, PRIMARY KEY (instance, configuration, seed)) WITHOUT ROWID`);
  }

  /** How many trials came with a result that differs from one that the target or another input had. */
  get differing(): number {
    return this.transfer.number("SELECT count(*) FROM temp.differing");
  }

  get sweeps(): MergedSweep[] {
    const all = sweepsOn(this.transfer, "main", this.plans);
    return all.flatMap((sweep) => {
      const origin = this.origins.get(sweep.id);
      const namesakes = namesakesOf(this.transfer, sweep, all);
      if (!origin && !namesakes.takesFrom) return [];
      return { name: sweep.name, originalName: sweep.name, files: [], ...origin, ...namesakes };
    });
  }

  add({ file, fingerprint }: MergeInput): void {
    const { target } = this;
    const locks = lockAll(target);
    try {
      withInput(file, (source) => {
        target.client.prepare("ATTACH ? AS source").run(source.client.name);
        try {
          target.write(() => {
            if (fingerprint && newestAttempt(target) === 0)
              this.transfer.run("UPDATE main.identity SET fingerprint = ?", fingerprint);
            this.copyRows(file);
            fileFolderOf(target).fillFrom(fileFolderOf(source));
          });
        } finally {
          target.client.exec("DETACH source");
        }
      });
    } finally {
      for (const lock of locks) lock.release();
    }
  }

  private copyRows(file: string): void {
    const { transfer } = this;
    const targets = sweepsOn(transfer, "main", this.plans);
    transfer.copy("blobs", {
      rest: "WHERE s.rowid IN (SELECT rowid FROM source.blobs WHERE hash NOT IN (SELECT hash FROM main.blobs))",
    });
    transfer.copyByContent("instances");
    transfer.copyByContent("workers");
    transfer.create("last_run", `AS SELECT ${transfer.mapIds("runs")} AS last`);
    const attempts = new AttemptMerge(transfer, transfer.copyByContent("configurations"));
    const pins = new Pins(transfer, attempts);
    const { added, present } = attempts.copy();
    this.added += added;
    this.present += present;
    transfer.run(`INSERT OR IGNORE INTO temp.differing ${attempts.differingTrials}`);

    const matcher = new Matcher(transfer, pins);
    const copier = new RevisionCopier(transfer, attempts, this.joinEvidence);
    // By the target's revision, the revisions on both sides that it stands for.
    const mergedInto = new Map(targets.flatMap(({ revisions }) => revisions.map((one) => [one.id, [one]])));
    let unmatched = targets;
    for (const source of sweepsOn(transfer, "source")) {
      const match = matcher.match(source, unmatched);
      // Two sweeps of one input are never merged into the same sweep.
      unmatched = unmatched.filter((one) => one !== match?.target);
      const sweep = this.sweepFor(source, match?.target);
      const ids = new Map<RevisionFacts, number>();
      for (const revision of source.revisions) {
        const same = match?.pairs.get(revision);
        if (same) copier.join(revision, same);
        const id = same?.id ?? copier.add(revision, sweep);
        ids.set(revision, id);
        mergedInto.set(id, same ? [same, revision] : [revision]);
      }
      if (source.revisions.length !== match?.pairs.size)
        this.renumber(orderOf(source, match).map((one) => ids.get(one) ?? one.id));
      this.origins.set(sweep, {
        originalName: source.wantedName,
        files: [...(this.origins.get(sweep)?.files ?? []), file],
      });
    }
    for (const [revision, all] of mergedInto) pins.pin(revision, all);
    this.nameSweeps();
    transfer.dropTemporary();
  }

  /** Gives the id of the target's sweep, which is made if there is none. */
  private sweepFor({ wantedName }: SweepFacts, target: SweepFacts | undefined): number {
    const { transfer } = this;
    const id = target?.id ?? transfer.lastId("sweep_names") + 1;
    if (!target) transfer.run("INSERT INTO main.sweep_names VALUES (?, ?, ?)", id, provisionalName(id), wantedName);
    // Of two names for one sweep the lesser is kept, whatever the order of merging. The target's own sweep stays NULL.
    else transfer.run("UPDATE main.sweep_names SET merged_name = min(merged_name, ?) WHERE id = ?", wantedName, id);
    return id;
  }

  private renumber(revisions: number[]): void {
    const setNumber = (id: number, number: number): number =>
      this.transfer.run("UPDATE main.revisions SET number = ? WHERE id = ?", number, id);
    for (const id of revisions) setNumber(id, -id);
    for (const [index, id] of revisions.entries()) setNumber(id, index + 1);
  }

  private nameSweeps(): void {
    const sweeps = sweepsOn(this.transfer, "main", this.plans);
    for (const { id, wantedName } of settleNames(this.transfer, sweeps)) {
      if (!this.origins.has(id)) this.origins.set(id, { originalName: wantedName, files: [] });
    }
  }
}

/** The revisions of a joined sweep, each once. Where both sides have some of their own, they go by age. */
function orderOf(source: SweepFacts, match: Match | undefined): RevisionFacts[] {
  if (!match || match.pairs.size === match.target.revisions.length) return source.revisions;
  const { target, pairs } = match;
  const latest = pairs.has(source.latest) ? target.latest : source.latest;
  const all = [...target.revisions, ...source.revisions.filter((one) => !pairs.has(one))];
  return [...all.filter((one) => one !== latest).sort(byAge), latest];
}

/** Adding an input is one long write, during which a running sweep could store nothing. */
function lockAll(target: Store): FileLock[] {
  const running = sweepNames(target).find((name) => isRunning(target, name));
  if (running !== undefined || isServed(target)) {
    const user = running === undefined ? "sweeplab serve or another merge" : `"${running}"`;
    throw new InputError(`${user} is running on ${target.path}; stop it first, or merge into another file with --db`);
  }
  const locks = [lockService(target)];
  try {
    for (const name of sweepNames(target)) locks.push(lockSweep(target, name));
    return locks;
  } catch (error) {
    for (const lock of locks) lock.release();
    throw error;
  }
}
