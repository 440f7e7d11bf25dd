import type { TrialStatus } from "@sweeplab/core";
import { type SQL, sql } from "drizzle-orm";
import { HotStatement } from "./hot-statement.ts";
import { perStore } from "./per-store.ts";
import { placeholders } from "./placeholders.ts";
import { prepareConfigurationLookup } from "./requests.ts";
import type { Store } from "./store.ts";
import { COUNTS, STATUS, UNCUT, VALUE } from "./views/counting.ts";
import { DONE_IN_CELL } from "./views/tallies.ts";

/** The attempt that stands for a trial in one revision, as what it counts there. */
export interface TrialResult {
  attempt: number;
  instance: number;
  configuration: number;
  seed: number;
  status: TrialStatus;
  value: number | null;
  /** As in `attempts`. */
  otherValues?: string | null;
  seconds: number;
  /** Where a limit cut it: at a step, or at a run time. */
  step?: number;
  cap?: number;
}

export type CellRange = Record<"instance" | "configuration" | "firstSeed" | "lastSeed", number>;

/** All that decides which attempts count for a revision. */
export interface CountingRule {
  /** The revision whose pinned attempts hold. A new revision takes over those of the one before. */
  id?: number | undefined;
  timeout: number | null;
  cutoff: number | null;
  penalty: number | null;
  beganAfter: number;
  retries: boolean;
}

/** What `toResult` reads. */
export const RESULT_COLUMNS = `a.id, a.instance, a.configuration, a.seed, ${STATUS}, ${VALUE}, a.other_values, a.seconds`;

/** It is written into the statement, since SQLite compiles one anew each time that its LIMIT is bound. */
const ROWS_PER_READ = 10_000;

const given = placeholders(["cursor", "instance", "configuration", "firstSeed", "lastSeed"]);

/** Stands in for a row of `revisions`, so that a sweep can be previewed before it has one. */
const rowOf = ({ id, timeout, cutoff, penalty, beganAfter, retries }: CountingRule): SQL =>
  sql.raw(`(SELECT ${timeout ?? "NULL"} AS timeout, ${beganAfter} AS began_after, ${Number(retries)} AS retries,
    ${cutoff ?? "NULL"} AS cutoff, CAST(${penalty ?? "NULL"} AS REAL) AS penalty, NULL AS closed_after,
    ${id ?? "NULL"} AS id)`);

/** Reads one revision's results, before any limit of a strategy's is applied: see limited-results.ts for that. */
export class ResultReader {
  private readonly findConfiguration;
  private readonly selectNewer;
  private readonly selectCell;
  private readonly countCell;
  private readonly selectTried;

  constructor(store: Store, rule: CountingRule) {
    const { cursor, instance, configuration, firstSeed, lastSeed } = given;
    const [columns, counts, uncut] = [sql.raw(RESULT_COLUMNS), sql.raw(COUNTS), sql.raw(UNCUT)];
    this.findConfiguration = prepareConfigurationLookup(store);
    this.selectNewer = new HotStatement(
      store,
      sql`SELECT ${columns}, ${counts} FROM ${rowOf(rule)} AS r, (SELECT ${uncut}) AS q, attempts AS a
        WHERE a.id > ${cursor} ORDER BY a.id LIMIT ${sql.raw(String(ROWS_PER_READ))}`,
    );
    this.selectCell = new HotStatement(
      store,
      sql`SELECT ${columns} FROM ${rowOf(rule)} AS r, (SELECT ${uncut}) AS q, attempts AS a
        WHERE a.instance = ${instance} AND a.configuration = ${configuration}
          AND a.seed BETWEEN ${firstSeed} AND ${lastSeed} AND ${counts}`,
    );
    this.selectTried = new HotStatement(
      store,
      sql`SELECT listed.value FROM json_each(${configuration}) AS listed WHERE EXISTS (
        SELECT 1 FROM attempts AS a
        WHERE a.instance = ${instance} AND a.configuration = listed.value AND a.seed BETWEEN ${firstSeed} AND ${lastSeed})`,
    );
    this.countCell = new HotStatement(
      store,
      sql`SELECT ${sql.raw(DONE_IN_CELL)} FROM ${rowOf(rule)} AS r, (SELECT ${instance} AS instance) AS ri,
        (SELECT ${configuration} AS configuration, ${firstSeed} AS first_seed, ${lastSeed} AS last_seed, ${uncut}) AS q`,
    );
  }

  configurationId(hash: string): number | undefined {
    return this.findConfiguration.number({ hash });
  }

  /**
   * Hands over the results and the pruned ones among the attempts after `cursor`, and gives the next cursor.
   * Ids only grow, and one writer commits at a time, so following them misses no attempt.
   */
  follow(cursor: number, visit: (result: TrialResult) => void): number {
    for (let last = cursor; ; ) {
      const rows = this.selectNewer.rows({ cursor: last });
      for (const row of rows) if (row.at(-1) || row[4] === "pruned") visit(toResult(row));
      last = (rows.at(-1)?.[0] as number | undefined) ?? last;
      if (rows.length < ROWS_PER_READ) return last;
    }
  }

  /** Of one configuration's trials on one instance. */
  ofCell(cell: CellRange): TrialResult[] {
    return this.selectCell.rows(cell).map(toResult);
  }

  /** Those of the configurations that have any attempt in the range. One call is far quicker than an `ofCell` for each. */
  triedAmong(configurations: readonly number[], range: Omit<CellRange, "configuration">): Set<number> {
    const rows = this.selectTried.rows({ ...range, configuration: JSON.stringify(configurations) });
    return new Set(rows.map(([id]) => id as number));
  }

  ofTrial(configuration: number, instance: number, seed: number): TrialResult | undefined {
    return this.ofCell({ configuration, instance, firstSeed: seed, lastSeed: seed })[0];
  }

  /** Mostly reads indexes alone, so it is far quicker than `ofCell`. */
  countIn(cell: CellRange): number {
    return this.countCell.number(cell)!;
  }
}

export function toResult(row: unknown[]): TrialResult {
  const [attempt, instance, configuration, seed, status, value, otherValues, seconds] = row;
  return { attempt, instance, configuration, seed, status, value, otherValues, seconds } as TrialResult;
}

const selectNewest = perStore(({ client }) =>
  client.prepare<[], number>("SELECT coalesce(max(id), 0) FROM attempts").pluck(),
);

/** The id of the attempt that was stored last; 0 when there is none. */
export function newestAttempt(store: Store): number {
  return selectNewest(store).get()!;
}
