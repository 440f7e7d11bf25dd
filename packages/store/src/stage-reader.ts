import { type Costs, groupBy, paramsFromJson, type Stage, spreadOver } from "@sweeplab/core";
import { type SQL, sql } from "drizzle-orm";
import { getViewConfig } from "drizzle-orm/sqlite-core";
import { frontsOf } from "./fronts.ts";
import { budgetText, type LaneInStage, laneKey, type StoredConfiguration } from "./requests.ts";
import type { Store } from "./store.ts";
import { fullRankingView } from "./views/ranking.ts";

interface Row {
  entry: number;
  budget: string | null;
  id: number;
  hash: string;
  params: string;
}

/** A configuration, with the position of the first instance in one of its requests. */
export type RequestedConfiguration = StoredConfiguration & { firstInstance: number };

/**
 * Reads for all the lanes of one stage at once, when the first of them asks, and answers the rest from that.
 * A query for each lane would go through the whole stage each time.
 */
export class StageReader {
  private requested: ByLane<{ firstInstance: number }> | undefined;
  private readonly leading = new Map<string, ByLane>();
  private readonly fronts = new Map<string, ByLane<{ costs: Costs }>>();

  constructor(
    private readonly store: Store,
    private readonly revision: number,
    private readonly stage: Stage,
  ) {}

  /** What a lane had requested, in the order of the configurations' first use in this database. */
  requestedBy(lane: LaneInStage): RequestedConfiguration[] {
    this.requested ??= new ByLane(
      this.store.db.all<Row & { firstInstance: number }>(sql`
        SELECT q.entry, c.budget, c.id, c.hash, c.params, q.first_instance AS firstInstance
        FROM requests AS q CROSS JOIN configurations AS c ON c.id = q.configuration
        WHERE q.revision = ${this.revision} AND q.stage = ${this.stage}
        GROUP BY q.entry, q.configuration, q.first_instance ORDER BY q.entry, q.configuration`),
    );
    return this.requested.of(lane);
  }

  /**
   * A lane's best `count` configurations, as the `ranking` view orders them, or would if there were only the instances
   * at `positions`. The answer is cached, so the stage must have ended.
   */
  leadersOf(lane: LaneInStage, count: number, positions?: readonly number[]): StoredConfiguration[] {
    const key = `${count} ${positions}`;
    if (!this.leading.has(key)) {
      const ranking = positions ? rankingOn(positions) : sql`_ranking`;
      const rows = this.store.db.all<Row>(sql`
        SELECT entry, x.budget, c.id, c.hash, c.params
        FROM (SELECT entry, budget, configuration_id, row_number() OVER (PARTITION BY entry, budget ORDER BY rank) AS place
          FROM ${ranking} WHERE revision_id = ${this.revision} AND stage = ${this.stage}) AS x
        CROSS JOIN configurations AS c ON c.id = x.configuration_id
        WHERE place <= ${count} ORDER BY place`);
      this.leading.set(key, new ByLane(rows));
    }
    return this.leading.get(key)!.of(lane);
  }

  /** The same with several objectives: a lane's members of the front, or `count` that are spread along it. */
  frontOf(lane: LaneInStage, count: number, positions?: readonly number[]): StoredConfiguration[] {
    const key = String(positions);
    if (!this.fronts.has(key))
      this.fronts.set(key, new ByLane(frontsOf(this.store, this.revision, this.stage, positions).flat()));
    return spreadOver(this.fronts.get(key)!.of(lane), ({ costs }) => costs, count);
  }
}

/** The `_ranking` view's own query, in which `_cells` stands for the cells of some instances only. */
function rankingOn(positions: readonly number[]): SQL {
  // Written out, since SQLite passes a list of constants on to the scan of the attempts.
  const cells = sql.raw(`SELECT * FROM main._cells WHERE instance_position IN (${positions.join()})`);
  return sql`(WITH _cells AS (${cells}) ${getViewConfig(fullRankingView).query})`;
}

class ByLane<Extra = unknown> {
  private readonly lists: Map<string, (StoredConfiguration & Extra)[]>;

  constructor(rows: (Row & Extra)[]) {
    const parsed = rows.map((row) => ({ ...row, params: paramsFromJson(row.params) }));
    this.lists = groupBy(parsed, ({ entry, budget }) => laneKey(entry, budget));
  }

  of({ entry, budget }: LaneInStage): (StoredConfiguration & Extra)[] {
    return this.lists.get(laneKey(entry, budgetText(budget))) ?? [];
  }
}
