import { findRevision, type RankingRow, rankingOf } from "@sweeplab/store";
import { type ReadOptions, withStore } from "./open.ts";

export function sweepRanking(sweep: string, options: ReadOptions = {}): Promise<RankingRow[]> {
  return withStore(options, (store) => rankingOf(store, findRevision(store, sweep).id));
}
