import { groupBy, numberRanges, parseShard } from "@sweeplab/core";

export const withShard = (sweep: string, shard: string | undefined): string =>
  shard ? `${sweep}, shard ${shard}` : sweep;

export const AFTER_SHARD =
  "this is one shard, so there is no ranking yet. When all have run, join them with: sweeplab merge FILE... --db sweeplab.db\n" +
  "then run the sweep file without --shard, which fills in what is missing and confirms";

/** For a sweep that only shards have run for. `finished` are given as "I/N". */
export function describeShards(
  finished: readonly string[],
  { done, planned }: { done: number; planned: number },
): string {
  const splits = indexesByCount(finished);
  const list = (parts: (readonly [number, number[]])[], word: string): string =>
    parts.map(([count, indexes]) => `${numberRanges(indexes)} of ${count}`).join(word);
  const missing = splits.map(([count, indexes]) => {
    const known = new Set(indexes);
    return [count, Array.from({ length: count }, (_, at) => at + 1).filter((index) => !known.has(index))] as const;
  });
  const held = splits.length > 0 ? `finished shards: ${list(splits, " and ")}` : "no shard is finished";
  if (done >= planned) return `${held}; sweeplab report gives the verdict`;
  if (missing.some(([, indexes]) => indexes.length === 0))
    return `${held}; run the sweep file without --shard to finish it`;
  const lacking = splits.length > 0 ? `; missing or unfinished: ${list(missing, ", or ")}` : "";
  return `${held}${lacking}. Merge the rest, or run the sweep file without --shard to fill in their trials`;
}

function indexesByCount(finished: readonly string[]): [count: number, indexes: number[]][] {
  const shards = [...new Set(finished)].map(parseShard).sort((a, b) => a.count - b.count);
  return Array.from(
    groupBy(shards, ({ count }) => count),
    ([count, group]) => [count, group.map(({ index }) => index)],
  );
}
