import { type ConfigurationBase, canonicalJson, type Limit, type Params } from "@sweeplab/core";
import { and, eq, sql } from "drizzle-orm";
import { placeholders } from "./placeholders.ts";
import { type AddRequest, budgetText, type Lane, type RequestWriter, type StoredConfiguration } from "./requests.ts";
import type { TrialResult } from "./result-reader.ts";
import { requests, searchTurns } from "./schema/index.ts";
import type { Store } from "./store.ts";

/** One proposal of a search. Turns count from 1, and equal positions unless trials have been promoted. */
export interface Turn {
  /** Its trial's place in the search, from 1. */
  position: number;
  /** The trial's instance, by its position in the revision. */
  instance: number;
  seed: number;
  /** The turns whose results the strategy was told just before it asked. */
  heard: number[];
  limit?: Limit;
  /** Whether an earlier turn asked for the same trial. */
  isPromotion?: boolean;
}

/** Records one lane's search. Call its methods inside a write. */
export class SearchWriter {
  private readonly addRequest: AddRequest;
  private statements: ReturnType<typeof prepare> | undefined;

  constructor(
    private readonly store: Store,
    requestWriter: RequestWriter,
    private readonly lane: Lane,
    base: ConfigurationBase,
  ) {
    this.addRequest = requestWriter.forLane(lane, base);
  }

  add(
    turn: number,
    params: Params,
    { position, instance, seed, heard, limit, isPromotion }: Turn,
  ): StoredConfiguration {
    const extent = { firstInstance: instance, lastInstance: instance, firstSeed: seed, lastSeed: seed };
    const configuration = this.addRequest(params, extent, { position, heard });
    if (!limit && !isPromotion) return configuration;
    this.statements ??= prepare(this.store, this.lane);
    const texts = { heard: isPromotion ? JSON.stringify(heard) : null, limit: limit ? canonicalJson(limit) : null };
    this.statements.addTurn.run({ turn, position, ...texts });
    return configuration;
  }

  /** Records whether a turn's result is a cut. Until then, a promoted trial keeps the cut of its turn before. */
  settle(turn: number, { instance, seed, limit, isPromotion }: Turn, result: TrialResult): void {
    const isCut = result.status === "pruned";
    if (!isCut && !isPromotion) return;
    this.statements ??= prepare(this.store, this.lane);
    const { attempt, step = null, cap = null, seconds, configuration } = result;
    const cut = isCut ? { attempt, step, cap, seconds } : { attempt: null, step: null, cap: null, seconds: null };
    if (limit) this.statements.cutTurn.run({ turn, ...cut });
    this.statements.cutRequest.run({ configuration, instance, seed, ...cut });
  }
}

function prepare({ db }: Store, { revision, entry, ...lane }: Lane) {
  const budget = budgetText(lane.budget) ?? "";
  const given = placeholders(["turn", "position", "heard", "limit", "configuration", "instance", "seed"]);
  const { turn, position, heard, limit } = given;
  const cut = {
    cutAttempt: sql`${sql.placeholder("attempt")}`,
    cutStep: sql`${sql.placeholder("step")}`,
    cutCap: sql`${sql.placeholder("cap")}`,
    cutSeconds: sql`${sql.placeholder("seconds")}`,
  };
  const isTurn = and(
    eq(searchTurns.revision, revision),
    eq(searchTurns.entry, entry),
    eq(searchTurns.budget, budget),
    eq(searchTurns.turn, turn),
  );
  const isRequest = and(
    eq(requests.revision, revision),
    eq(requests.stage, "search"),
    eq(requests.entry, entry),
    eq(requests.configuration, given.configuration),
    eq(requests.firstInstance, given.instance),
    eq(requests.firstSeed, given.seed),
  );
  return {
    addTurn: db.insert(searchTurns).values({ revision, entry, budget, turn, position, heard, limit }).prepare(),
    cutTurn: db.update(searchTurns).set(cut).where(isTurn).prepare(),
    cutRequest: db.update(requests).set(cut).where(isRequest).prepare(),
  };
}
