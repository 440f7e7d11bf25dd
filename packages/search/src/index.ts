import { InputError } from "@sweeplab/core";
import { RandomSearch, trialsPerConfiguration } from "./random.ts";
import type { SearchScope, SearchSettings, Strategy } from "./strategy.ts";

export type { Proposal, SearchScope, SearchSettings, Strategy } from "./strategy.ts";

/** Refuses a `trials` too small to compare anything. The error's path lies within `search:`. */
export function checkSearch({ trials }: SearchSettings, scope: SearchScope): void {
  const needed = 2 * trialsPerConfiguration(scope);
  if (trials < needed) throw new InputError(`received ${trials}; give at least ${needed}`, ["trials"]);
}

export function createStrategy(settings: SearchSettings, scope: SearchScope): Strategy {
  checkSearch(settings, scope);
  return new RandomSearch(settings, scope);
}
