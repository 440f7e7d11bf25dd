import * as z from "zod";
import { marked } from "../numerals.ts";
import { parameterValueSchema, scalarSchema } from "../parameters.ts";

const MAX_POINTS = 100_000;

const when = z
  .string(`expected a condition as text, such as "mode == 'tree'"`)
  .min(1)
  .optional()
  .describe("The parameter is used only where this holds: mode == 'tree'");

const bound = z.union([z.number(), z.string().min(1)]);

const writtenRangeSchema = z.strictObject({
  min: bound.describe("The lowest value: a number, or a formula of other parameters"),
  max: bound.describe("The highest value, inclusive: a number, or a formula such as a + 5"),
  type: z
    .enum(["integer", "real"])
    .optional()
    .describe("Default: what the solver declares, or else by how the ends are written"),
  step: z.number().positive().optional().describe("Take only min, min + step, and so on"),
  points: z.int().min(2).max(MAX_POINTS).optional().describe("Take only this many evenly spaced values"),
  log: z.boolean().optional().describe("Space the values by ratio rather than by difference"),
  digits: z.int().min(0).max(15).optional().describe("Round values to this many decimal places"),
  default: z.number().optional().describe("Its value in the default configuration, which a search always runs"),
  when,
});
/** `real` is no key of a sweep file: `asWritten` sets it when whole values are to reach the solver with a point. */
export type WrittenRange = z.infer<typeof writtenRangeSchema> & { real?: true };

const writtenChoicesSchema = z.strictObject({
  choices: z.array(parameterValueSchema).min(1).describe("The values to try"),
  ordered: z.boolean().optional().describe("Neighbouring choices behave alike; default: true for sorted numbers"),
  default: parameterValueSchema.optional().describe("Its value in the default configuration"),
  when,
});
export type WrittenChoices = z.infer<typeof writtenChoicesSchema>;

const writtenParameterSchema = z.union([
  scalarSchema.transform(marked).describe("A fixed value"),
  z.array(parameterValueSchema).min(1).describe("The values to try, each of which may be null or a list"),
  writtenRangeSchema,
  writtenChoicesSchema,
]);
export type WrittenParameter = z.infer<typeof writtenParameterSchema>;

/** A solver entry's `params:`. */
export const writtenParamsSchema = z.union([
  z.literal("tune").describe("Search the ranges that the solver declares"),
  z.record(z.string(), writtenParameterSchema),
]);
export type WrittenParams = z.infer<typeof writtenParamsSchema>;

/** A solver entry's `start:`. */
export const writtenStartsSchema = z.array(z.record(z.string(), parameterValueSchema));
