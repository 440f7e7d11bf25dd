import { createWriteStream, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { hashFile, InputError, isInnerPath, ServiceError } from "@sweeplab/core";
import { fileFolderOf, openStoredFile } from "@sweeplab/store";
import { checkFolderIsNew, writeNewFolder } from "../new-folder.ts";
import { type ReadOptions, withStore } from "../reading/open.ts";
import { ARTIFACTS_MARK } from "../reuse/left-out/kinds.ts";
import { type Artifacts, listArtifacts } from "./listing.ts";

export { listArtifacts } from "./listing.ts";

/** Gives a stored file's content by its hash; undefined if it is lost. */
export type FileSource = (hash: string) => Promise<AsyncIterable<Uint8Array> | undefined>;

/** Writes a new folder with the files that a sweep keeps, and each configuration's parameters. */
export async function saveArtifacts(sweep: string, folder: string, options: ReadOptions = {}): Promise<Artifacts> {
  const artifacts = await listArtifacts(sweep, options);
  return withStore(options, (store) => writeArtifacts(artifacts, folder, async (hash) => openStoredFile(store, hash)));
}

export async function writeArtifacts(artifacts: Artifacts, folder: string, source: FileSource): Promise<Artifacts> {
  checkAnyKept(artifacts);
  checkFolderIsNew(folder);
  await writeNewFolder(folder, async (partial) => {
    writeFileSync(join(partial, ARTIFACTS_MARK), "This folder is no input of a solver.\n");
    for (const { folder: own, params, files } of artifacts.configurations) {
      for (const { path, hash } of files) {
        if (await copyChecked(source, hash, placeIn(partial, `${own}/${path}`))) continue;
        throw new ServiceError(`${path} has just been dropped for a better one; run the same command again`);
      }
      const names = ["params.json", "sweeplab-params.json"].map((name) => placeIn(partial, `${own}/${name}`));
      const free = names.find((name) => !existsSync(name));
      if (free) writeFileSync(free, `${params}\n`);
    }
  });
  return artifacts;
}

/** For a database that came without its folder of files. */
export function fetchStoredFiles(db: string, source: FileSource): Promise<void> {
  return withStore({ db }, async (store) => {
    const folder = fileFolderOf(store);
    for (const hash of folder.lacking()) {
      const path = join(folder.make(), hash);
      if (await copyChecked(source, hash, `${path}.part`)) renameSync(`${path}.part`, path);
    }
    folder.recordPlace();
  });
}

function checkAnyKept({ keeps, configurations, notes }: Artifacts): void {
  if (configurations.some(({ files }) => files.length > 0)) return;
  if (keeps) throw new InputError(notes.join("\n") || "no trial of this sweep has succeeded yet, so it has no files");
  throw new InputError(
    "this sweep keeps no files; add keep: [model.pkl] to its solver and run it again, which reruns only its best trials",
  );
}

/** Makes the folders above it. The path comes from a database or a service, which may be someone else's. */
function placeIn(folder: string, path: string): string {
  if (!isInnerPath(path)) throw new ServiceError(`a kept file's path, ${path}, leads out of its folder`);
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  return join(folder, path);
}

/** False if the source has no such file. */
async function copyChecked(source: FileSource, hash: string, path: string): Promise<boolean> {
  const content = await source(hash);
  if (!content) return false;
  await pipeline(content, createWriteStream(path));
  if ((await hashFile(path)) === hash) return true;
  rmSync(path);
  throw new ServiceError(
    `the stored file ${hash} is damaged; delete it from the database's -files folder, and run the sweep again to remake it`,
  );
}
