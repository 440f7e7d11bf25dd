import { type Costs, frontOf, MAX_OBJECTIVES, type Stage } from "@sweeplab/core";
import type { Store } from "./store.ts";
import { frontPoints } from "./views/front.ts";

export interface FrontMember {
  entry: number;
  /** JSON, as is `params`. */
  budget: string | null;
  id: number;
  hash: string;
  params: string;
  costs: Costs;
}

const COST_COLUMNS = Array.from({ length: MAX_OBJECTIVES }, (_, index) => `c${index}`).join();

/**
 * A stage's front under each budget, as the `front` view has it, or would if there were only the instances at
 * `positions`. None for a revision with one objective.
 */
export function frontsOf(store: Store, revision: number, stage: Stage, positions?: readonly number[]): FrontMember[][] {
  const points = frontPoints(`r.id = ${revision}`, positions && `ri.position IN (${positions.join()})`);
  const statement = store.client.prepare<[Stage], [number, string | null, number, string, string, number, ...number[]]>(
    `WITH ${points} SELECT entry, x.budget, c.id, c.hash, c.params, count, ${COST_COLUMNS}
    FROM points AS x CROSS JOIN configurations AS c ON c.id = x.configuration_id
    WHERE stage = ? ORDER BY entry, c.params`,
  );
  const byBudget = new Map<string | null, FrontMember[]>();
  for (const [entry, budget, id, hash, params, count, ...costs] of statement.raw().iterate(stage)) {
    if (!byBudget.has(budget)) byBudget.set(budget, []);
    byBudget.get(budget)!.push({ entry, budget, id, hash, params, costs: costs.slice(0, count) });
  }
  return [...byBudget.values()].map((members) => frontOf(members, ({ costs }) => costs));
}
