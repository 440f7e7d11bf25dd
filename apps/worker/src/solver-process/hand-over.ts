// The folder through which a worker and its solver process pass one batch's files. It outlasts that process.
import { randomBytes } from "node:crypto";
import { realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Step, TrialKey } from "@sweeplab/core";

const NAME = `sweeplab-files-${randomBytes(8).toString("hex")}`;

/** Holds this process's hand-over folders. It is made when first needed. */
export const handOverRoot = (): string => join(realpathSync(tmpdir()), NAME);

/**
 * - `resume`: a checkpoint that the worker has fetched.
 * - `saved`: the latest checkpoint that the worker has yet to send. Each side renames it before touching it.
 * - `kept`: the files that `keep` names.
 */
export type Purpose = "resume" | "saved" | "kept";

export const placeOf = (handOver: string, purpose: Purpose, { configuration, instance, seed }: TrialKey): string =>
  join(handOver, `${purpose}-${configuration}-${instance}-${seed}`);

/** The two parts of a checkpoint's place. */
export const contentIn = (place: string): string => join(place, "content");
export const stateIn = (place: string): string => join(place, "state.json");

export interface CheckpointState extends TrialKey {
  steps: Step[];
}
