import { byAge, type RevisionFacts, type SweepFacts } from "./facts.ts";
import type { Transfer } from "./transfer.ts";

/** Leaves room for an ending within the 200 characters of a name. */
const MAX_STEM = 185;

/** No sweep file can give a name with "@". */
export const provisionalName = (id: number): string => `@${id}`;

/** Shards come first, since the `run` that finishes them finds their sweep by its name. */
const byPriority = (a: RevisionFacts, b: RevisionFacts): number =>
  Number(b.isShare) - Number(a.isShare) || b.shards.length - a.shards.length || byAge(a, b);

/**
 * Names the sweeps that merges have brought. The target's own keep their names. Of the others that want one name, the
 * first gets it if it is free, and the rest add the start of their plan's hash, so the order of merging does not matter.
 * Gives the sweeps whose names changed.
 */
export function settleNames(transfer: Transfer, sweeps: readonly SweepFacts[]): SweepFacts[] {
  const taken = new Set(sweeps.flatMap(({ name, isOwn }) => (isOwn ? name : [])));
  const brought = sweeps.filter(({ isOwn }) => !isOwn).sort((a, b) => byPriority(a.latest, b.latest));
  const names = new Map<SweepFacts, string>();
  const offer = (sweep: SweepFacts, name: string): void => {
    if (names.has(sweep) || taken.has(name)) return;
    names.set(sweep, name);
    taken.add(name);
  };
  for (const sweep of brought) offer(sweep, sweep.wantedName);
  for (const sweep of brought) {
    const stem = `${sweep.wantedName.slice(0, MAX_STEM)}-${sweep.latest.planKey.slice(0, 6)}`;
    for (let count = 1; !names.has(sweep); count++) offer(sweep, count === 1 ? stem : `${stem}-${count}`);
  }
  const changed = [...names].filter(([sweep, name]) => sweep.name !== name);
  const rename = (id: number, name: string): number =>
    transfer.run("UPDATE main.sweep_names SET name = ? WHERE id = ?", name, id);
  // Two may swap names.
  for (const [{ id }] of changed) rename(id, provisionalName(id));
  for (const [{ id }, name] of changed) rename(id, name);
  return changed.map(([sweep]) => sweep);
}
