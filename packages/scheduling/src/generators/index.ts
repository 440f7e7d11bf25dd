import type { NamedInstance } from "@sweeplab/core";
import * as z from "zod";
import type { Instance } from "../instance.ts";
import { braun, braunSchema } from "./braun.ts";
import { cloud, cloudSchema } from "./cloud.ts";
import { checkTotal, type Family, generate } from "./generator.ts";
import { grid, gridSchema } from "./grid.ts";
import { layered, layeredSchema } from "./layered.ts";
import { online, onlineSchema } from "./online.ts";

export const generatorEntrySchema = z.discriminatedUnion("generate", [
  cloudSchema,
  gridSchema,
  braunSchema,
  layeredSchema,
  onlineSchema,
]);
export type GeneratorEntry = z.infer<typeof generatorEntrySchema>;

export function* generateEntry(entry: GeneratorEntry, heldOut: boolean): Iterable<NamedInstance<Instance>> {
  const families = familiesOf(entry);
  checkTotal(entry, families);
  for (const family of families) yield* generate(entry, family, heldOut);
}

/** The instances of an entry as a sweep file would write it, such as `{ generate: "braun", tasks: 512 }`. */
export function generateInstances(written: z.input<typeof generatorEntrySchema>): NamedInstance<Instance>[] {
  return [...generateEntry(generatorEntrySchema.parse(written), false)];
}

function familiesOf(entry: GeneratorEntry): Family[] {
  switch (entry.generate) {
    case "cloud":
      return [cloud(entry)];
    case "grid":
      return [grid(entry)];
    case "layered":
      return layered(entry);
    case "online":
      return [online(entry)];
    case "braun":
      return braun(entry);
  }
}
