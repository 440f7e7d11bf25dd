import * as z from "zod";
import { oneOrMore, writtenBudgetSchema } from "./budget.ts";
import { gpusSchema } from "./gpus.ts";
import { writtenKeepSchema } from "./keep.ts";
import { writtenObjectiveSchema } from "./objective.ts";
import { DEFAULT_CONFIRMATION, DEFAULT_SEEDS, FRONT_CONFIRMATION, MAX_SEARCH_TRIALS, MAX_SEEDS } from "./plan.ts";
import type { Problem } from "./problem.ts";
import { AGGREGATES } from "./ranking.ts";
import { writtenParamsSchema, writtenStartsSchema } from "./space/index.ts";
import { MAX_STEPS } from "./steps.ts";

/** Node's timers cannot wait longer than 2^31 ms, which is a little under 25 days. */
const MAX_TIMEOUT_SECONDS = 2_000_000;

/** "@" would clash with NAME@REVISION, and "/" with the service's URLs. */
export const sweepNameSchema = z
  .string()
  .min(1)
  .max(200)
  .regex(/^[^@/\p{Cc}]+$/u, "a sweep's name cannot contain @, / or control characters");

const entrySchema = z.strictObject({
  solver: z.string().optional().describe("A built-in solver; `sweeplab solvers` lists them"),
  python: z.string().min(1).optional().describe("Your own solver: a Python function, as MODULE:FUNCTION"),
  interpreter: z.string().min(1).optional().describe("With python: such as .venv/bin/python; default: python3"),
  module: z.string().min(1).optional().describe("Your own solver: a TypeScript or JavaScript file"),
  command: z
    .array(z.union([z.string(), z.number(), z.boolean()]))
    .min(1)
    .optional()
    .describe('Your own solver: a program and its arguments, with "{name}", "{seed}", "{instance}" and "{budget}"'),
  pattern: oneOrMore(z.string().min(1))
    .optional()
    .describe('Picks metrics out of what a command prints, such as "val_loss={val_loss}"'),
  irace: z.string().min(1).optional().describe("Your own solver: the target runner of this irace scenario"),
  name: z.string().min(1).optional().describe("Labels this entry in results; default: the solver as written"),
  // The key is left empty when its lines are commented out.
  params: writtenParamsSchema
    .nullable()
    .transform((params) => params ?? undefined)
    .optional(),
  forbid: z.array(z.string()).optional().describe('Combinations to leave out, such as "a > b"'),
  start: writtenStartsSchema.optional().describe("Configurations that run first; the rest of each is the default"),
  files: z
    .array(z.string().min(1))
    .optional()
    .describe("What it needs besides its imports or the files in its command"),
  data: z
    .array(z.string().min(1))
    .optional()
    .describe("Large files and folders that it reads where they lie; they are fingerprinted, never copied"),
  inPlace: z.boolean().optional().describe("Run in this file's folder rather than in a snapshot"),
  outputs: z
    .array(z.string().min(1))
    .optional()
    .describe("Paths or globs that it writes, for when sweeplab takes them for its inputs"),
  version: z.union([z.string(), z.number()]).optional().describe("Changing it makes new trials"),
  deterministic: z.boolean().optional().describe("Run once per instance, whatever seeds says"),
  exitCodes: z
    .array(z.int().min(0).max(255))
    .min(1)
    .optional()
    .describe("Those with which a command succeeds; default: 0"),
  persistent: z.boolean().optional().describe("Keep the command alive across trials, exchanging lines of JSON"),
  steps: z
    .int()
    .min(1)
    .max(MAX_STEPS)
    .optional()
    .describe("How often a full trial reports, so that it can be stopped early"),
  checkpoints: z.boolean().optional().describe("With steps: a trial can carry on from what it saved in its folder"),
  keep: writtenKeepSchema.optional(),
  cores: z.int().min(1).max(1024).default(1).describe("Worker slots that one trial occupies"),
  gpus: gpusSchema.optional().describe("GPUs that one trial has to itself, or its share of one, such as 0.5"),
  env: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
    .optional()
    .describe("Environment variables for it; changing one makes new trials"),
});
export type WrittenEntry = z.output<typeof entrySchema>;

const searchSchema = z.union([
  z.literal("grid"),
  z.discriminatedUnion("strategy", [
    z.strictObject({ strategy: z.literal("grid") }),
    z.strictObject({
      strategy: z.enum(["auto", "random", "race", "tpe"]).default("auto"),
      trials: z
        .int()
        .min(1)
        .max(MAX_SEARCH_TRIALS)
        .optional()
        .describe("The total per solver entry; raising it continues the search"),
      spend: z.number().positive().optional().describe("In place of trials: the total run time per solver entry"),
      spendOn: z
        .string()
        .min(1)
        .optional()
        .describe("The metric that counts towards spend, if the objective is no run time"),
      seed: z.int().default(1),
      parallel: z
        .union([z.int().min(1).max(10_000), z.literal("auto")])
        .optional()
        .describe(
          "Slots to keep busy per solver entry, with the same choices on any fleet; or auto, to fill all. Default: auto for the strategy auto, else 16",
        ),
      from: oneOrMore(z.string().min(1))
        .transform((names) => [names].flat())
        .optional()
        .describe("Sweeps in this database whose results inform the search"),
    }),
  ]),
]);

const confirmDefaults = (key: "finalists" | "seeds"): string =>
  `default: ${DEFAULT_CONFIRMATION[key]}, or ${FRONT_CONFIRMATION[key]} with several objectives`;

const confirmSchema = z.union([
  z.boolean(),
  z.strictObject({
    finalists: z
      .int()
      .min(1)
      .max(1000)
      .optional()
      .describe(`Per solver entry; ${confirmDefaults("finalists")}`),
    seeds: z
      .int()
      .min(1)
      .max(1_000_000)
      .optional()
      .describe(`Fresh ones; ${confirmDefaults("seeds")}`),
    by: oneOrMore(z.string().min(1))
      .transform((columns) => [...new Set([columns].flat())])
      .optional()
      .describe("Gives each group of instances its own finalists: tasks, machines, group or instance, or a list"),
  }),
]);

/** The one schema of a sweep file, given the problem that it names. */
export function sweepSchema(problem: Problem, isDefault: boolean) {
  const problemName = z.literal(problem.name);
  const instances = z.array(problem.entrySchema).min(1);
  return z.strictObject({
    $schema: z.string().optional(),
    name: sweepNameSchema.optional().describe("Default: the file's name"),
    problem: isDefault ? problemName.optional() : problemName,
    objective: writtenObjectiveSchema
      .optional()
      .describe(`What to optimise, or a list to find the front of; default: ${problem.defaultObjective}`),
    aggregate: z
      .enum(AGGREGATES)
      .optional()
      .describe("How instances combine in ranking, searching and tests; default: mean gap for makespan, else rank"),
    seeds: z
      .int()
      .min(1)
      .max(MAX_SEEDS)
      .optional()
      .describe(`Runs seeds 1 to this; default for grids: ${DEFAULT_SEEDS}`),
    budget: writtenBudgetSchema.optional().describe("A cap on each trial's work; a list sweeps it"),
    timeout: z.number().positive().max(MAX_TIMEOUT_SECONDS).optional().describe("Seconds before a trial is killed"),
    instances: problem.defaultEntries ? instances.optional() : instances,
    solvers: z.array(entrySchema).min(1),
    search: searchSchema.default("grid"),
    confirm: confirmSchema.optional().describe("Reruns the finalists on fresh seeds; default: on, except for grids"),
    test: z.array(problem.entrySchema).default([]).describe("Held-out instances, used only for confirming"),
  });
}

export type WrittenSweep = z.output<ReturnType<typeof sweepSchema>>;

/** What a sweep file says, as an object. */
export type SweepDefinition = z.input<ReturnType<typeof sweepSchema>>;

/** The published JSON Schema, for editors. */
export function sweepJsonSchema(problems: readonly Problem[]): object {
  const schema = z.union(problems.map((problem, index) => sweepSchema(problem, index === 0)));
  return z.toJSONSchema(schema.meta({ title: "sweeplab sweep file" }), { io: "input", target: "draft-7" });
}
