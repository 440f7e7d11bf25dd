import { countsWork, STRATEGY_VERSIONS } from "@sweeplab/search";
import {
  addRevision,
  disregardFailures,
  findInstanceId,
  hasPlan,
  hasStage,
  type LaneInStage,
  latestRevision,
  limitsOf,
  type NewInstance,
  type NewRevision,
  newestAttempt,
  RequestWriter,
  type Revision,
  SearchWriter,
  type Sources,
  type Store,
  saveBlob,
  saveInstances,
  saveSearchStart,
  saveSources,
  sourcesOf,
  tallyRevision,
} from "@sweeplab/store";
import { checkShardFits, completeRequests } from "../shards/requests.ts";
import { baseOf, lanesOf } from "../sources/source.ts";
import { type Continuation, continuationsOf, isSampled, type SampledPlan } from "./continuation.ts";
import { scopeOf } from "./counts.ts";
import type { Draft } from "./draft.ts";
import { hintsByEntry, MAX_HINTS } from "./hints.ts";
import type { RewrittenTrial } from "./rewritten.ts";

/** An instance that was stored a moment ago has gone, with the only sweep that used it. */
class InstanceRemoved extends Error {}

export interface Registered {
  revision: Revision;
  /** What the user should know about it. */
  notes: string[];
}

/** Gives the revision to run: the latest if the draft equals it, and otherwise a new one. Hold the sweep's lock. */
export async function register(store: Store, draft: Draft, retryFailed: boolean, isShard = false): Promise<Registered> {
  const { name: sweep, definition, plan, problem } = draft;
  const latest = latestRevision(store, sweep);
  if (latest && hasPlan(latest, plan)) {
    const { sources } = draft;
    if (sources && !sourcesOf(store, latest.id)) {
      store.write(() => {
        for (const [hash, content] of sources.contents) saveBlob(store, hash, content);
        saveSources(store, latest.id, sources.files);
      });
    }
    return reopen(store, latest, retryFailed, isShard);
  }
  const added: NewInstance[] = [];
  for (const { hash, content, features } of draft.instances) {
    if (findInstanceId(store, hash) !== undefined) continue;
    added.push({
      hash,
      content,
      features,
      lowerBound: await problem.lowerBound?.(problem.decode(content)),
    });
  }
  const boundedMetric = problem.boundedMetric ?? null;
  try {
    return startRevision(
      store,
      { sweep, definition, plan, boundedMetric, declared: draft.declared, retries: retryFailed },
      {
        sources: draft.sources?.files,
        save() {
          saveInstances(store, added);
          if (draft.instances.some(({ hash }) => findInstanceId(store, hash) === undefined))
            throw new InstanceRemoved();
          for (const [hash, content] of draft.solverFiles) saveBlob(store, hash, content);
          for (const [hash, content] of draft.sources?.contents ?? []) saveBlob(store, hash, content);
        },
      },
      isShard,
    );
  } catch (error) {
    if (error instanceof InstanceRemoved) return register(store, draft, retryFailed, isShard);
    throw error;
  }
}

/** Gives the revision with which an unchanged sweep goes on. Hold the sweep's lock. */
export function reopen(store: Store, latest: Revision, retryFailed: boolean, isShard = false): Registered {
  if (isShard) checkShardFits(store, latest);
  const retries = retryFailed && tallyRevision(store, latest.id).failed > 0;
  const hasChosen = (isSampled(latest.plan) && !isShard) || hasStage(store, latest.id, "confirm");
  // Choices that were made on fewer or other results must not mix with the new ones.
  if (latest.confirmedEarly || (retries && hasChosen)) {
    return startRevision(store, { ...latest, retries }, { sources: sourcesOf(store, latest.id) }, isShard);
  }
  return { revision: retries ? disregardFailures(store, latest) : latest, notes: [] };
}

/** Stores what `withSize` or `withConfirmBy` made of the latest revision as the next, with the same files. Hold the sweep's lock. */
export function registerChanged(store: Store, changed: Revision, retryFailed: boolean): Registered {
  return startRevision(store, { ...changed, retries: retryFailed }, { sources: sourcesOf(store, changed.id) }, false);
}

/** Stores a revision in one transaction with its content, and with what its searches take over. */
function startRevision(
  store: Store,
  next: NewRevision,
  content: { sources?: Sources; save?(): void },
  isShard: boolean,
): Registered {
  const { sweep, plan, retries } = next;
  const latest = latestRevision(store, sweep);
  // A search is continued from its whole history.
  if (latest && isSampled(latest.plan) && !isShard) completeRequests(store, latest);
  // Reading takes long for a large search, and other sweeps must be able to write meanwhile.
  const rule = { ...limitsOf(plan), id: latest?.id, beganAfter: newestAttempt(store), retries };
  // A shard takes nothing over, since all shards have to draw the same sample.
  const startOver = (lane: LaneInStage): Continuation => ({ lane, start: undefined, trials: [], rewritten: [] });
  let continuations: Continuation[] = [];
  if (isSampled(plan))
    continuations = isShard ? lanesOf(plan).map(startOver) : continuationsOf(store, sweep, plan, rule);
  const hints = isSampled(plan) && continuations.some(({ start }) => !start) ? hintsByEntry(store, plan) : [];

  const revision = store.write(() => {
    content.save?.();
    const revision = addRevision(store, next, rule.beganAfter);
    if (content.sources) saveSources(store, revision.id, content.sources);
    if (!isSampled(plan)) return revision;
    const requests = new RequestWriter(store);
    for (const { lane: place, start, trials, rewritten } of continuations) {
      const lane = { ...place, revision: revision.id, stage: "search" as const };
      const strategyVersion = STRATEGY_VERSIONS[plan.search.strategy];
      // A search's last trials are its most promising.
      const ownHints = rewritten.slice(-MAX_HINTS).map(({ hint }) => hint);
      saveSearchStart(
        store,
        lane,
        start ?? { strategyVersion, adopted: trials.length, hints: [...hints[lane.entry]!, ...ownHints] },
      );
      const writer = new SearchWriter(store, requests, lane, baseOf(plan, lane));
      for (const [index, trial] of trials.entries()) {
        writer.add(index + 1, trial.configuration.params, trial);
        if (trial.result) writer.settle(index + 1, trial, trial.result);
      }
    }
    return revision;
  });

  const notes = revision.number > 1 ? [`starting revision ${revision.number} of "${sweep}"`] : [];
  const adopted = continuations.flatMap(({ start, trials }) => (start || trials.length === 0 ? [] : trials.length));
  if (isSampled(plan) && adopted.length > 0) notes.push(describeAdoption(adopted, plan));
  const rewritten = continuations.flatMap((continuation) => continuation.rewritten);
  if (rewritten.length > 0) notes.push(describeRewritten(rewritten, plan.search.strategy !== "random"));
  return { revision, notes };
}

function describeRewritten(trials: RewrittenTrial[], takesHints: boolean): string {
  return (
    `${trials.length.toLocaleString("en")} earlier trials are left out, since the solver now gets their values as ` +
    `other text (${trials[0]!.example})${takesHints ? "; they serve as hints, so the best are tried again" : ""}` +
    (trials.some(({ isFromRange }) => isFromRange) ? "" : ". To keep their results, write the values as before")
  );
}

function describeAdoption(counts: number[], plan: SampledPlan): string {
  const { trials, spend } = plan.search;
  const total = counts.reduce((sum, count) => sum + count).toLocaleString("en");
  const isCounted = !plan.entries.some((entry) => countsWork(plan.search, scopeOf(plan, entry)));
  const each = lanesOf(plan).length > 1 ? " of their own entry and budget" : "";
  const isUsedUp = isCounted && counts.length === lanesOf(plan).length && counts.every((count) => count >= trials);
  let advice = isUsedUp ? "; to search on, raise trials, or start over with --fresh" : "";
  if (!isCounted && !spend) advice = "; one that was stopped early counts only for the part that it ran";
  return `${total} earlier trials still fit, and count towards ${spend ? `spend: ${spend}` : `trials: ${trials}`}${each}${advice}`;
}
