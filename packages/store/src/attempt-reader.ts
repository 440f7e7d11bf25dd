import type { TrialStatus } from "@sweeplab/core";
import { and, between, eq, gt, max, sql } from "drizzle-orm";
import { HotStatement } from "./hot-statement.ts";
import { placeholders } from "./placeholders.ts";
import { prepareConfigurationLookup } from "./requests.ts";
import { attempts } from "./schema.ts";
import type { Store } from "./store.ts";

/** What the coordinator needs to know of a stored attempt. */
export interface Attempt {
  id: number;
  instance: number;
  configuration: number;
  seed: number;
  status: TrialStatus;
  value: number | null;
  timeLimit: number | null;
  seconds: number;
}

export type CellRange = Record<"instance" | "configuration" | "firstSeed" | "lastSeed", number>;

const { id, instance, configuration, seed, status, value, timeLimit, seconds } = attempts;
const COLUMNS = { id, instance, configuration, seed, status, value, timeLimit, seconds };

/** The coordinator's reads, prepared once since they run for every batch. */
export class AttemptReader {
  private readonly findConfiguration;
  private readonly selectNewer;
  private readonly selectCell;
  private readonly countCell;

  constructor(store: Store) {
    const { db } = store;
    const given = placeholders(["cursor", "limit", "instance", "configuration", "firstSeed", "lastSeed"]);
    this.findConfiguration = prepareConfigurationLookup(store);
    this.selectNewer = new HotStatement(
      store,
      db.select(COLUMNS).from(attempts).where(gt(id, given.cursor)).orderBy(id).limit(given.limit),
    );
    const inCell = and(
      eq(instance, given.instance),
      eq(configuration, given.configuration),
      between(seed, given.firstSeed, given.lastSeed),
      sql`superseded = 0`,
    );
    this.selectCell = new HotStatement(store, db.select(COLUMNS).from(attempts).where(inCell));
    const unsuccessful = sql`SELECT count(*) FROM attempts INDEXED BY attempts_unsuccessful
      WHERE ${inCell} AND status <> 'ok'`;
    this.countCell = new HotStatement(
      store,
      db
        .select({ succeeded: sql<number>`count(*) - (${unsuccessful})` })
        .from(attempts)
        .where(inCell),
    );
  }

  configurationId(hash: string): number | undefined {
    return this.findConfiguration.number({ hash });
  }

  /** Ids only grow, and one writer commits at a time, so following them misses no attempt. */
  newerThan(cursor: number, limit: number): Attempt[] {
    return this.selectNewer.rows({ cursor, limit }).map(toAttempt);
  }

  /** The attempts that stand for one configuration's trials on one instance. */
  ofCell(cell: CellRange): Attempt[] {
    return this.selectCell.rows(cell).map(toAttempt);
  }

  /** Reads indexes alone, so it is far quicker than `ofCell`. */
  succeededIn(cell: CellRange): number {
    return this.countCell.number(cell)!;
  }
}

function toAttempt(row: unknown[]): Attempt {
  const [id, instance, configuration, seed, status, value, timeLimit, seconds] = row;
  return { id, instance, configuration, seed, status, value, timeLimit, seconds } as Attempt;
}

/** 0 when there is none. */
export function newestAttempt(store: Store): number {
  return (
    store.db
      .select({ id: max(id) })
      .from(attempts)
      .get()?.id ?? 0
  );
}
