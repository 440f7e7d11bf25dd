import type { Stage } from "@sweeplab/core";
import { sql } from "drizzle-orm";
import type { Store } from "./store.ts";

export interface RankingRow {
  stage: Stage;
  rank: number;
  solver: string;
  /** JSON, as is `budget`. */
  params: string;
  budget: string | null;
  /** 1 when `score` is a mean gap, 0 when it is a mean rank. */
  byGap: number;
  score: number | null;
  instances: number;
  failed: number;
}

/** The `ranking` view, for any revision. */
export function rankingOf(store: Store, revision: number): RankingRow[] {
  return store.db.all<RankingRow>(sql`
    SELECT stage, rank, solver, params, budget, by_gap AS byGap, score, instances, failed
    FROM _ranking WHERE revision_id = ${revision} ORDER BY stage DESC, budget, rank`);
}
