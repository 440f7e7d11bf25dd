import { gpusSchema, hashSchema } from "@sweeplab/core";
import * as z from "zod";

/** Raised whenever batches or receipts change shape. The two messages here only ever gain fields. */
export const PROTOCOL = 2;

/** What a run asks of its workers. It expires unless its coordinator renews it. */
export const manifestSchema = z.object({
  protocol: z.int(),
  /** The same for every run of one sweep on one database file, so that a restarted run finds its receipts. */
  queue: hashSchema,
  run: hashSchema,
  sweep: z.string(),
  version: z.string(),
  fingerprint: z.string(),
  /** The problem and the built-in solvers, each as "name@version". */
  needs: z.array(z.string()),
  userCode: z.boolean(),
  /** The most slots that one of its trials takes. */
  cores: z.int(),
  /** Each number of GPUs that its trials take, 0 included. Absent when none takes any. */
  gpus: z.array(gpusSchema).optional(),
  /** A token that it shares with the workers that it started itself. */
  owner: hashSchema.optional(),
});
export type Manifest = z.infer<typeof manifestSchema>;

/** A worker's heartbeat. It expires unless its worker renews it. */
export const presenceSchema = z.object({
  name: z.string(),
  host: z.string(),
  version: z.string(),
  cores: z.int().positive(),
  /** If a run started it: the token in that run's manifests, and the run's name for this worker. */
  owner: hashSchema.optional(),
  label: z.string().optional(),
  /** Absent without a time limit. */
  secondsLeft: z.number().optional(),
  /** Its devices, and those of them that another process on its host is using. A run's own worker gives them only if the run needs GPUs. */
  gpus: z.object({ ids: z.array(z.string()), lockedElsewhere: z.array(z.string()) }).optional(),
  /** Rises with each renewal, which spares comparing clocks between hosts. */
  beat: z.int(),
  serves: z.array(z.string()),
  /** By queue: why it refuses that run. */
  refusals: z.record(z.string(), z.string()),
  /** Every batch taken and not yet delivered; for one being solved, the running trial, its seconds so far and its GPUs. */
  holds: z.array(
    z.object({
      batch: z.string(),
      trial: z.int().optional(),
      seconds: z.number().optional(),
      gpus: z.array(z.string()).optional(),
    }),
  ),
});
export type Presence = z.infer<typeof presenceSchema>;
