import { type Attempt, canonicalJson } from "@sweeplab/core";
import type { StoredOutcome } from "@sweeplab/store";

/** What a trial gave, by name: its `value`, which is null for a failure, its counts and its metrics. */
export type Fields = Record<string, unknown>;

export const VALUE = "value";

/** A solver's own metric may be called "value" too, so that the objective's name needs a prefix of its own. */
const metricKey = (name: string): string => `metric ${name}`;

export const nameOfField = (field: string): string => field.replace(/^metric /, "");

type Outcome = Pick<StoredOutcome, "value" | "evaluations" | "iterations" | "metrics">;

export function fieldsOf({ value, evaluations, iterations, metrics }: Outcome): Fields {
  const fields: Fields = { value, evaluations, iterations };
  for (const name in metrics) fields[metricKey(name)] = metrics[name];
  return fields;
}

export function fieldsOfAttempt(attempt: Attempt): Fields {
  const { value, evaluations, iterations, reported, metrics, steps, stoppedAt } = attempt;
  const all = reported === undefined ? (metrics ?? {}) : { ...JSON.parse(reported), ...metrics };
  return fieldsOf({
    value: value ?? steps?.find(([step]) => step === stoppedAt)?.[1] ?? null,
    evaluations: evaluations ?? null,
    iterations: iterations ?? null,
    metrics: all,
  });
}

/** The fields that are not exactly the same. One that only `after` has may be new in this release, and is no difference. */
export function differingFields(before: Fields, after: Fields): string[] {
  if (before.value === null || after.value === null) return before.value === after.value ? [] : [VALUE];
  return Object.keys(before).filter(
    (field) => before[field] !== after[field] && canonicalJson(before[field]) !== canonicalJson(after[field]),
  );
}
