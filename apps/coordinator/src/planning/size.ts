// How much a sweep runs, as the one number that can be raised without changing anything else.
import { DEFAULT_SEEDS, InputError, MAX_SEARCH_TRIALS, MAX_SEEDS, type Plan, quote } from "@sweeplab/core";
import type { Revision } from "@sweeplab/store";
import { checkSize } from "./counts.ts";
import { searchOf } from "./search-settings.ts";
import { withValue } from "./sweep-text.ts";

export const SIZE_KEYS = ["trials", "spend", "seeds"] as const;

export interface Size {
  /** As in the sweep file. */
  key: (typeof SIZE_KEYS)[number];
  total: number;
}

const LIMITS = { trials: MAX_SEARCH_TRIALS, spend: Number.MAX_SAFE_INTEGER, seeds: MAX_SEEDS };

/** Undefined for a grid whose solvers ignore their seeds, and for an ablation, which has no sweep file. */
export function sizeOf({ search, seeds, firstSeed, entries }: Plan): Size | undefined {
  if (search.strategy !== "grid") {
    return search.spend === undefined ? { key: "trials", total: search.trials } : { key: "spend", total: search.spend };
  }
  if (firstSeed !== undefined || entries.every(({ deterministic }) => deterministic)) return undefined;
  return { key: "seeds", total: seeds ?? DEFAULT_SEEDS };
}

/** The revision as it would be had its sweep file given that size. It is the same object if the file did. */
export function withSize(revision: Revision, { key, total }: Size): Revision {
  const { sweep, plan: before } = revision;
  const present = sizeOf(before);
  if (!present) throw new InputError(`"${sweep}" has no more trials to run, since more seeds would add nothing to it`);
  if (present.key !== key) {
    throw new InputError(`"${sweep}" has ${present.key}: ${present.total}; raise ${present.key}, not ${key}`);
  }
  if (total === present.total) return revision;
  const isWhole = key !== "spend";
  if (!(total > present.total && total <= LIMITS[key]) || (isWhole && !Number.isInteger(total))) {
    const wanted = isWhole ? `a whole number up to ${LIMITS[key].toLocaleString("en")}` : "a larger number";
    throw new InputError(
      `${key}: received ${quote(total)}, and "${sweep}" has ${present.total} already; give the new total, ${wanted}`,
    );
  }
  const plan: Plan =
    before.search.strategy === "grid"
      ? { ...before, seeds: total }
      : { ...before, search: searchOf({ ...before.search, trials: undefined, [key]: total }, before.objective) };
  checkSize(plan);
  const definition = withValue(revision.definition, key === "seeds" ? [key] : ["search", key], total);
  return { ...revision, plan, definition };
}
