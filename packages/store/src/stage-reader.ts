import { paramsFromJson, type Stage } from "@sweeplab/core";
import { sql } from "drizzle-orm";
import { budgetText, type LaneInStage, laneKey, type StoredConfiguration } from "./requests.ts";
import type { Store } from "./store.ts";

interface Row {
  entry: number;
  budget: string | null;
  id: number;
  hash: string;
  params: string;
}

/**
 * Reads for all the lanes of one stage at once, when the first of them asks, and answers the rest from that.
 * A query for each lane would go through the whole stage each time.
 */
export class StageReader {
  private requested: ByLane | undefined;
  private leading: { count: number; byLane: ByLane } | undefined;

  constructor(
    private readonly store: Store,
    private readonly revision: number,
    private readonly stage: Stage,
  ) {}

  /** The configurations that a lane had requested, in the order of their first use in this database. */
  requestedBy(lane: LaneInStage): StoredConfiguration[] {
    this.requested ??= new ByLane(
      this.store.db.all<Row>(sql`
        SELECT q.entry, c.budget, c.id, c.hash, c.params
        FROM requests AS q CROSS JOIN configurations AS c ON c.id = q.configuration
        WHERE q.revision = ${this.revision} AND q.stage = ${this.stage}
        GROUP BY q.entry, q.configuration ORDER BY q.entry, q.configuration`),
    );
    return this.requested.of(lane);
  }

  /** A lane's best `count` configurations, as the `ranking` view orders them. The stage must not move on meanwhile. */
  leadersOf(lane: LaneInStage, count: number): StoredConfiguration[] {
    if (this.leading?.count !== count) {
      const rows = this.store.db.all<Row>(sql`
        SELECT entry, budget, configuration_id AS id, configuration AS hash, params
        FROM (SELECT *, row_number() OVER (PARTITION BY entry, budget ORDER BY rank) AS place
          FROM _ranking WHERE revision_id = ${this.revision} AND stage = ${this.stage})
        WHERE place <= ${count} ORDER BY place`);
      this.leading = { count, byLane: new ByLane(rows) };
    }
    return this.leading.byLane.of(lane);
  }
}

class ByLane {
  private readonly lists = new Map<string, StoredConfiguration[]>();

  constructor(rows: Row[]) {
    for (const { entry, budget, id, hash, params } of rows) {
      const key = laneKey(entry, budget);
      if (!this.lists.has(key)) this.lists.set(key, []);
      this.lists.get(key)!.push({ id, hash, params: paramsFromJson(params) });
    }
  }

  of({ entry, budget }: LaneInStage): StoredConfiguration[] {
    return this.lists.get(laneKey(entry, budgetText(budget))) ?? [];
  }
}
