import { InputError, MAX_INSTANCES, MAX_TOTAL_BYTES, type NamedInstance, oneOrMore, Random } from "@sweeplab/core";
import * as z from "zod";
import { amount, draw, group, listOf, perMachine, positive, RATES, rangeOf, rateFields } from "../fields.ts";
import type { Instance } from "../instance.ts";
import { checkSize, MAX_MACHINES, MAX_TASKS } from "../limits.ts";
import { buildInstance, type InstanceParts } from "../parts.ts";
import { sum } from "../scoring/totals.ts";
import { shuffleMachines } from "./machine-order.ts";

const MAX_COUNT = 10_000;

export const commonFields = {
  tasks: oneOrMore(z.int().min(1).max(MAX_TASKS)).describe("How many tasks; a list gives instances of each size"),
  machines: oneOrMore(z.int().min(1).max(MAX_MACHINES))
    .optional()
    .describe("How many machines; a list gives instances of each size"),
  count: z.int().min(1).max(MAX_COUNT).default(1).describe("Instances per size; raising it keeps the earlier ones"),
  seed: z.int().default(1).describe("Another seed gives other instances"),
  shuffle: z.boolean().default(false).describe("Each instance lists its machines in a random order of its own"),
  name: z.string().min(1).optional().describe("Starts each instance's name; default: the generator's"),
  group,
  ...rateFields(z.union([amount, listOf(amount), rangeOf(amount)])),
};
export type CommonEntry = z.infer<z.ZodObject<typeof commonFields>> & { generate: string };

export const mipsField = z
  .union([listOf(positive), rangeOf(positive)])
  .describe("A speed per machine, or a range to draw them from along with machines:");

export const lengthField = z.union([amount, rangeOf(amount)]).describe("Task length in million instructions");

export const parentsField = z.number().min(0).max(100).describe("Parents per task, on average");

export interface Size {
  tasks: number;
  machines: number;
}

/** One kind of instance that an entry asks for, at every size. */
export interface Family {
  /** Tells it from the entry's other families, in names and random streams. */
  variant?: string;
  machines: number | number[];
  /** On average; lets a graph above the limit be refused before it is made. */
  edgesPerTask?: number;
  parts(size: Size, random: Random): InstanceParts;
}

/** Refuses an entry that asks for more than a sweep may hold, before any of it is made. */
export function checkTotal(entry: CommonEntry, families: readonly Family[]): void {
  const tasks = distinct(entry.tasks);
  let [instances, numbers] = [0, 0];
  for (const family of families) {
    const machines = distinct(family.machines);
    instances += entry.count * tasks.length * machines.length;
    // With speeds, a length per task is stored in place of a row of times.
    numbers +=
      entry.count *
      sum(new Float64Array(tasks)) *
      ("mips" in entry ? machines.length : sum(new Float64Array(machines)));
  }
  const advice = "lower count, or list fewer sizes";
  if (instances > MAX_INSTANCES) {
    throw new InputError(`it makes ${instances} instances, and a sweep may have ${MAX_INSTANCES}; ${advice}`);
  }
  for (const family of families) {
    for (const { tasks, machines } of sizesOf(entry, family)) {
      checkSize(tasks, machines, Math.round(tasks * (family.edgesPerTask ?? 0)));
    }
  }
  const bytes = numbers * Float64Array.BYTES_PER_ELEMENT;
  if (bytes > MAX_TOTAL_BYTES) {
    const limit = `a sweep's may take ${MAX_TOTAL_BYTES / 1e9} GB`;
    throw new InputError(`its instances would take ${Math.ceil(bytes / 1e9)} GB, and ${limit}; ${advice}`);
  }
}

const sizesOf = (entry: CommonEntry, family: Family): Size[] =>
  distinct(entry.tasks).flatMap((tasks) => distinct(family.machines).map((machines) => ({ tasks, machines })));

/** One instance per tasks × machines × count, each from a stream of its own. */
export function* generate(entry: CommonEntry, family: Family, heldOut: boolean): Iterable<NamedInstance<Instance>> {
  for (const size of sizesOf(entry, family)) {
    for (let number = 1; number <= entry.count; number++) {
      const stream = [entry.generate, family.variant, size, number, entry.seed, heldOut];
      let parts = family.parts(size, Random.of(...stream));
      for (const key of RATES) {
        const values = entry[key];
        if (values !== undefined) parts[key] = machineValues(key, values, size.machines, Random.of(...stream, key));
      }
      if (entry.shuffle) parts = shuffleMachines(parts, size.machines, Random.of(...stream, "shuffle"));
      const words = [entry.name ?? entry.generate, family.variant, `${size.tasks}x${size.machines}`, heldOut && "test"];
      yield { name: [...words.filter(Boolean), number].join("-"), group: entry.group, instance: buildInstance(parts) };
    }
  }
}

export const distinct = <Item>(items: Item | Item[]): Item[] => [...new Set([items].flat() as Item[])];

export function machineValues(
  key: string,
  values: NonNullable<CommonEntry["price"]>,
  machines: number,
  random: Random,
): Float64Array {
  return Array.isArray(values) ? perMachine(key, values, machines) : draw(values, machines, random);
}

/** The machine counts of an entry with speeds: as written, or else as many as it lists. */
export function machineCounts({ machines, mips }: CommonEntry & { mips: z.infer<typeof mipsField> }): number[] {
  if (!Array.isArray(mips)) {
    if (machines !== undefined) return distinct(machines);
    throw new InputError("a range of speeds needs the number of machines; add, say, machines: 10", ["mips"]);
  }
  if (distinct(machines ?? mips.length).every((count) => count === mips.length)) return [mips.length];
  const advice = "to choose the number of machines, give a range such as mips: { min: 500, max: 5000 }";
  throw new InputError(`received ${machines}, but mips lists ${mips.length} speeds; ${advice}`, ["machines"]);
}

/** On average `mean` different tasks from `start` up to `end`, or as many as there are. */
export function pickParents(mean: number, start: number, end: number, random: Random): number[] {
  const count = Math.min(end - start, Math.floor(mean + random.float()));
  const picked = new Set<number>();
  while (picked.size < count) picked.add(start + random.below(end - start));
  return [...picked];
}
