// The stored trials that a plan might reuse, and which of them to probe.
import { type Budget, canonicalJson, configurationHasher, Memo, type Plan, type PlanEntry } from "@sweeplab/core";
import { type EntryOfRevision, revisionById, type Store, type Success, successesOf } from "@sweeplab/store";
import { type Evidence, evidenceOf, predecessorsOf } from "../evidence.ts";

const MAX_CONSIDERED = 2000;

export interface Reusable {
  /** Oldest first. */
  trials: Success[];
  /** What the latest of their runs recorded, and when it last saved its progress. */
  earlier: Evidence | undefined;
  lastRunAt: number;
}

export const keyOf = ({ configuration, instance, seed }: Success): string => `${configuration} ${instance} ${seed}`;

export function reusableBy(store: Store, plan: Plan, entry: PlanEntry): Reusable {
  const { solver } = entry;
  const instances = new Set(plan.instances.map(({ hash }) => hash));
  const hasherOf = (budget: Budget) => configurationHasher({ ...plan, solver, budget });
  const hashers = new Map(plan.budgets.map((budget) => [canonicalJson(budget), hasherOf(budget)]));
  const trials = new Map<string, Success>();
  const sources = likeliestSourcesOf(store, plan, entry).filter((earlier) => {
    if (earlier.solver.inputs?.[""] !== solver.inputs?.[""] || trials.size >= MAX_CONSIDERED) return false;
    let isSource = false;
    for (const trial of successesOf(store, earlier)) {
      if (!instances.has(trial.instance)) continue;
      if (hashers.get(canonicalJson(JSON.parse(trial.budget)))?.(trial.params) !== trial.configuration) continue;
      isSource = true;
      if (trials.set(keyOf(trial), trial).size >= MAX_CONSIDERED) break;
    }
    return isSource;
  });
  let earlier: Evidence | undefined;
  for (const source of sources) {
    const evidence = earlier ? undefined : evidenceOf(store, source);
    if (evidence?.surroundings) earlier = evidence;
  }
  const lastRunAt = Math.max(0, ...sources.map((source) => source.lastRunAt ?? 0));
  return { trials: [...trials.values()].sort((a, b) => a.finishedAt - b.finishedAt), earlier, lastRunAt };
}

/** Entries may share their code and differ in their GPUs. A trial is best probed on as many as it had. */
function likeliestSourcesOf(store: Store, plan: Plan, entry: PlanEntry): EntryOfRevision[] {
  const all = predecessorsOf(store, entry);
  if (plan.entries.every(({ gpus }) => gpus === entry.gpus)) return all;
  const memo = new Memo();
  const planOf = (id: number): Plan => memo.get(["plan", id], () => revisionById(store, id).plan);
  const alike = all.filter(({ revision, position }) => planOf(revision).entries[position]!.gpus === entry.gpus);
  return alike.length > 0 ? alike : all;
}

/** A solver's first trial also pays for its start, which must not make it look slow beside the others. */
const isAboutAsCheap = (trial: Success, least: number): boolean => trial.seconds <= 2 * least + 0.5;

/**
 * The oldest and newest of the cheapest trials, since a change during a run shows in only one of the two. Then trials
 * of configurations and instances not yet covered, starting with the `suspected` ones.
 */
export function inProbingOrder(
  trials: readonly Success[],
  suspected: (trial: Success) => boolean,
  count: number,
): Success[] {
  const least = Math.min(...trials.map(({ seconds }) => seconds));
  const cheapest = trials.filter((trial) => isAboutAsCheap(trial, least));
  // A value of zero often survives a change, so other trials make better probes.
  const telling = cheapest.some(({ value }) => value !== 0) ? cheapest.filter(({ value }) => value !== 0) : cheapest;
  const chosen = new Set([telling[0]!, telling.at(-1)!]);
  const byCost = trials.toSorted((a, b) => a.seconds - b.seconds);
  while (chosen.size < Math.min(count, trials.length)) {
    const covered = new Set([...chosen].flatMap(({ configuration, instance }) => [configuration, instance]));
    const gainOf = (trial: Success): number =>
      (Number(!covered.has(trial.configuration)) + Number(!covered.has(trial.instance))) * (suspected(trial) ? 3 : 1);
    const best = byCost.reduce((most, trial) => (gainOf(trial) > gainOf(most) ? trial : most));
    if (gainOf(best) === 0) break;
    chosen.add(best);
  }
  return [...chosen];
}
