import type { GroupValues, ParameterValue, Stage } from "@sweeplab/core";

/** Both ends are included, and one that is absent is open. */
export interface Bounds {
  min?: number | undefined;
  max?: number | undefined;
}

/** What a parameter must be: within the bounds or one of `in`. With `absent`, it may be inactive instead. */
export interface ParameterCondition extends Bounds {
  in?: ParameterValue[];
  absent?: true;
}

/** Null stands for an inactive parameter. */
export function oneOf(values: readonly (ParameterValue | null)[]): ParameterCondition {
  const active = values.filter((value) => value !== null);
  return { ...(active.length > 0 && { in: active }), ...(values.includes(null) && { absent: true }) };
}

/** The trials behind a figure, a mark or a row of a table: those of the sweep for which everything here holds. */
export interface TrialSet {
  trial?: number;
  stage?: Stage;
  solver?: string;
  /** As in the column of `results`: JSON, or null for none. */
  budget?: string | null;
  /** Of instances. */
  group?: GroupValues;
  /** All of a configuration's parameters, likewise. */
  params?: string;
  /** Ids in the store. */
  configurations?: number[];
  conditions?: Record<string, ParameterCondition>;
  /** By column of `results`, such as "value" or "metrics.size". */
  results?: Record<string, Bounds>;
  outcomes?: Outcome[];
  /** A parameter to list them by. */
  sortBy?: string;
}

export const OUTCOMES = ["finished", "pruned", "failed"] as const;
export type Outcome = (typeof OUTCOMES)[number];
