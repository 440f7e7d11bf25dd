import { InputError, levelCount, messageOf, type PlanEntry } from "@sweeplab/core";
import { findRevision, frontHintsFrom, hintsFrom, type Revision, type Store, type StoredHint } from "@sweeplab/store";
import type { SampledPlan } from "./continuation.ts";

/** From one entry of one sweep. Models are fitted to far fewer. */
export const MAX_HINTS = 5000;

/** From one entry's part of a front. A search opens with fewer. */
const MAX_FRONT_HINTS = 50;

/** For each entry, its hints from the sweeps under `search.from`. */
export function hintsByEntry(store: Store, { search, entries }: SampledPlan): StoredHint[][] {
  const hints = entries.map((): StoredHint[] => []);
  for (const name of search.from ?? []) {
    const { id, plan } = sourceNamed(store, name);
    const hintsOf = (entry: number): StoredHint[] => {
      const front = plan.objective.others ? frontHintsFrom(store, id, entry, MAX_FRONT_HINTS) : [];
      return front.length > 0 ? front : hintsFrom(store, id, entry, MAX_HINTS);
    };
    const found = entries.map((entry) => relatedEntries(entry, plan.entries).flatMap(hintsOf));
    if (found.every(({ length }) => length === 0)) {
      throw new InputError(`search.from: "${name}" has no results for a parameter that is searched here; remove it`);
    }
    for (const [entry, added] of found.entries()) hints[entry] = hints[entry]!.concat(added);
  }
  return hints;
}

function sourceNamed(store: Store, name: string): Revision {
  try {
    return findRevision(store, name);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`search.from: ${messageOf(error)}`) : error;
  }
}

/** The positions of the entries that can inform `entry`: of those with a parameter that it searches, the most alike. */
function relatedEntries(entry: PlanEntry, others: PlanEntry[]): number[] {
  const searched = entry.space.dimensions.filter((dimension) => levelCount(dimension) > 1).map(({ name }) => name);
  const related = others.filter(({ space }) => space.dimensions.some(({ name }) => searched.includes(name)));
  const sameSolver = related.filter(({ solver }) => solver.name === entry.solver.name);
  const sameName = related.filter(({ name }) => name === entry.name);
  // Built-in solvers share names such as "population", and mean different things by them.
  const anyOwn = related.filter(({ solver }) => solver.code && entry.solver.code);
  const chosen = [sameName, sameSolver, anyOwn].find(({ length }) => length > 0) ?? [];
  return chosen.map((other) => others.indexOf(other));
}
