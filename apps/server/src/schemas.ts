// Requests are checked against these, and the OpenAPI document is made from them.
import { z } from "@hono/zod-openapi";
import { AGGREGATES } from "@sweeplab/core";
import { MAX_PAGE_ROWS } from "./limits.ts";
import { filterShape, pageShape } from "./trial-schemas.ts";

const remedySchema = z.enum(["replace", "fresh", "reuse"]);
export type Remedy = z.infer<typeof remedySchema>;

export const errorSchema = z
  .object({
    error: z.string(),
    remedies: z.array(remedySchema).optional().describe("The user's choices, for a used name or for results in doubt"),
  })
  .openapi("Error");

const workerShape = {
  name: z.string(),
  host: z.string(),
  cores: z.int(),
  version: z.string(),
  label: z.string().optional().describe("How the run that started it knows it, such as a Slurm job"),
};
const gpuIds = z.array(z.string());
const heldTrialShape = {
  trial: z.string().describe("Its name in /trials/{trial}/log"),
  description: z.string().describe("Its solver, parameters, instance and seed"),
  seconds: z.number(),
};
const pendingWorkerShape = { label: z.string(), count: z.int(), reason: z.string() };
const rate = z.number().describe("Trials per second, lately");
const moment = z.number().describe("Milliseconds since the epoch");

export const sweepSchema = z
  .object({
    name: z.string(),
    id: z.int().describe("It stays when the sweep is renamed, and no other sweep ever gets it"),
    revision: z.int(),
    state: z.enum(["running", "paused", "interrupted", "cancelled", "finished"]),
    objective: z.string().describe("The first of `objectives`"),
    objectives: z.array(z.string()),
    planned: z.int(),
    done: z.int().describe("Finished trials, failed and pruned ones included"),
    failed: z.int(),
    pruned: z.int().describe("Stopped early by the search: no value, and no failure"),
    ran: z.int().describe("Trials that the latest run ran itself, rather than reused"),
    rate,
    secondsLeft: z.number().nullable(),
    spending: z
      .object({ spent: z.number(), spend: z.number() })
      .optional()
      .describe("Of a search with spend: the run time used and allowed"),
    runBy: z.enum(["service", "command"]).nullable().describe("Only the service's own runs can be paused here"),
    updatedAt: moment,
    workers: z.array(
      z.object({
        ...workerShape,
        gpus: gpuIds.optional(),
        trials: z.array(z.object({ ...heldTrialShape, gpus: gpuIds.optional() })).optional(),
        rate,
        lastSeen: moment,
        connected: z.boolean(),
        refusal: z.string().optional(),
      }),
    ),
    pendingWorkers: z
      .array(z.object(pendingWorkerShape))
      .optional()
      .describe("Workers that the run has asked for, over SSH or from Slurm, and that are not connected"),
    obstacles: z.array(z.string()).describe("Why it is not moving, or is slower than it could be"),
    running: z
      .array(
        z.object({
          ...heldTrialShape,
          worker: z.string(),
          step: z.int().nullable(),
          steps: z.int().nullable().describe("How many a full trial has"),
          value: z.number().nullable(),
          lastLine: z.string().nullable(),
        }),
      )
      .describe("Trials of the sweep's own solvers that are running"),
    overlong: z.array(z.object({ trial: z.string(), worker: z.string(), seconds: z.number() })),
    waitsForGpus: z.boolean().optional().describe("Whether an entry can get no GPU from any worker"),
    postponed: z.int().describe("Trials left for a later run, because of maxTime or an early confirmation"),
    shard: z.string().optional().describe("I/N, when the counts are those of one shard that ran on this database"),
    shards: z.array(z.string()).optional().describe("The finished shards, when several have run or been merged"),
    givenUp: z.array(z.string()).describe("Solvers stopped early and trials left missing"),
    failures: z.array(
      z.object({
        solver: z.string(),
        cause: z.string(),
        trials: z.int(),
        trial: z.int(),
        error: z.string(),
        predictor: z
          .object({ when: z.string(), rate: z.number(), rateElsewhere: z.number() })
          .nullable()
          .describe("The settings that fail this way, if some clearly do"),
      }),
    ),
  })
  .openapi("Sweep");
export type Sweep = z.infer<typeof sweepSchema>;

const actionSchema = z.enum(["pause", "resume", "cancel", "extend", "confirm", "retry", "rename", "remove"]);
export type Action = z.infer<typeof actionSchema>;

export const sweepDetailsSchema = sweepSchema
  .extend({
    latestRevision: z.int(),
    maximized: z.array(z.string()).describe("Those of `objectives` of which more is better"),
    confirming: z.int().describe("How many of the planned trials confirm the finalists, once those are picked"),
    size: z
      .object({ key: z.enum(["trials", "spend", "seeds"]), total: z.number() })
      .nullable()
      .describe("What /extend raises"),
    sizeBy: z.array(z.string()).describe("Columns by which its page answers and its sweep file does not confirm"),
    actions: z.array(actionSchema).describe("Those that can work now, and would change something"),
    cannotRun: z.string().nullable().describe("Why this service can run none of its trials"),
  })
  .openapi("SweepDetails");
export type SweepDetails = z.infer<typeof sweepDetailsSchema>;

export const newTotalSchema = z
  .strictObject({ trials: z.int().optional(), spend: z.number().optional(), seeds: z.int().optional() })
  .describe("One new total, for the key that the sweep file has")
  .openapi("NewTotal");

export const definitionSchema = z
  .object({
    text: z.string().describe("As it was written, with the sweep's present name and size"),
    files: z
      .array(z.object({ path: z.string(), hash: z.string() }))
      .describe("What it was planned with. A submission can name them under stored, in place of uploading them"),
    folder: z.string().optional().describe("To submit with it"),
    runsInPlace: z.boolean().describe("Whether a solver runs in that folder, so that the sweep cannot be submitted"),
  })
  .openapi("Definition");
export type Definition = z.infer<typeof definitionSchema>;

export const sweepPageQuerySchema = z.strictObject({
  name: z.string().default("").describe("Part of the name, in either case"),
  id: z.coerce.number().int().optional().describe("Only the sweep with this id"),
  ...pageShape,
});
export type SweepPageQuery = z.output<typeof sweepPageQuerySchema>;

export const sweepPageSchema = z
  .object({
    sweeps: z.array(sweepSchema),
    matching: z.int().describe("How many sweeps pass the filter, on all pages"),
    total: z.int().describe("How many the database has"),
    running: z.int().describe("How many of those are running"),
  })
  .openapi("SweepPage");
export type SweepPage = z.infer<typeof sweepPageSchema>;

const notes = z.array(z.string()).describe("What the sweep's author should know");

export const submittedSchema = sweepSchema.extend({ notes }).openapi("Submitted");
export type Submitted = z.infer<typeof submittedSchema>;

export const removalSchema = z
  .object({
    sweep: z.string(),
    deleted: z.int().describe("Stored attempts that were deleted"),
    freedBytes: z.int(),
  })
  .openapi("Removal");
export type Removed = z.infer<typeof removalSchema>;

export const checkedSchema = z.object({ name: z.string(), notes }).openapi("Checked");
export type Checked = z.infer<typeof checkedSchema>;

export const estimateSchema = z
  .object({
    sweep: z.string(),
    planned: z.int(),
    stored: z.int(),
    cores: z.int(),
    seconds: z.number().describe("For the missing trials, on `cores` cores like the server's"),
    atLeast: z.boolean().describe("Whether `seconds` is only a lower limit"),
    mayPlanMore: z.boolean().optional().describe("Whether `planned` is only the fewest trials that a spend pays for"),
    caveat: z.string().optional().describe("Why the run may take longer"),
    bytes: z.int(),
    sampled: z.int(),
    failures: z.array(z.string()),
    notes,
  })
  .openapi("Estimate");
export type Estimated = z.infer<typeof estimateSchema>;

export const fleetSchema = z
  .object({
    workers: z.array(
      z.object({
        ...workerShape,
        rate,
        sweeps: z.array(z.string()).describe("The running sweeps that it serves"),
        refusals: z.array(z.object({ sweep: z.string(), reason: z.string() })),
        gpus: z.array(
          z.object({ id: z.string(), usedElsewhere: z.boolean().describe("By another sweeplab process on its host") }),
        ),
        trials: z
          .array(
            z.object({
              sweep: z.string(),
              ...heldTrialShape,
              gpus: gpuIds,
              step: z.int().nullable(),
              steps: z.int().nullable(),
              isLive: z.boolean().describe("Whether its log and steps can be read while it runs"),
            }),
          )
          .describe("Those that it has been running for a moment, the longest first"),
      }),
    ),
    pendingWorkers: z
      .array(z.object({ sweep: z.string(), ...pendingWorkerShape }))
      .describe("Asked for over SSH or from Slurm, and not connected yet"),
    usesRedis: z.boolean(),
    trouble: z.string().optional().describe("Why the queue cannot be reached"),
  })
  .openapi("Fleet");
export type Fleet = z.infer<typeof fleetSchema>;

export const viewsSchema = z.record(z.string(), z.array(z.string())).describe("Each view's columns").openapi("Views");
export type Views = z.infer<typeof viewsSchema>;

export const flag = (description: string, byDefault = false) =>
  z
    .enum(["true", "false"])
    .default(byDefault ? "true" : "false")
    .transform((text) => text === "true")
    .openapi({ type: "boolean", default: byDefault, description });

export const reuseFlag = flag("Accept stored results although something that their solver uses has changed");

export const retryFailedFlag = flag("Also run the trials that failed before");

const list = (description: string) =>
  z
    .string()
    .transform((text) => text.split(",").map((item) => item.trim()))
    .optional()
    .describe(description);

export const sweepParameter = z.object({
  sweep: z
    .string()
    .transform((reference) => reference.replace(/@$/, ""))
    .describe('NAME or NAME@REVISION. NAME@ means NAME, for the names "." and "..", which a URL cannot hold alone'),
});

const artifactSchema = z.object({
  path: z.string(),
  hash: z.string(),
  bytes: z.number(),
  trial: z.number(),
  instance: z.string(),
  seed: z.number(),
  value: z.number(),
});

export const artifactsSchema = z.object({
  keeps: z.boolean().describe("Whether any entry has keep"),
  configurations: z
    .array(
      z.object({
        folder: z.string(),
        solver: z.string(),
        configuration: z.string(),
        params: z.string().describe("JSON"),
        files: z.array(artifactSchema),
      }),
    )
    .describe("Best first"),
  notes: z.array(z.string()).describe("What is missing, and why"),
});

export const reportQuerySchema = z.strictObject({
  format: z
    .enum(["json", "text", "html", "markdown", "latex", "latex-zip"])
    .default("json")
    .describe("latex-zip is the LaTeX document with its figures"),
  by: list("Any of tasks,machines,group,instance"),
  metric: z.string().optional(),
  maximize: flag("Whether higher is better, where nothing else says so"),
  minimize: flag("Whether lower is better, where nothing else says so"),
  aggregate: z.enum(AGGREGATES).optional().describe("How instances combine. Default: as the sweep file says"),
  control: z.string().optional().describe("Tests the others against this solver or configuration only"),
  pareto: list("Two metrics"),
  reference: z
    .string()
    .transform((text) => text.split(",").map((part) => (part.trim() === "" ? Number.NaN : Number(part))))
    .optional()
    .describe("With several objectives: a value of each, between commas, which bounds the hypervolume"),
  target: z.string().optional().describe("Adds the effort to come within a gap such as 1%, or to reach a value"),
  scale: z.enum(["ratio", "difference"]).optional(),
  marginRatio: z.coerce.number().positive().optional().describe("Tests for equivalence within this fraction"),
  marginDifference: z.coerce.number().positive().optional().describe("The same, in the metric's units"),
  top: z.coerce.number().int().min(1).max(10_000).optional(),
  figures: flag("Whether JSON and HTML have figures", true),
});
export type ReportQuery = z.output<typeof reportQuerySchema>;

export const exportQuerySchema = z.strictObject({
  format: z.enum(["csv", "json", "sqlite"]).default("csv"),
  content: z.enum(["results", "traces", "steps", "loads"]).default("results").describe("What a row stands for"),
  ...filterShape,
});
export type ExportQuery = z.output<typeof exportQuerySchema>;

export const querySchema = z
  .strictObject({
    sql: z.string().describe("One SELECT statement"),
    format: z.enum(["json", "csv", "table"]).default("json"),
    limit: z.int().min(1).optional().describe("Ends the result after this many rows"),
  })
  .openapi("Query");
export type Query = z.output<typeof querySchema>;

export const previewQuerySchema = z.strictObject({
  sql: querySchema.shape.sql,
  limit: z.int().min(1).max(MAX_PAGE_ROWS).describe("How many rows to show"),
});
export type PreviewQuery = z.output<typeof previewQuerySchema>;

export const previewSchema = z
  .object({
    columns: z.array(z.object({ title: z.string(), numeric: z.boolean() })),
    rows: z.array(z.array(z.string().nullable())).describe("Each cell as text, which no JSON parser can round"),
    csv: z.string().nullable().describe("The same rows as CSV, or null if the result has more than the limit"),
  })
  .openapi("Preview");
export type Preview = z.infer<typeof previewSchema>;

export const confirmQuerySchema = z.strictObject({
  reuse: reuseFlag,
  by: list("Confirms each group's own finalists, as confirm.by does, in the next revision. Missing trials run first"),
});
