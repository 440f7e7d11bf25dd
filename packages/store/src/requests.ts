import {
  type Budget,
  type ConfigurationBase,
  canonicalJson,
  configurationHasher,
  type Params,
  paramsToJson,
  type Stage,
} from "@sweeplab/core";
import { and, count, eq, sql } from "drizzle-orm";
import { HotStatement } from "./hot-statement.ts";
import { placeholders } from "./placeholders.ts";
import { configurations, requests } from "./schema/index.ts";
import type { Store } from "./store.ts";
import { TRIALS_IN_REQUEST } from "./views/joins.ts";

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

export type LaneInStage = Pick<Lane, "entry" | "budget">;

/** Tells a stage's lanes apart, given the text of the budget. */
export const laneKey = (entry: number, budget: string | null): string => `${entry} ${budget}`;

/** Inclusive ranges of instance positions and seeds. */
export interface Extent {
  firstInstance: number;
  lastInstance: number;
  firstSeed: number;
  lastSeed: number;
}

/** What the `budget` column holds. */
export function budgetText(budget: Budget): string | null {
  const text = canonicalJson(budget);
  return text === "{}" ? null : text;
}

/** Where a strategy's request stands in its search: see the columns of these names in `requests`. */
export interface SearchPlace {
  position: number;
  heard: number[];
}

/** Call it inside a write. */
export type AddRequest = (params: Params, extent: Extent, place?: SearchPlace) => StoredConfiguration;

export interface RequestedGrid {
  /** One for each point. */
  configurations: StoredConfiguration[];
  /** Whether all of them are distinct and new to the database, so that none has an attempt. */
  areNew: boolean;
}

/** Records what revisions ask for. Asking again for the same trials changes nothing. */
export class RequestWriter {
  private readonly findConfiguration;
  private readonly insertConfiguration;
  private readonly insertRequests;
  private configurationsAdded = 0;

  constructor(store: Store) {
    this.findConfiguration = prepareConfigurationLookup(store);
    const configuration = placeholders(["hash", "params", "budget"]);
    this.insertConfiguration = new HotStatement(
      store,
      store.db.insert(configurations).values(configuration).onConflictDoNothing(),
    );
    this.insertRequests = store.client.prepare(`
      INSERT OR IGNORE INTO requests
        (revision, stage, entry, first_instance, last_instance, first_seed, last_seed, position, heard, configuration)
      SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, value FROM json_each(?)`);
  }

  /** Gives the function that records one of a lane's requests. */
  forLane(lane: Lane, base: ConfigurationBase): AddRequest {
    const configurationOf = this.configurationsOf(base);
    return (params, extent, place) => {
      const configuration = configurationOf(params);
      this.request(lane, [configuration], extent, place);
      return configuration;
    };
  }

  /** Requests each of the points on each of the extents. Call it inside a write. */
  addGrid(lane: Lane, base: ConfigurationBase, points: Iterable<Params>, extents: Extent[]): RequestedGrid {
    const addedBefore = this.configurationsAdded;
    const requested = Array.from(points, this.configurationsOf(base));
    for (const extent of extents) this.request(lane, requested, extent);
    return { configurations: requested, areNew: this.configurationsAdded - addedBefore === requested.length };
  }

  private request(lane: Lane, requested: StoredConfiguration[], extent: Extent, place?: SearchPlace): void {
    const { revision, stage, entry } = lane;
    const { firstInstance, lastInstance, firstSeed, lastSeed } = extent;
    const heard = place?.heard.length ? JSON.stringify(place.heard) : null;
    const ids = JSON.stringify(requested.map(({ id }) => id));
    this.insertRequests.run(
      revision,
      stage,
      entry,
      firstInstance,
      lastInstance,
      firstSeed,
      lastSeed,
      place?.position,
      heard,
      ids,
    );
  }

  /** Gives the function that finds a configuration, and stores it if it is new. */
  private configurationsOf(base: ConfigurationBase): (params: Params) => StoredConfiguration {
    const hashOf = configurationHasher(base);
    const budget = budgetText(base.budget);
    return (params) => {
      const text = paramsToJson(params);
      const hash = hashOf(text);
      const { changes, lastInsertRowid } = this.insertConfiguration.run({ hash, params: text, budget });
      this.configurationsAdded += changes;
      const id = changes > 0 ? Number(lastInsertRowid) : this.findConfiguration.number({ hash })!;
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

export function hasStage(store: Store, revision: number, stage: Stage): boolean {
  const isWanted = and(eq(requests.revision, revision), eq(requests.stage, stage));
  return store.db.select({ entry: requests.entry }).from(requests).where(isWanted).limit(1).get() !== undefined;
}

/** How many trials a stage has asked for so far. */
export function requestedTrials(store: Store, revision: number, stage: Stage): number {
  const isWanted = and(eq(requests.revision, revision), eq(requests.stage, stage));
  const trials = sql<number>`total(${sql.raw(TRIALS_IN_REQUEST)})`;
  return store.db.select({ trials }).from(requests).where(isWanted).get()!.trials;
}

/** A stage's rows in `requests`, each of which may cover many trials. */
export function countRequests(store: Store, revision: number, stage: Stage): number {
  const isWanted = and(eq(requests.revision, revision), eq(requests.stage, stage));
  return store.db.select({ rows: count() }).from(requests).where(isWanted).get()!.rows;
}
