// The requests and answers of the routes about trials.
import { z } from "@hono/zod-openapi";
import { messageOf, TRIAL_STATUSES, whereFromJson } from "@sweeplab/core";
import { MAX_PAGE_ROWS } from "./limits.ts";

const stage = z.enum(["search", "confirm"]);

const ids = z
  .string()
  .regex(/^\d+(,\d+)*$/, "give whole numbers between commas")
  .transform((text) => text.split(",").map(Number));

const where = z
  .string()
  .transform((json, context) => {
    try {
      return whereFromJson(json);
    } catch (error) {
      context.addIssue(messageOf(error));
      return z.NEVER;
    }
  })
  .openapi({
    description:
      "A JSON object with a condition for each column: one of the results view, or params.NAME, metrics.NAME or " +
      "features.NAME. A condition is a value, or an object with any of in (a list of values), min and max (both " +
      "included), contains (text) and absent (whether trials without a value pass). /sweeps/{sweep}/columns lists them",
    example: '{"status": "ok", "params.rate": {"min": 0.001, "max": 0.1}, "params.optimizer": {"in": ["adam", "sgd"]}}',
  });

/** Which trials, and in what order. */
export const filterShape = {
  where: where.optional(),
  stage: stage.optional(),
  solver: z.string().optional(),
  params: z.string().optional().describe("Exactly as in the params column"),
  configurations: ids.optional().describe("Ids, as the cells of a report's heat maps list them"),
  instance: z.string().optional(),
  status: z.enum(TRIAL_STATUSES).optional(),
  sort: z
    .string()
    .optional()
    .describe("A column, as in where. Default: by stage, solver, configuration, instance and seed"),
  order: z.enum(["asc", "desc"]).optional().describe("Default: asc. Trials without a value come last either way"),
};

export const pageShape = {
  limit: z.coerce.number().int().min(1).max(MAX_PAGE_ROWS).default(100),
  offset: z.coerce.number().int().min(0).default(0),
};

export const selectionSchema = z.strictObject({ ...filterShape, ...pageShape });

const namedValues = z.record(z.string(), z.unknown());

const rowSchema = z
  .looseObject({
    trial: z.int(),
    sweep: z.string(),
    stage,
    solver: z.string(),
    instance: z.string(),
    seed: z.int(),
    status: z.enum(TRIAL_STATUSES),
    value: z.number().nullable(),
    params: namedValues,
    spellings: z
      .record(z.string(), z.string())
      .describe("The text of params that are null, lists, or numbers such as 3.10"),
    budget: namedValues.nullable(),
    metrics: namedValues.nullable(),
    error: z.string().nullable(),
    lastReported: z
      .object({ step: z.int(), value: z.number().nullable() })
      .optional()
      .describe("In a page of results, where a pruned trial stood. The value is null if it had diverged"),
  })
  .describe("A row of the results view, with params, budget and metrics parsed");
export type TrialRow = z.infer<typeof rowSchema>;

export const pageSchema = z
  .object({
    rows: z.array(rowSchema),
    total: z.int().describe("How many trials pass the filters"),
    hasMore: z.boolean(),
  })
  .openapi("ResultPage");
export type ResultPage = z.infer<typeof pageSchema>;

export const columnSchema = z
  .object({
    key: z.string().describe("As where and sort name it"),
    name: z.string(),
    kind: z.enum(["trial", "setting", "parameter", "metric", "effort"]),
    hasNumbers: z.boolean(),
    hasOthers: z.boolean().describe("Whether it holds anything but numbers"),
    mayBeAbsent: z.boolean(),
    values: z.array(z.string()).nullable().describe("Each as JSON. Null if there are over 200, or they are not known"),
  })
  .openapi("ResultColumn");
export type ResultColumn = z.infer<typeof columnSchema>;

export const trialParameter = z.object({ trial: z.coerce.number().int().positive() });

export const anyTrialParameter = z.object({
  trial: z.string().regex(/^\d+(\.\d+\.-?\d+)?$/, "give a trial's number, or a running one's name, such as 12.1.1"),
});

export const placeSchema = z.object({
  sweep: z
    .string()
    .optional()
    .describe("NAME or NAME@REVISION. Sweeps share trials, and each has its own names and limits"),
  stage: stage.optional().describe("With solver and instance, this tells apart rows of one sweep that share a trial"),
  solver: z.string().optional(),
  instance: z.string().optional(),
});

export const trialSchema = rowSchema
  .extend({
    revision: z.int(),
    isLatest: z.boolean().describe("Whether that is its sweep's latest revision"),
    isResult: z.boolean().describe("False if another attempt at the same trial counts in its place"),
    hasChart: z.boolean(),
    files: z
      .array(z.object({ path: z.string(), hash: z.string(), bytes: z.number() }))
      .describe("/files/{hash} gives each"),
    alsoIn: z.array(z.string()).describe("The other sweeps that have it as a result"),
  })
  .openapi("Trial");
export type Trial = z.infer<typeof trialSchema>;

const passages = z
  .array(z.object({ from: z.int(), to: z.int(), text: z.string() }))
  .describe("The lines from `from` up to `to`, counted from 0. Those between two passages were left out");

export const trialLogSchema = z
  .object({
    state: z.enum(["running", "finished", "missing"]).describe("A missing trial is neither running nor stored"),
    trial: z.int().nullable().describe("Its number; while it runs, that of an earlier attempt"),
    status: z.enum(TRIAL_STATUSES).nullable(),
    isWanted: z.boolean().describe("Whether a sweep that asks for it is running"),
    worker: z.string().nullable(),
    execution: z.number().nullable().describe("Changes when the trial starts again"),
    stdout: passages,
    stderr: passages,
    unfinished: z.object({ stdout: z.string(), stderr: z.string() }).describe("Lines that are still being printed"),
    steps: z.array(
      z.object({
        step: z.int(),
        value: z.number().nullable(),
        seconds: z.number(),
        metrics: namedValues,
      }),
    ),
  })
  .openapi("TrialLog");
export type TrialLog = z.infer<typeof trialLogSchema>;
