import { oneOrMore, type Random } from "@sweeplab/core";
import * as z from "zod";
import { commonFields, distinct, type Family, type Size } from "./generator.ts";

const CLASSES = ["c", "i", "s"].flatMap((consistency) =>
  ["hihi", "hilo", "lohi", "lolo"].map((heterogeneity) => `u_${consistency}_${heterogeneity}`),
);

export const braunSchema = z.strictObject({
  generate: z.literal("braun").describe("Matrices of run times in the twelve classes of Braun et al. (2001)"),
  ...commonFields,
  machines: commonFields.machines.default(16),
  class: oneOrMore(z.enum(CLASSES)).default(CLASSES).describe("Consistency, then task and machine heterogeneity"),
});

export function braun(entry: z.infer<typeof braunSchema>): Family[] {
  return distinct(entry.class).map((variant) => ({
    variant,
    machines: entry.machines,
    parts: (size, random) => ({ work: { times: rangeBasedTimes(variant, size, random), machines: size.machines } }),
  }));
}

/** Each time is a baseline drawn per task times a factor drawn per cell (Braun et al. 2001). */
function rangeBasedTimes(name: string, { tasks, machines }: Size, random: Random): Float64Array {
  const [, consistency, heterogeneity] = name.split("_") as [string, string, string];
  const taskRange = heterogeneity.startsWith("hi") ? 3000 : 100;
  const machineRange = heterogeneity.endsWith("hi") ? 1000 : 10;
  const times = new Float64Array(tasks * machines);
  for (let task = 0; task < tasks; task++) {
    const row = times.subarray(task * machines, (task + 1) * machines);
    const baseline = random.between(1, taskRange);
    for (let machine = 0; machine < machines; machine++) row[machine] = baseline * random.between(1, machineRange);
    if (consistency === "c") row.sort();
    if (consistency === "s") sortEvenColumns(row);
  }
  return times;
}

function sortEvenColumns(row: Float64Array): void {
  const even = new Float64Array(Math.ceil(row.length / 2));
  for (let index = 0; index < even.length; index++) even[index] = row[2 * index]!;
  even.sort();
  for (let index = 0; index < even.length; index++) row[2 * index] = even[index]!;
}
