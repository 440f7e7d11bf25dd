import type { Evidence } from "../reuse/evidence.ts";
import { mergeOutputs } from "../reuse/identity/outputs.ts";
import { variableIn } from "../reuse/surroundings/agreement.ts";
import { changesBetween } from "../reuse/surroundings/surroundings.ts";
import { describesHost } from "../reuse/surroundings/variables.ts";
import { shortList } from "../short-list.ts";

const union = (...lists: (string[] | undefined)[]): string[] | undefined =>
  lists.some(Boolean) ? [...new Set(lists.flatMap((list) => list ?? []))].sort() : undefined;

/** One record for a solver that ran for one revision in two databases: the later one, and all that the earlier learnt. */
export function joinEvidence(earlierRecord: unknown, laterRecord: unknown, areShards: boolean): Evidence {
  const [earlier, later] = [earlierRecord, laterRecord] as [Evidence, Evidence];
  const { varying, conflicts = [] } = areShards ? compareShards(earlier, later) : {};
  const doubt = conflicts.length > 0 ? `${shortList(conflicts)} differed between the shards that made them` : undefined;
  return {
    ...later,
    surroundings: later.surroundings ?? earlier.surroundings,
    outputs: mergeOutputs(later.outputs, earlier.outputs),
    written: union(later.written, earlier.written, varying),
    saved: union(later.saved, earlier.saved),
    isUnrepeatable: later.isUnrepeatable || earlier.isUnrepeatable,
    accepted: later.accepted ?? earlier.accepted,
    doubt: later.doubt ?? earlier.doubt ?? doubt,
  };
}

/**
 * Shards have to agree, as a run's workers do, on what the solver's code names. Whatever else varies from one job to
 * the next, such as a variable with its number, is no reason for the run after the merge to doubt them.
 */
export function compareShards(earlier: Evidence, later: Evidence): { varying?: string[]; conflicts?: string[] } {
  const [before, after] = [earlier.surroundings, later.surroundings];
  // Digests of variables can be compared only under one salt.
  if (!before || before.salt !== after?.salt) return {};
  const changes = changesBetween(before, after, []);
  const mustAgree = (label: string): boolean => {
    const { kind, isPath } = (after.parts[label] ?? before.parts[label])!;
    return kind === "variable" ? !isPath && !describesHost(variableIn(label)) : kind === "file" && label in after.parts;
  };
  return {
    varying: changes.flatMap(({ label, isUsed }) => (isUsed ? [] : label)),
    conflicts: changes.flatMap(({ label, isUsed }) => (isUsed && mustAgree(label) ? label : [])),
  };
}
