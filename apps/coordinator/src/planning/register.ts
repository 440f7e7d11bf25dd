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
} from "@sweeplab/store";
import type { Draft } from "./draft.ts";

/** Gives the sweep's latest revision if the draft equals it, and otherwise stores a new one. Hold the sweep's lock. */
export async function register(
  store: Store,
  draft: Draft,
  retryFailed: boolean,
): Promise<{ revision: Revision; isNew: boolean }> {
  const latest = latestRevision(store, draft.name);
  if (latest?.hash === hashData(draft.plan) && !(retryFailed && failuresSteeredChoices(store, latest))) {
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

/** Retrying can then lead to other proposals or finalists, which must not mix with those of the first try. */
function failuresSteeredChoices(store: Store, revision: Revision): boolean {
  const hasChosen = revision.plan.search.strategy !== "grid" || hasStage(store, revision.id, "confirm");
  return hasChosen && tallyRevision(store, revision.id).failed > 0;
}
