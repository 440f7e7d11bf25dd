import {
  type Budget,
  type ConfigurationBase,
  canonicalJson,
  configurationHasher,
  type Params,
  type Stage,
  type Tally,
} from "@sweeplab/core";
import { and, eq, type SQL, sql } from "drizzle-orm";
import { HotStatement } from "./hot-statement.ts";
import { placeholders } from "./placeholders.ts";
import { configurations, requests } from "./schema.ts";
import type { Store } from "./store.ts";

export interface StoredConfiguration {
  id: number;
  hash: string;
  params: Params;
}

/** The requests of one stage, solver entry and budget: those that are planned, searched and ranked together. */
export interface Lane {
  revision: number;
  stage: Stage;
  entry: number;
  budget: Budget;
}

/** Inclusive ranges of instance positions and seeds. */
export interface Extent {
  firstInstance: number;
  lastInstance: number;
  firstSeed: number;
  lastSeed: number;
}

/** What the `budget` column holds. */
function budgetText(budget: Budget): string | null {
  const text = canonicalJson(budget);
  return text === "{}" ? null : text;
}

/** Call it inside a write. */
export type AddRequest = (params: Params, extent: Extent) => StoredConfiguration;

/** Records what revisions ask for. */
export class RequestWriter {
  private readonly findConfiguration;
  private readonly addConfiguration;
  private readonly addRequest;

  constructor(store: Store) {
    const { db } = store;
    const configuration = placeholders(["hash", "params", "budget"]);
    const lane = placeholders(["revision", "stage", "entry", "configuration"]);
    const extent = placeholders(["firstInstance", "lastInstance", "firstSeed", "lastSeed"]);
    this.findConfiguration = prepareConfigurationLookup(store);
    this.addConfiguration = new HotStatement(
      store,
      db.insert(configurations).values(configuration).onConflictDoNothing(),
    );
    this.addRequest = new HotStatement(
      store,
      db
        .insert(requests)
        .values({ ...lane, ...extent })
        .onConflictDoNothing(),
    );
  }

  /** Gives the function that records one of a lane's requests. Asking again for the same trials changes nothing. */
  forLane({ revision, stage, entry }: Lane, base: ConfigurationBase): AddRequest {
    const hashOf = configurationHasher(base);
    const budget = budgetText(base.budget);
    return (params, { firstInstance, lastInstance, firstSeed, lastSeed }) => {
      const text = canonicalJson(params);
      const hash = hashOf(text);
      const added = this.addConfiguration.run({ hash, params: text, budget });
      const id = added.changes > 0 ? Number(added.lastInsertRowid) : this.findConfiguration.number({ hash })!;
      this.addRequest.run({
        revision,
        stage,
        entry,
        configuration: id,
        firstInstance,
        lastInstance,
        firstSeed,
        lastSeed,
      });
      return { id, hash, params };
    };
  }
}

export function prepareConfigurationLookup(store: Store): HotStatement {
  const { id, hash } = configurations;
  return new HotStatement(
    store,
    store.db
      .select({ id })
      .from(configurations)
      .where(eq(hash, sql.placeholder("hash"))),
  );
}

/** The configurations that a lane has requested, in the order of their first use in this database. */
export function requestedConfigurations(store: Store, lane: Lane): StoredConfiguration[] {
  return store.db
    .selectDistinct({ id: configurations.id, hash: configurations.hash, params: configurations.params })
    .from(requests)
    .innerJoin(configurations, eq(configurations.id, requests.configuration))
    .where(
      and(
        eq(requests.revision, lane.revision),
        eq(requests.stage, lane.stage),
        eq(requests.entry, lane.entry),
        sql`${configurations.budget} IS ${budgetText(lane.budget)}`,
      ),
    )
    .orderBy(requests.configuration)
    .all()
    .map((row) => ({ ...row, params: JSON.parse(row.params) as Params }));
}

export function hasStage(store: Store, revision: number, stage: Stage): boolean {
  const isWanted = and(eq(requests.revision, revision), eq(requests.stage, stage));
  return store.db.select({ entry: requests.entry }).from(requests).where(isWanted).limit(1).get() !== undefined;
}

/** Counts what a revision has requested so far. */
export function tallyRevision(store: Store, revision: number): Tally {
  return tally(store, sql`revision_id = ${revision}`);
}

export function tallyLane(store: Store, { revision, stage, entry, budget }: Lane): Tally {
  return tally(
    store,
    sql`revision_id = ${revision} AND stage = ${stage} AND entry = ${entry}
      AND (SELECT budget FROM configurations WHERE id = configuration_id) IS ${budgetText(budget)}`,
  );
}

function tally(store: Store, condition: SQL): Tally {
  const { planned, attempted, unsuccessful, outdated } = store.db.get<Record<string, number>>(sql`
    SELECT total(planned) AS planned, total(attempted) AS attempted,
      total(unsuccessful) AS unsuccessful, total(outdated) AS outdated
    FROM _tallies WHERE ${condition}`);
  return { planned: planned!, done: attempted! - outdated!, failed: unsuccessful! - outdated! };
}

/** The best `count` configurations of a lane, as the `ranking` view orders them. */
export function bestParams(store: Store, { revision, stage, entry, budget }: Lane, count: number): Params[] {
  const rows = store.db.all<{ params: string }>(sql`
    SELECT params FROM _ranking
    WHERE revision_id = ${revision} AND stage = ${stage} AND budget IS ${budgetText(budget)} AND entry = ${entry}
    ORDER BY rank LIMIT ${count}`);
  return rows.map((row) => JSON.parse(row.params) as Params);
}
