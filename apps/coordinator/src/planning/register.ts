import { hashData } from "@sweeplab/core";
import {
  addRevision,
  findInstanceId,
  hasStage,
  latestRevision,
  type NewInstance,
  type Revision,
  type Store,
  saveBlob,
  saveInstances,
  tallyRevision,
  wasRetriedElsewhere,
} from "@sweeplab/store";
import type { Draft } from "./draft.ts";

/** Gives the sweep's latest revision if the draft equals it, and otherwise stores a new one. Hold the sweep's lock. */
export async function register(
  store: Store,
  draft: Draft,
  retryFailed: boolean,
): Promise<{ revision: Revision; isNew: boolean }> {
  const latest = latestRevision(store, draft.name);
  if (latest?.hash === hashData(draft.plan) && !mightChooseAnew(store, latest, retryFailed)) {
    return { revision: latest, isNew: false };
  }
  const added: NewInstance[] = [];
  for (const { hash, content } of draft.instances) {
    if (findInstanceId(store, hash) !== undefined) continue;
    const instance = draft.problem.decode(content);
    const lowerBound = await draft.problem.lowerBound?.(instance);
    added.push({ hash, content, size: draft.problem.size?.(instance) ?? {}, lowerBound });
  }
  saveInstances(store, added);
  const revision = store.write(() => {
    for (const [hash, content] of draft.solverFiles) saveBlob(store, hash, content);
    return addRevision(store, { sweep: draft.name, definition: draft.definition, plan: draft.plan });
  });
  return { revision, isNew: true };
}

/** When a failure that steered a choice is retried, here or by another sweep, the new choices must not mix with the old. */
function mightChooseAnew(store: Store, revision: Revision, retryFailed: boolean): boolean {
  const isSampled = revision.plan.search.strategy !== "grid";
  if (isSampled && wasRetriedElsewhere(store, revision.id)) return true;
  const hasChosen = isSampled || hasStage(store, revision.id, "confirm");
  return retryFailed && hasChosen && tallyRevision(store, revision.id).failed > 0;
}
