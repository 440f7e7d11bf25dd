import { and, eq } from "drizzle-orm";
import { placeholders } from "./placeholders.ts";
import { attempts } from "./schema/index.ts";

/** A trial as the tables name it, with ids where messages have hashes. */
export type TrialIds = Record<"configuration" | "instance" | "seed", number>;

const given = placeholders(["configuration", "instance", "seed"]);

/** For a statement on `attempts` that is run with a `TrialIds`. */
export const IS_AT_TRIAL = and(
  eq(attempts.instance, given.instance),
  eq(attempts.configuration, given.configuration),
  eq(attempts.seed, given.seed),
);

/** What users call a trial that is running, and so has no attempt's number yet: "12.1.1", for example. */
export const runningName = ({ configuration, instance, seed }: TrialIds): string =>
  `${configuration}.${instance}.${seed}`;

/** Undefined unless `runningName` could have given it. */
export function parseRunningName(name: string): TrialIds | undefined {
  const match = /^(\d+)\.(\d+)\.(-?\d+)$/.exec(name);
  return match ? { configuration: Number(match[1]), instance: Number(match[2]), seed: Number(match[3]) } : undefined;
}
