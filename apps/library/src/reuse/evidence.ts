// What a run records about one of a user's solvers, so that a later run can tell whether its results still hold.
import { hashData, type Plan, type PlanEntry } from "@sweeplab/core";
import { type EntryOfRevision, entriesWithSolver, readEvidence, type Store, saveEvidence } from "@sweeplab/store";
import { callOf, type SolverCall } from "@sweeplab/user-solvers";
import type { Listing } from "./files/fingerprints.ts";
import type { NamedPath } from "./identity/named-paths.ts";
import type { Outputs } from "./identity/outputs.ts";
import type { Surroundings } from "./surroundings/surroundings.ts";

export interface Input extends NamedPath {
  /** Without the solver's outputs. */
  files: Listing;
  /**
   * What it adds to a trial's identity: the hash of `files`, or the fingerprint under which the same files already have
   * results. Null if the path is empty, or if its results were stored by a release that did not fingerprint paths.
   */
  fingerprint: string | null;
}

export interface Evidence {
  inputs: Input[];
  outputs: Outputs;
  /** When the run began, in milliseconds since the epoch. Cleared once it has recorded what the solver wrote. */
  runningSince?: number;
  surroundings?: Surroundings;
  /** The parts of the surroundings that changed while the solver ran, and so are taken for its outputs. */
  written?: string[];
  /** A few of the files that it is known to write outside its trial's folder, which a probe would replace. */
  saved?: string[];
  /** Two probes of one trial gave different values. */
  isUnrepeatable?: boolean;
  /**
   * Set by `--reuse`, which accepted the results stored up to the time `through`. `values` are what its probes gave, by
   * trial, and a later probe may give them too. `original` are the surroundings in which those results were made.
   */
  accepted?: { through: number; values: Record<string, number>; original?: Surroundings };
  /** Why the results may come from two versions of an input. */
  doubt?: string;
}

/** One of a plan's entries that is a user's solver. */
export interface OwnEntry {
  position: number;
  entry: PlanEntry;
  call: SolverCall;
  evidence: Evidence;
}

/** With `maxBytes`, larger content may come back empty. */
export type ReadBlob = (hash: string, maxBytes?: number) => Uint8Array;

export function ownEntriesOf(plan: Plan, read: ReadBlob): OwnEntry[] {
  return plan.entries.flatMap((entry, position) =>
    entry.solver.code
      ? { position, entry, call: callOf(entry.solver, read), evidence: { inputs: [], outputs: {} } }
      : [],
  );
}

/** Names a solver in the host's cache. An edit of its code keeps the name, since it seldom changes what is written where. */
export const writerOf = ({ entry: { solver }, call }: OwnEntry): string =>
  hashData([solver.name, solver.generation, call.words, call.folder, Object.keys(call.code).sort()]);

/** The entries, of any sweep, whose results this one might reuse. The one that ran last comes first. */
export function predecessorsOf(store: Store, { solver }: PlanEntry): EntryOfRevision[] {
  return entriesWithSolver(store, solver.name, solver.version)
    .filter((earlier) => earlier.solver.generation === solver.generation)
    .sort((a, b) => (b.recordedAt ?? 0) - (a.recordedAt ?? 0));
}

export const evidenceOf = (store: Store, earlier: EntryOfRevision): Evidence | undefined =>
  readEvidence(store, earlier) as Evidence | undefined;

export function saveAll(store: Store, revision: number, own: readonly OwnEntry[]): void {
  if (own.length === 0) return;
  store.write(() => {
    for (const { position, evidence } of own) saveEvidence(store, { revision, position }, evidence);
  });
}
