import { midranks } from "@sweeplab/stats";

/**
 * Those with the fewest failures first, and among them the lowest mean rank, so that no instance's scale counts.
 * Every item has a cost for each of the same blocks.
 */
export function bestFirst<Item>(items: readonly Item[], costsOf: (item: Item) => readonly number[]): Item[] {
  const rows = items.map(costsOf);
  const totals = new Float64Array(rows.length);
  for (const block of rows[0]?.keys() ?? []) {
    const ranks = midranks(rows.map((row) => row[block]!));
    for (let row = 0; row < rows.length; row++) totals[row]! += ranks[row]!;
  }
  const failures = rows.map((row) => row.reduce((count, cost) => count + Number(cost === Infinity), 0));
  const order = items.map((_, index) => index).sort((a, b) => failures[a]! - failures[b]! || totals[a]! - totals[b]!);
  return order.map((index) => items[index]!);
}
