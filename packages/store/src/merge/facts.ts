// What a merge needs to know of the sweeps on either side.
import { hashData, type Plan } from "@sweeplab/core";
import type { Transfer } from "./transfer.ts";

/** The schema names of the target and of the input. */
export type Side = "main" | "source";

/** SQL for a run's token without the ending that a second copy of it gets: see revisions.ts. */
export const bareToken = (run: string): string => `substr(${run}.token, 1, 32)`;

export interface RevisionFacts {
  side: Side;
  id: number;
  createdAt: number;
  /** Equal for two plans that ask for the same, wherever their sweep files lay. */
  planKey: string;
  strategy: Plan["search"]["strategy"];
  tokens: string[];
  /** Those that have run for it, each as "I/N". */
  shards: string[];
  /** Whether its sweep is the target's own, rather than brought by a merge. */
  isOwn: boolean;
  /** Whether a run of all its trials has ended. */
  isFinished: boolean;
  /** Whether anything rests on its results: a verdict, its finalists, or a search's next proposals. */
  isSettled: boolean;
  /** Whether shards have run for it, and it is not settled. */
  isShare: boolean;
  isConfirmedEarly: boolean;
  isClosed: boolean;
}

export interface SweepFacts {
  id: number;
  name: string;
  /** The name that its sweep file gives it, which another sweep may have taken. */
  wantedName: string;
  isOwn: boolean;
  /** In the order of their numbers. */
  revisions: RevisionFacts[];
  latest: RevisionFacts;
}

export const isAdaptive = (strategy: RevisionFacts["strategy"]): boolean =>
  strategy !== "grid" && strategy !== "random";

/** A solver's version covers its code. The rest of `code` also says where the sweep file lay. */
export function planKeyOf(plan: Plan): string {
  const entries = plan.entries.map((entry) => ({ ...entry, solver: { ...entry.solver, code: undefined } }));
  return hashData({ ...plan, entries });
}

export function planOf(transfer: Transfer, { side, id }: Pick<RevisionFacts, "side" | "id">): Plan {
  const [row] = transfer.all<{ plan: string }>(`SELECT plan FROM ${side}.revisions WHERE id = ${id}`);
  return JSON.parse(row!.plan) as Plan;
}

type PlanFacts = Pick<RevisionFacts, "planKey" | "strategy">;

/** By revision. A plan can take megabytes, so the target's are read once for all inputs. */
export type KnownPlans = Map<number, PlanFacts>;

export function sweepsOn(transfer: Transfer, side: Side, plans: KnownPlans = new Map()): SweepFacts[] {
  const rows = transfer.all<{ id: number; name: string; mergedName: string | null }>(
    `SELECT id, name, merged_name AS mergedName FROM ${side}.sweep_names ORDER BY name`,
  );
  return rows.map(({ id, name, mergedName }) => {
    const isOwn = side === "main" && mergedName === null;
    const revisions = revisionsOf(transfer, side, id, plans).map((revision) => ({ ...revision, isOwn }));
    return { id, name, wantedName: mergedName ?? name, isOwn, revisions, latest: revisions.at(-1)! };
  });
}

function revisionsOf(transfer: Transfer, side: Side, sweep: number, plans: KnownPlans): Omit<RevisionFacts, "isOwn">[] {
  const rows = transfer.all<Record<"id" | "createdAt" | "isEarly" | "isClosed" | "isConfirming", number>>(
    `SELECT id, created_at AS createdAt, confirmed_early AS isEarly, closed_after IS NOT NULL AS isClosed,
      EXISTS (SELECT 1 FROM ${side}.requests WHERE revision = r.id AND stage = 'confirm') AS isConfirming
    FROM ${side}.revisions AS r WHERE sweep = ${sweep} ORDER BY number`,
  );
  return rows.map(({ id, createdAt, isEarly, isClosed, isConfirming }) => {
    if (!plans.has(id)) {
      const plan = planOf(transfer, { side, id });
      plans.set(id, { planKey: planKeyOf(plan), strategy: plan.search.strategy });
    }
    const { planKey, strategy } = plans.get(id)!;
    const runs = transfer.all<{ token: string; state: string; shard: string | null }>(
      `SELECT ${bareToken("runs")} AS token, state, shard FROM ${side}.runs WHERE revision = ${id}`,
    );
    const isFinished = runs.some(({ state, shard }) => state === "finished" && shard === null);
    const shards = [...new Set(runs.flatMap(({ shard }) => shard ?? []))];
    const isSettled = isFinished || isConfirming === 1 || isAdaptive(strategy);
    return {
      side,
      id,
      createdAt,
      planKey,
      strategy,
      tokens: runs.map(({ token }) => token),
      shards,
      isFinished,
      isSettled,
      isShare: !isSettled && shards.length > 0,
      isConfirmedEarly: isEarly === 1,
      isClosed: isClosed === 1,
    };
  });
}

/** Oldest first, by what is the same in every database that has them. */
export const byAge = (a: RevisionFacts, b: RevisionFacts): number =>
  a.createdAt - b.createdAt || Number(a.planKey > b.planKey) - Number(a.planKey < b.planKey);
