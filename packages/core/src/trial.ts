import * as z from "zod";
import { type Budget, budgetSchema } from "./budget.ts";
import { gpusSchema } from "./gpus.ts";
import { canonicalJson, hashBytes, hashSchema } from "./identity.ts";
import { wantedFilesSchema } from "./keep.ts";
import { type Objective, objectiveSchema } from "./objective.ts";
import type { Params } from "./parameters.ts";
import { limitSchema, MAX_STEPS, stepSchema } from "./steps.ts";
import { traceFields } from "./trace.ts";
import { attemptFileSchema, soughtFileSchema } from "./trial-files.ts";

export const MAX_BATCH_TRIALS = 2000;

const problemRefSchema = z.strictObject({ name: z.string(), version: z.int() });
export type ProblemRef = z.infer<typeof problemRefSchema>;

const solverRefSchema = z.strictObject({
  /** A built-in solver's name, or the kind of a user's solver. */
  name: z.string(),
  /** A built-in solver's version, or the hash of a user's code. */
  version: z.string(),
  /** How often `--fresh` has started it over; absent for never. */
  generation: z.int().positive().optional(),
  /**
   * Fingerprints of the paths that it is given and that do not travel. The key "" is for every configuration; any other
   * is a member of the parameters' JSON, such as `"data":"/sets/a.csv"`, and is for the configurations that have it.
   */
  inputs: z.record(z.string(), hashSchema).optional(),
  /** How many steps a full trial reports. A solver may read it, so it is part of a configuration's identity. */
  steps: z.int().positive().optional(),
  /** Whether a trial can carry on from its folder. */
  checkpoints: z.literal(true).optional(),
  /** Present for a user's solver: the content that travels with it, and how to start it. */
  code: z
    .strictObject({
      blobs: z.array(hashSchema),
      settings: z.record(z.string(), z.unknown()),
      /** The variables that its process starts with, besides its worker's. */
      env: z.record(z.string(), z.string()).optional(),
      /** In a batch only: which of the blobs lists the files that must not change during the run. */
      watch: hashSchema.optional(),
    })
    .optional(),
});
export type SolverRef = z.infer<typeof solverRefSchema>;

/** What the configurations of one solver entry under one budget share. Parameters make a configuration of it. */
export interface ConfigurationBase {
  problem: ProblemRef;
  solver: SolverRef;
  budget: Budget;
  objective: Objective;
}

/** Gives the function that hashes a configuration, from its parameters as canonical JSON. */
export function configurationHasher({
  problem,
  solver,
  budget,
  objective,
}: ConfigurationBase): (params: string) => string {
  const before = [problem, solver.name, solver.version].map(canonicalJson).join();
  const { generation, steps } = solver;
  const optional = [...(generation ? [generation] : []), ...(steps ? [{ steps }] : [])];
  // The cutoff and penalty are left out, so that sweeps which differ in them share their measured run times.
  const measured = objective.runtime ? { ...objective, runtime: true } : objective;
  const after = [budget, measured, ...optional].map(canonicalJson).join();
  if (!solver.inputs) return (params) => hashBytes(`[${before},${params},${after}]`);
  const inputs = Object.entries(solver.inputs);
  return (params) => {
    const used = inputs.flatMap(([member, fingerprint]) => (hasMember(params, member) ? fingerprint : []));
    return hashBytes(`[${[before, params, after, ...used.sort().map(canonicalJson)].join()}]`);
  };
}

/** Whether a key of a solver's `inputs` applies to the parameters, given as canonical JSON. */
export function hasMember(params: string, member: string): boolean {
  return member === "" || params.includes(`${member},`) || params.includes(`${member}}`);
}

/** Whether rerunning a trial is sure to give its solution again, so that it need not be stored. */
export function isRegenerable(solver: SolverRef, budget: Budget): boolean {
  return solver.code === undefined && budget.seconds === undefined;
}

/** A record schema says the same, at several times the cost for every trial. */
function isParams(data: unknown): boolean {
  if (typeof data !== "object" || data === null || Array.isArray(data)) return false;
  return Object.values(data).every((value) => typeof value !== "object");
}

/** The trials of a batch that share configuration and instance. */
const cellSchema = z.strictObject({
  configuration: hashSchema,
  params: z.custom<Params>(isParams),
  instance: hashSchema,
  seeds: z.array(z.int()).min(1).max(MAX_BATCH_TRIALS),
  /** Per trial; 0 when nothing is known. */
  expectedSeconds: z.number().nonnegative(),
  limit: limitSchema.optional(),
});
export type Cell = z.infer<typeof cellSchema>;

/** Trials of one solver that travel as one queue job. */
export const batchSchema = z.strictObject({
  id: z.string().regex(/^[\w-]+$/),
  run: hashSchema,
  problem: problemRefSchema,
  solver: solverRefSchema,
  budget: budgetSchema,
  objective: objectiveSchema,
  /** Wall-clock seconds per trial. */
  timeout: z.number().positive().nullable(),
  cores: z.int().positive(),
  gpus: gpusSchema.optional(),
  /** Only a run's own batches have these two. A probe, say, starts from step 1 and leaves nothing. */
  keep: wantedFilesSchema.optional(),
  savesCheckpoints: z.boolean().optional(),
  cells: z.array(cellSchema).min(1).max(MAX_BATCH_TRIALS),
});
export type Batch = z.infer<typeof batchSchema>;

/** The instances and solver files that a batch needs. */
export function blobsOf(batch: Batch): string[] {
  return [...new Set(batch.cells.map((cell) => cell.instance)), ...(batch.solver.code?.blobs ?? [])];
}

/** A `pruned` trial was stopped by its limit. It has no value, and is no failure. */
export const TRIAL_STATUSES = ["ok", "failed", "timeout", "pruned"] as const;
export type TrialStatus = (typeof TRIAL_STATUSES)[number];

/** A pruned trial is no failure. Nor is a timeout at the cutoff of a run time, which has the penalty as its value. */
export const isFailure = ({ status, value }: { status: TrialStatus; value?: number | null }): boolean =>
  status !== "pruned" && (value ?? null) === null;

export const passagesSchema = z.array(z.object({ from: z.int(), to: z.int(), text: z.string() }));

const attemptSchema = z
  .object({
    configuration: hashSchema,
    instance: hashSchema,
    seed: z.int(),
    status: z.enum(TRIAL_STATUSES),
    seconds: z.number().nonnegative(),
    value: z.number().optional(),
    stopped: z.enum(["finished", "budget"]).optional(),
    metrics: z.record(z.string(), z.number()).optional(),
    /** JSON. */
    reported: z.string().optional(),
    evaluations: z.number().optional(),
    iterations: z.number().optional(),
    ...traceFields,
    steps: z
      .array(stepSchema)
      .max(MAX_STEPS + 1)
      .optional(),
    /** The step at which it was told to stop. */
    stoppedAt: z.int().optional(),
    /** For one that reached its cutoff: the run time that it had by then. */
    atLeast: z.number().optional(),
    /** The solution as JSON, when rerunning the trial might not give it again. */
    solution: z.string().optional(),
    /** Otherwise the solution as JSON, when it is the best that its solver process has found for the instance. */
    record: z.string().optional(),
    error: z.string().optional(),
    /** Absent when it printed nothing, or so much that its log is among its `files`. */
    log: z.object({ execution: z.number(), stdout: passagesSchema, stderr: passagesSchema }).optional(),
    /** Their content is sent before the receipt. */
    files: z.array(attemptFileSchema).optional(),
    sought: z.array(soughtFileSchema).optional(),
  })
  .refine(({ steps = [] }) => steps.every(([step], at) => at === 0 || step > steps[at - 1]![0]), "steps must rise")
  .refine(({ status, value }) => (status === "ok") === (value !== undefined), "only an ok trial has a value");

/** What happened when a trial ran. Each sweep that asked for the trial decides what that counts as: its result. */
export type Attempt = z.infer<typeof attemptSchema>;

const workerInfoSchema = z.strictObject({
  /** Unique to one worker process. */
  name: z.string(),
  host: z.string(),
  cpu: z.string(),
  version: z.string(),
  fingerprint: hashSchema,
});
export type WorkerInfo = z.infer<typeof workerInfoSchema>;

/**
 * The message that a worker sends when it finishes or returns a batch. Whatever is not stored by then goes out again.
 */
export const receiptSchema = z.strictObject({
  batch: batchSchema.shape.id,
  run: hashSchema,
  worker: workerInfoSchema,
  /** Empty when the worker stored them itself. */
  attempts: z.array(attemptSchema).max(MAX_BATCH_TRIALS),
  /**
   * A trial, by its place in the batch, that takes longer than the `seconds` that this worker and its replacements
   * live.
   */
  tooLong: z.object({ trial: z.int(), seconds: z.number() }).optional(),
});
export type Receipt = z.infer<typeof receiptSchema>;
