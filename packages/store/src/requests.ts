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

/** Where a strategy's request stands in its search: see the columns of these names. */
export interface SearchPlace {
  position: number;
  heard: number[];
}

/** Call it inside a write. */
export type AddRequest = (params: Params, extent: Extent, place?: SearchPlace) => StoredConfiguration;

/** Records what revisions ask for. */
export class RequestWriter {
  private readonly findConfiguration;
  private readonly addConfiguration;
  private readonly addRequest;

  constructor(private readonly store: Store) {
    const { db } = store;
    const configuration = placeholders(["hash", "params", "budget"]);
    const lane = placeholders(["revision", "stage", "entry", "configuration"]);
    const extent = placeholders(["firstInstance", "lastInstance", "firstSeed", "lastSeed", "position", "heard"]);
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
    const configurationOf = this.configurationsOf(base);
    return (params, { firstInstance, lastInstance, firstSeed, lastSeed }, place) => {
      const configuration = configurationOf(params);
      this.addRequest.run({
        revision,
        stage,
        entry,
        configuration: configuration.id,
        firstInstance,
        lastInstance,
        firstSeed,
        lastSeed,
        position: place?.position,
        heard: place?.heard.length ? JSON.stringify(place.heard) : null,
      });
      return configuration;
    };
  }

  /** Requests each of the points on each of the extents, in half the time that `forLane` takes. Call it inside a write. */
  addGrid(lane: Lane, base: ConfigurationBase, points: Iterable<Params>, extents: Extent[]): StoredConfiguration[] {
    const requested = Array.from(points, this.configurationsOf(base));
    const ids = JSON.stringify(requested.map(({ id }) => id));
    for (const { firstInstance, lastInstance, firstSeed, lastSeed } of extents) {
      this.store.db.run(sql`
        INSERT OR IGNORE INTO requests
          (revision, stage, entry, configuration, first_instance, last_instance, first_seed, last_seed)
        SELECT ${lane.revision}, ${lane.stage}, ${lane.entry}, value, ${firstInstance}, ${lastInstance}, ${firstSeed}, ${lastSeed}
        FROM json_each(${ids})`);
    }
    return requested;
  }

  /** Gives the function that finds a configuration, and stores it if it is new. */
  private configurationsOf(base: ConfigurationBase): (params: Params) => StoredConfiguration {
    const hashOf = configurationHasher(base);
    const budget = budgetText(base.budget);
    return (params) => {
      const text = paramsToJson(params);
      const hash = hashOf(text);
      const added = this.addConfiguration.run({ hash, params: text, budget });
      const id = added.changes > 0 ? Number(added.lastInsertRowid) : this.findConfiguration.number({ hash })!;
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
  const trials = sql<number>`total((last_instance - first_instance + 1) * (last_seed - first_seed + 1))`;
  return store.db.select({ trials }).from(requests).where(isWanted).get()!.trials;
}

/** Of boxes, not of trials. */
export function countRequests(store: Store, revision: number, stage: Stage): number {
  const isWanted = and(eq(requests.revision, revision), eq(requests.stage, stage));
  return store.db.select({ boxes: count() }).from(requests).where(isWanted).get()!.boxes;
}
