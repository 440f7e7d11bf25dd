// Moves a checkpoint between its place in a hand-over folder and a `FileService`.
import * as fs from "node:fs/promises";
import { join } from "node:path";
import {
  type Batch,
  type Checkpoint,
  checkpointSchema,
  curveOf,
  type Direction,
  type FileService,
  type Limit,
  type StoredFile,
  stoppingStep,
  type TrialKey,
} from "@sweeplab/core";
import { fetchFile, sendBytes, sendFile } from "./file-transfer.ts";
import { listFolder } from "./solver-process/folder-listing.ts";
import { type CheckpointState, contentIn, stateIn } from "./solver-process/hand-over.ts";

export async function sendCheckpoint(service: FileService, place: string, direction: Direction): Promise<void> {
  const { steps, ...trial } = JSON.parse(await fs.readFile(stateIn(place), "utf8")) as CheckpointState;
  const cost = curveOf(steps, direction).at(-1)?.[1] ?? Infinity;
  const checkpoint: Checkpoint = { steps, cost: cost < Infinity ? cost : null, folders: [], files: [], links: [] };
  for (const [path, stats] of listFolder(contentIn(place))) {
    const entry = join(contentIn(place), path);
    const { mtimeMs, mode } = stats;
    if (stats.isDirectory()) checkpoint.folders.push(path);
    else if (stats.isSymbolicLink()) checkpoint.links.push({ path, target: await fs.readlink(entry) });
    else checkpoint.files.push({ ...(await sendFile(service, entry)), path, modifiedAt: mtimeMs / 1000, mode });
  }
  await service.saveCheckpoint(trial, await sendBytes(service, Buffer.from(JSON.stringify(checkpoint))));
}

/** Fills `place`, unless the trial is not wanted that far. Throws if the checkpoint is lost or damaged. */
export async function fetchCheckpoint(
  service: FileService,
  description: StoredFile,
  place: string,
  { batch, trial, limit }: { batch: Batch; trial: TrialKey; limit: Limit | undefined },
): Promise<void> {
  await fs.mkdir(place);
  await fetchFile(service, description, stateIn(place));
  const checkpoint = checkpointSchema.parse(JSON.parse(await fs.readFile(stateIn(place), "utf8")));
  if (!wouldPass(checkpoint, batch, limit)) return;
  const partial = join(place, "partial");
  await restore(service, checkpoint, partial);
  await fs.writeFile(stateIn(place), JSON.stringify({ ...trial, steps: checkpoint.steps } satisfies CheckpointState));
  await fs.rename(partial, contentIn(place));
}

/** Whether a trial that began at step 1 would get past the checkpoint's last step. */
function wouldPass({ steps }: Checkpoint, { solver, objective, timeout }: Batch, limit: Limit = {}): boolean {
  if (steps.some(([, , seconds]) => seconds >= (timeout ?? Infinity))) return false;
  return !stoppingStep(steps, { limit, fullSteps: solver.steps!, direction: objective.direction });
}

async function restore(service: FileService, { folders, files, links }: Checkpoint, root: string): Promise<void> {
  for (const path of ["", ...folders]) await fs.mkdir(join(root, path));
  for (const file of files) {
    const path = join(root, file.path);
    await fetchFile(service, file, path);
    await fs.chmod(path, file.mode & 0o777);
    await fs.utimes(path, file.modifiedAt, file.modifiedAt);
  }
  // Last, so that no file is written through one.
  for (const { path, target } of links) await fs.symlink(target, join(root, path));
}
