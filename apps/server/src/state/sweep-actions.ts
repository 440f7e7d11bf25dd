import { sizeOf } from "@sweeplab/coordinator";
import { InputError } from "@sweeplab/core";
import { LRUCache } from "lru-cache";
import { type Abilities, checkRunnable } from "../runnable.ts";
import type { Action, Sweep, SweepDetails } from "../schemas.ts";
import type { SweepRecords } from "./sweep-records.ts";

const PLANS_KEPT = 1000;

/** What follows from a revision's plan, which never changes and can take megabytes. */
interface PlanFacts extends Pick<SweepDetails, "size" | "sizeBy" | "cannotRun"> {
  isAblation: boolean;
}

/** Says what can be done with a sweep, so that no client has to know the rules. */
export class SweepActions {
  private readonly facts = new LRUCache<string, PlanFacts>({ max: PLANS_KEPT });

  constructor(
    private readonly records: SweepRecords,
    private readonly abilities: Abilities,
  ) {}

  addTo(sweep: Sweep): SweepDetails {
    const latest = this.records.latestHead(sweep.name);
    const own = latest.number === sweep.revision ? latest : this.records.revision(`${sweep.name}@${sweep.revision}`);
    const objectives = own.objectives ?? [{ name: own.objective, direction: own.direction }];
    const maximized = objectives.flatMap(({ name, direction }) => (direction === "maximize" ? name : []));
    const confirming = this.records.confirmingTrials(own.id);
    const details = {
      ...sweep,
      latestRevision: latest.number,
      maximized,
      confirming,
      size: null,
      sizeBy: [],
      cannotRun: null,
      actions: [],
    };
    if (own !== latest) return details;

    const key = `${latest.id} ${latest.createdAt} ${latest.sweep}`;
    if (!this.facts.has(key)) this.facts.set(key, this.read(sweep.name));
    const { size, sizeBy, cannotRun, isAblation } = this.facts.get(key)!;
    const { state, runBy, done, failed, pruned, postponed } = sweep;
    const isAtRest = state !== "running";
    const canStart = isAtRest && cannotRun === null;
    const hasEnded = state === "finished" || postponed > 0;
    const isConfirmed = isAtRest && hasEnded && confirming > 0;
    // Finalists that were picked on all sizes leave each size's own to confirm.
    const hasSizesLeft = state === "finished" && sizeBy.length > 0;
    const offers: Record<Action, boolean> = {
      pause: runBy === "service",
      resume: canStart && state !== "finished",
      cancel: runBy === "service" || state === "paused" || state === "interrupted",
      extend: canStart && size !== null,
      confirm: canStart && !isAblation && (!isConfirmed || hasSizesLeft) && done > failed + pruned,
      retry: canStart && failed > 0,
      rename: isAtRest,
      remove: isAtRest,
    };
    return {
      ...details,
      size,
      sizeBy,
      cannotRun,
      actions: (Object.keys(offers) as Action[]).filter((one) => offers[one]),
    };
  }

  private read(name: string): PlanFacts {
    const revision = this.records.revision(name);
    const facts = {
      size: sizeOf(revision.plan) ?? null,
      sizeBy: this.records.sizeColumnsOf(revision),
      isAblation: revision.plan.firstSeed !== undefined,
    };
    try {
      checkRunnable(revision, this.abilities);
      return { ...facts, cannotRun: null };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { ...facts, cannotRun: error.message };
    }
  }
}
