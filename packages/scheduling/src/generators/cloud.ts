import * as z from "zod";
import { draw } from "../fields.ts";
import { commonFields, type Family, lengthField, machineCounts, machineValues, mipsField } from "./generator.ts";

/** The defaults are the set-up of the MQHOA paper. */
export const cloudSchema = z.strictObject({
  generate: z.literal("cloud").describe("Independent tasks on machines of different speeds"),
  ...commonFields,
  mips: mipsField.default([1700, 2800, 3600, 500, 1200]),
  length: lengthField.default({ min: 1000, max: 4000 }),
});

export function cloud(entry: z.infer<typeof cloudSchema>): Family {
  return {
    machines: machineCounts(entry),
    parts: ({ tasks, machines }, random) => ({
      work: { length: draw(entry.length, tasks, random), mips: machineValues("mips", entry.mips, machines, random) },
    }),
  };
}
