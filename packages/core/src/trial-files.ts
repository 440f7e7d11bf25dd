// The files that trials leave behind. Their content lies outside the database by its hash, and travels in chunks.
import * as z from "zod";
import { hashSchema } from "./identity.ts";
import { MAX_STEPS, stepSchema } from "./steps.ts";

/** Small enough that heartbeats on the same connection get through between chunks. */
export const CHUNK_BYTES = 512 * 1024;

/** In one checkpoint, or kept of one trial. Each has a row or a line of its own, and is sent by itself. */
export const MAX_TRIAL_FILES = 10_000;

/** Whether a path, joined to a folder, names something inside it. */
export const isInnerPath = (path: string): boolean =>
  !path.includes("\0") && path.split("/").every((name) => !["", ".", ".."].includes(name));

const innerPathSchema = z.string().max(4096).refine(isInnerPath, "must stay inside the trial's folder");

export const storedFileSchema = z.object({ hash: hashSchema, bytes: z.int().nonnegative() });
export type StoredFile = z.infer<typeof storedFileSchema>;

export const attemptFileSchema = storedFileSchema.extend({ kind: z.enum(["log", "artifact"]), path: innerPathSchema });
export type AttemptFile = z.infer<typeof attemptFileSchema>;

/** One of `keep.files` that was looked for. */
export const soughtFileSchema = z.strictObject({
  pattern: z.string(),
  /** Why it gave no file. */
  problem: z.string().optional(),
  /** Whether running the trial again might give one. */
  mayPass: z.boolean().optional(),
});
export type SoughtFile = z.infer<typeof soughtFileSchema>;

export const trialKeySchema = z.object({ configuration: hashSchema, instance: hashSchema, seed: z.int() });
export type TrialKey = z.infer<typeof trialKeySchema>;

/** A trial's folder as it was at the last of `steps`. Times are in seconds since the epoch. */
export const checkpointSchema = z.strictObject({
  steps: z
    .array(stepSchema)
    .min(1)
    .max(MAX_STEPS + 1),
  /** That step's value as a cost; null without a finite one. */
  cost: z.number().nullable(),
  folders: z.array(innerPathSchema),
  files: z.array(storedFileSchema.extend({ path: innerPathSchema, modifiedAt: z.number(), mode: z.int() })),
  links: z.array(z.strictObject({ path: innerPathSchema, target: z.string() })),
});
export type Checkpoint = z.infer<typeof checkpointSchema>;

/**
 * What a worker asks of the database's side of a run: directly if it has that database, and else through the queue.
 * Every call can be repeated.
 */
export interface FileService {
  /**
   * Adds a chunk if `offset` is where the file has got to, and gives how many of its bytes are there now. All of them
   * means that it is verified and on disk, and waits for a row to name it. One that fails verification starts over.
   */
  write(file: StoredFile, offset: number, chunk: Uint8Array): Promise<number>;
  /** At most `CHUNK_BYTES`; none past the end, or of a file that is lost. */
  read(hash: string, offset: number): Promise<Uint8Array>;
  /** For each trial, the file that holds its `Checkpoint` as JSON. */
  findCheckpoints(trials: TrialKey[]): Promise<(StoredFile | null)[]>;
  /** Replaces the trial's earlier one. Write that file first, and those that it lists. */
  saveCheckpoint(trial: TrialKey, description: StoredFile): Promise<void>;
}
