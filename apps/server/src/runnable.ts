import { checkVersions } from "@sweeplab/coordinator";
import { hasUserCode } from "@sweeplab/core";
import { catalog, checkGpus } from "@sweeplab/library/internal";
import type { Revision } from "@sweeplab/store";
import { codeRefusal } from "./refusal.ts";

export interface Abilities {
  allowCode: boolean;
  redis?: string;
  gpus?: string;
}

/** Throws if a service with these options can never run the revision. */
export function checkRunnable(revision: Revision, options: Abilities): void {
  if (!options.allowCode && hasUserCode(revision.plan)) throw codeRefusal(`"${revision.sweep}"`);
  checkVersions(revision, catalog);
  checkGpus(revision.plan.entries, options);
}
