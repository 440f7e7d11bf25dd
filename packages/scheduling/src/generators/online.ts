import type { Random } from "@sweeplab/core";
import * as z from "zod";
import { draw, positive, type Range, rangeOf, share } from "../fields.ts";
import type { InstanceParts } from "../parts.ts";
import { sum } from "../scoring/totals.ts";
import {
  commonFields,
  type Family,
  lengthField,
  machineCounts,
  machineValues,
  mipsField,
  type Size,
} from "./generator.ts";

const DEFAULT_MACHINES = 12;

export const onlineSchema = z.strictObject({
  generate: z.literal("online").describe("Tasks that arrive over time, at sites whose background load changes"),
  ...commonFields,
  mips: mipsField.default({ min: 500, max: 5000 }),
  length: lengthField.default({ min: 1000, max: 20000 }),
  sites: z.int().min(1).default(3).describe("Machines are dealt to this many sites in turn"),
  priorities: z.int().min(1).default(3).describe("A task's priority is a whole number from 1 to this"),
  traffic: positive.default(0.7).describe("Arriving work as a share of what the machines can really do"),
  share: rangeOf(share).default({ min: 0.1, max: 1 }).describe("True speed / advertised speed"),
  changes: z.int().min(0).max(100).default(2).describe("How often the load of each site and each machine changes"),
});
type Entry = z.infer<typeof onlineSchema>;

export function online(entry: Entry): Family {
  const machines = entry.machines ?? (Array.isArray(entry.mips) ? undefined : DEFAULT_MACHINES);
  return { machines: machineCounts({ ...entry, machines }), parts: (size, random) => parts(entry, size, random) };
}

function parts(entry: Entry, { tasks, machines }: Size, random: Random): InstanceParts {
  const length = draw(entry.length, tasks, random);
  const mips = machineValues("mips", entry.mips, machines, random);
  const site = Array.from(mips, (_, machine) => machine % entry.sites);

  // A machine's share is its site's factor times its own. Time runs from 0 to 1 until the horizon is known.
  const range = { min: Math.sqrt(entry.share.min), max: Math.sqrt(entry.share.max) };
  const ofSites = [...new Set(site)].map(() => factors(entry.changes, range, random));
  const load = site.map((own) => product(ofSites[own]!, factors(entry.changes, range, random)));
  const capacity = sum(mips.map((speed, machine) => speed * meanShare(load[machine]!)));
  const horizon = sum(length) / (capacity * entry.traffic);

  return {
    work: { length, mips },
    site,
    load: horizon > 0 ? load.map(({ from, share }) => ({ from: from.map((at) => at * horizon), share })) : undefined,
    // Sorted uniform times are Poisson arrivals, given their number.
    release: draw({ min: 0, max: horizon }, tasks, random).sort(),
    priority: length.map(() => 1 + random.below(entry.priorities)),
  };
}

interface Steps {
  from: number[];
  share: number[];
}

function factors(changes: number, range: Range, random: Random): Steps {
  return {
    from: [0, ...draw({ min: 0, max: 1 }, changes, random).sort()],
    share: [...draw(range, changes + 1, random)],
  };
}

function product(a: Steps, b: Steps): Steps {
  const shareAt = ({ from, share }: Steps, time: number): number => share[from.findLastIndex((at) => at <= time)]!;
  const from = [...new Set([...a.from, ...b.from])].sort((x, y) => x - y);
  return { from, share: from.map((time) => shareAt(a, time) * shareAt(b, time)) };
}

const meanShare = ({ from, share }: Steps): number =>
  share.reduce((total, value, step) => total + value * ((from[step + 1] ?? 1) - from[step]!), 0);
