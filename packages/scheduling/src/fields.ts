import { InputError, type Random } from "@sweeplab/core";
import * as z from "zod";
import { MAX_VALUE } from "./limits.ts";
import type { InstanceParts } from "./parts.ts";

/* What generators, file entries and instance files have in common. */

export const amount = z.number().min(0).max(MAX_VALUE);
export const positive = z.number().positive().max(MAX_VALUE);
export const share = z.number().min(1e-6).max(1);
export const label = z.union([z.string().min(1), z.number()]);

export const group = z.string().min(1).optional().describe("A label to query and report by");

export const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).min(1);

export const rangeOf = (value: z.ZodNumber) =>
  z.strictObject({ min: value, max: value }).refine(({ min, max }) => min <= max, "min must not be above max");

export interface Range {
  min: number;
  max: number;
}

export function draw(values: number | Range, count: number, random: Random): Float64Array {
  const drawn = new Float64Array(count);
  if (typeof values === "number") return drawn.fill(values);
  for (let index = 0; index < count; index++) drawn[index] = random.between(values.min, values.max);
  return drawn;
}

export function perMachine(key: string, values: number | number[], machines: number): Float64Array {
  if (typeof values === "number") return new Float64Array(machines).fill(values);
  if (values.length === machines) return new Float64Array(values);
  throw new InputError(`received ${values.length} values for ${machines} machines; give one per machine`, [key]);
}

export const RATES = ["price", "busyPower", "idlePower"] as const satisfies (keyof InstanceParts)[];

/** What it costs to run a machine. */
export const rateFields = <Schema extends z.ZodType>(schema: Schema) => ({
  price: schema.optional().describe("Money per busy second of a machine"),
  busyPower: schema.optional().describe("Watts that a machine draws while it runs a task"),
  idlePower: schema.optional().describe("Watts that a machine draws while it waits"),
});
