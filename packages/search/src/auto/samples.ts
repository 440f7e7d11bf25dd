// One value for each configuration, although they may have run on different instances and seeds.
import { groupBy } from "@sweeplab/core";
import { mean } from "@sweeplab/stats";
import { overallCosts } from "../averages.ts";
import { blockAt } from "../blocks.ts";
import type { Candidate } from "../candidates.ts";
import type { Sample } from "../gp/posterior.ts";
import { standardised, warpOf } from "../gp/warp.ts";
import type { SearchContext } from "../search.ts";

/** A told trial of the configuration numbered `row`. */
interface Cell {
  row: number;
  block: number;
  cost: number;
}

/** Rounds of estimating the blocks' levels and the configurations' levels in turn. */
const ROUNDS = 3;

/** Each of `rated` has a told trial. */
export function samplesOf(rated: readonly Candidate[], { scope, history }: SearchContext): Sample[] {
  const isAveraged = scope.aggregate !== undefined && rated.every(({ told }) => told === history.blocks);
  const cells = rated.flatMap(({ costs }, row) =>
    [...costs].flatMap(([block, cost]) => (cost === undefined ? [] : { row, block, cost })),
  );
  if (isAveraged || cells.every(({ block }) => block === cells[0]!.block)) {
    const costs = isAveraged ? overallCosts(rated, scope) : cells.map(({ cost }) => cost);
    const warp = warpOf(costs);
    return rated.map(({ point }, row) => ({ point, value: warp(costs[row]!) }));
  }
  const solvable = new Set(cells.flatMap(({ block, cost }) => (cost === Infinity ? [] : block)));
  const failed = new Set(
    cells.flatMap(({ row, block, cost }) => (cost === Infinity && solvable.has(block) ? row : [])),
  );
  for (const own of groupBy(cells, ({ block }) => blockAt(block, scope.instances).instance).values()) {
    const warp = warpOf(own.map(({ cost }) => cost));
    for (const cell of own) cell.cost = warp(cell.cost);
  }
  const averages = levelsOf(cells, rated);
  // One failure makes a configuration as bad as any, however well it did elsewhere.
  const levels = averages.map((level, row) => (failed.has(row) ? Math.max(...averages) : level));
  const scale = standardised(levels);
  return rated.map(({ point, told }, row) => ({ point, value: scale(levels[row]!), repeats: told }));
}

/**
 * Explains each cost as its block's level plus its configuration's, so that sharing a block with good ones does not
 * count against it.
 */
function levelsOf(cells: readonly Cell[], rated: readonly Candidate[]): number[] {
  const blocks = [...groupBy(cells, ({ block }) => block).values()];
  let totals = new Float64Array(rated.length);
  for (let round = 0; round < ROUNDS; round++) {
    const next = new Float64Array(rated.length);
    for (const own of blocks) {
      // One more trial at level 0 is assumed for each, which shrinks the level from a single trial by half.
      const level = mean(own.map(({ row, cost }) => cost - totals[row]! / (rated[row]!.told + 1)));
      for (const { row, cost } of own) next[row]! += cost - level;
    }
    totals = next;
  }
  return rated.map(({ told }, row) => totals[row]! / told);
}
