// Trials that are still running. What is known of them is only shown: it never becomes a result.
import * as z from "zod";
import { hashSchema } from "./identity.ts";
import type { Passage } from "./log.ts";
import { stepSchema } from "./steps.ts";
import { passagesSchema, type TrialStatus } from "./trial.ts";

/** What a running trial has printed and reported since its last update. */
const trialUpdateSchema = z.object({
  batch: z.string(),
  configuration: hashSchema,
  instance: hashSchema,
  seed: z.int(),
  /** As in its log. */
  execution: z.number(),
  seconds: z.number(),
  /** How many steps a full trial has. */
  fullSteps: z.int().optional(),
  stdout: passagesSchema,
  stderr: passagesSchema,
  /** The lines that are still being printed, such as progress bars. */
  unfinished: z.object({ stdout: z.string(), stderr: z.string() }),
  steps: z.array(stepSchema),
});
export type TrialUpdate = z.infer<typeof trialUpdateSchema>;

/** One worker's updates for one run. */
export const liveMessageSchema = z.object({ run: hashSchema, worker: z.string(), updates: z.array(trialUpdateSchema) });
export type LiveMessage = z.infer<typeof liveMessageSchema>;

/** A trial's output and steps so far. */
export interface TrialLog {
  /** A `missing` trial is neither running nor stored: it waits for a worker, or its run has stopped. */
  state: "running" | "finished" | "missing";
  /** Its number, once it is stored. While it runs, that of an earlier attempt, if there is one. */
  trial: number | null;
  status: TrialStatus | null;
  /** Whether a sweep that asks for it is running. False for a trial that was given by its number. */
  isWanted: boolean;
  worker: string | null;
  /** Differs between two executions of a trial. Null for a stored one that printed nothing. */
  execution: number | null;
  stdout: Passage[];
  stderr: Passage[];
  unfinished: TrialUpdate["unfinished"];
  /** `value` is null for a step without the objective, or with one that is not finite. */
  steps: { step: number; value: number | null; seconds: number; metrics: Record<string, unknown> }[];
}
