import { groupBy, InputError } from "@sweeplab/core";
import type { MergeInput } from "@sweeplab/store";
import type { Evidence } from "../reuse/evidence.ts";
import { shortList } from "../short-list.ts";
import { compareShards } from "./join-evidence.ts";

interface Share {
  file: string;
  sweep: string;
  shards: string[];
  evidence: unknown;
}

const conflictsOf = (a: Share, b: Share): string[] =>
  compareShards(a.evidence as Evidence, b.evidence as Evidence).conflicts ?? [];

const describeShare = ({ file, shards }: Share): string =>
  `${file} (${shards.length > 1 ? `${shards.length} shards` : `shard ${shards[0]}`})`;

/** Throws if shards of one sweep differed in a variable or script that their solver names. */
export function checkShardsAgree(databases: Pick<MergeInput, "file" | "shares">[]): void {
  const records = databases.flatMap(({ file, shares }) => shares.flat().map((record) => ({ ...record, file })));
  for (const shares of groupBy(records, ({ key }) => key).values()) {
    const [usual = [], ...others] = agreeingGroups(shares);
    if (others.length === 0) continue;
    const labels = new Set(others.flatMap(([first]) => conflictsOf(usual[0]!, first!)));
    throw new InputError(
      `the shards of "${usual[0]!.sweep}" differed in ${shortList([...labels])}, which the solver names: ` +
        `${shortList(others.flat().map(describeShare))} did not run like ${shortList(usual.map(describeShare))}. ` +
        "Nothing was merged. Run the shards that were wrong again into new files, and merge the right ones into a new " +
        "database. If the difference has no effect on results, add --allow-mixed",
    );
  }
}

/** The group with the most shards comes first. */
function agreeingGroups(shares: Share[]): Share[][] {
  const groups: Share[][] = [];
  // A shard that was stopped before it noted its surroundings would agree with every other.
  for (const share of shares.filter(({ evidence }) => (evidence as Evidence).surroundings)) {
    const group = groups.find(([first]) => conflictsOf(first!, share).length === 0);
    if (group) group.push(share);
    else groups.push([share]);
  }
  const sizeOf = (group: Share[]): number => group.flatMap(({ shards }) => shards).length;
  return groups.sort((a, b) => sizeOf(b) - sizeOf(a));
}
