import { constants, copyFileSync, existsSync, linkSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { hashSchema } from "@sweeplab/core";
import { ne } from "drizzle-orm";
import { sync } from "../file/copy.ts";
import { filesFolderOf } from "../file/names.ts";
import { makeSharedFolder } from "../file/permissions.ts";
import { perStore } from "../per-store.ts";
import { fileFolders } from "../schema/index.ts";
import type { Store } from "../store.ts";

/** Every hash that a row names, some more than once. */
const NAMED = "SELECT hash FROM attempt_files UNION ALL SELECT value FROM checkpoints, json_each(hashes)";

/** How many files are deleted in one write, during which no results can be stored. */
const DELETIONS_PER_WRITE = 200;

/**
 * The folder beside a database that holds its large files, each named by its hash. Files enter it in the write that
 * adds their rows, and are deleted in a write that finds none, so the database's lock settles every race.
 */
export class FileFolder {
  /** Named for the database's id, so that a new database under an old name leaves the old one's files alone. */
  readonly path: string;

  constructor(private readonly store: Store) {
    this.path = join(filesFolderOf(store.path), store.identity.id.slice(0, 12));
  }

  /** Also looks where the database lay before it was moved or copied. Undefined for a file that is lost. */
  find(hash: string): string | undefined {
    const own = join(this.path, hashSchema.parse(hash));
    return existsSync(own)
      ? own
      : this.earlierFolders()
          .map((folder) => join(folder, hash))
          .find(existsSync);
  }

  /** Makes the folder, or the one at `names` inside it, and gives its path. */
  make(...names: string[]): string {
    const folders = names.map((_, index) => join(this.path, ...names.slice(0, index + 1)));
    for (const folder of [filesFolderOf(this.store.path), this.path, ...folders]) makeSharedFolder(folder);
    return join(this.path, ...names);
  }

  /** Call it in the write that names new files here, so that their names are on disk before their rows. */
  commit(): void {
    sync(this.path);
    this.store.db.insert(fileFolders).values({ path: this.path }).onConflictDoNothing().run();
  }

  /** The hashes that rows name and this folder lacks. */
  lacking(): string[] {
    const named = this.store.client.prepare<[], string>(`SELECT DISTINCT hash FROM (${NAMED})`).pluck().all();
    return named.filter((hash) => !existsSync(join(this.path, hashSchema.parse(hash))));
  }

  /** The one way that files follow their rows from one database to another. */
  fillFrom(source: FileFolder): void {
    for (const hash of this.lacking()) {
      const from = source.find(hash);
      if (from) linkOrCopy(from, join(this.make(), hash));
    }
    this.recordPlace();
  }

  /** Records the folder in the database. Call it after adding files that rows already named. */
  recordPlace(): void {
    if (existsSync(this.path)) this.store.write(() => this.commit());
  }

  /** For a database that is given to others, to whom this host's paths mean nothing. */
  forgetPlaces(): void {
    this.store.write(() => this.store.db.delete(fileFolders).run());
  }

  /** Makes a database that was moved or copied independent of the folder that it left behind. */
  fetchFromEarlierFolders(): void {
    const reachable = this.earlierFolders().filter(existsSync);
    if (reachable.length === 0) return;
    this.fillFrom(this);
    const forget = this.store.client.prepare("DELETE FROM file_folders WHERE path = ?");
    this.store.write(() => reachable.map((path) => forget.run(path)));
  }

  /** Deletes those of `hashes` that no row names. Call it once the write that deleted their rows has ended. */
  collect(hashes: readonly string[]): void {
    const { client } = this.store;
    const unnamed = client.prepare<[string], string>(
      `SELECT value FROM json_each(?) WHERE NOT EXISTS (SELECT 1 FROM attempt_files WHERE hash = value)
        EXCEPT SELECT value FROM checkpoints, json_each(hashes)`,
    );
    const unnamedOf = (some: readonly string[]): string[] => unnamed.pluck().all(JSON.stringify(some));
    const unwanted = hashes.length > 0 ? unnamedOf(hashes) : [];
    for (let start = 0; start < unwanted.length; start += DELETIONS_PER_WRITE) {
      const some = unwanted.slice(start, start + DELETIONS_PER_WRITE);
      this.store.writeLazily(() => unnamedOf(some).map((hash) => rmSync(join(this.path, hash), { force: true })));
    }
  }

  collectAll(): void {
    this.collect(this.list());
  }

  /** The hashes of the files here, named or not. */
  list(): string[] {
    return existsSync(this.path) ? readdirSync(this.path).filter((name) => hashSchema.safeParse(name).success) : [];
  }

  get bytes(): number {
    return this.list().reduce(
      (sum, hash) => sum + (statSync(join(this.path, hash), { throwIfNoEntry: false })?.size ?? 0),
      0,
    );
  }

  private earlierFolders(): string[] {
    const rows = this.store.db.select().from(fileFolders).where(ne(fileFolders.path, this.path)).all();
    return rows.map(({ path }) => path);
  }
}

export const fileFolderOf = perStore((store) => new FileFolder(store));

/** Stored files never change, so databases on one file system can share them. */
function linkOrCopy(source: string, target: string): void {
  try {
    linkSync(source, target);
  } catch {
    const partial = `${target}.${process.pid}`;
    copyFileSync(source, partial, constants.COPYFILE_FICLONE);
    sync(partial);
    renameSync(partial, target);
  }
}
