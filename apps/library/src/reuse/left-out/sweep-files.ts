// Sweep files are no part of a solver, although a folder or glob under `files:` may hold them.
import { hashData, type SolverRef, sweepSchema } from "@sweeplab/core";
import { type EntryOfRevision, revisionById, type Store } from "@sweeplab/store";
import { CODE_KINDS, callOf, custom } from "@sweeplab/user-solvers";
import { parseDocument } from "yaml";
import type { ReadBlob } from "../evidence.ts";

const SOLVER_KEYS = ["solver", ...CODE_KINDS];

/** Every value is text, as it was written. */
function sweepIn(text: string): { solvers: Record<string, unknown>[] } | undefined {
  try {
    const sweep = parseDocument(text, { schema: "failsafe" }).toJS();
    const { shape } = sweepSchema(custom, false);
    const isEntry = (entry: object): boolean => SOLVER_KEYS.some((key) => Object.hasOwn(entry, key));
    // A solver's own settings may have a list of solvers too, but hardly these keys alone.
    const hasSweepKeys = Object.keys(sweep).every((key) => key in shape) && (sweep.problem || sweep.instances);
    return hasSweepKeys && sweep.solvers.some(isEntry) ? sweep : undefined;
  } catch {
    return undefined;
  }
}

export const mayBeSweepFile = (path: string): boolean => /\.(ya?ml|json)$/i.test(path);

export function isSweepFile(content: Uint8Array): boolean {
  const text = new TextDecoder().decode(content);
  return text.includes("solvers") && sweepIn(text) !== undefined;
}

/**
 * In databases of format 2, a solver's version covers the sweep files in its folders. A solver that differs from one of
 * `sameKind` only by lacking those files takes its version, and so keeps its results. `definition` is the sweep's text.
 */
export function continuedDespiteSweepFiles(
  store: Store,
  solver: SolverRef,
  sameKind: readonly EntryOfRevision[],
  { definition, position }: { definition: string; position: number },
  read: ReadBlob,
): SolverRef {
  const { code: files } = callOf(solver, read);
  const identityOf = (ref: SolverRef, text: string, index: number): string =>
    hashData([ref.code!.settings.start, callOf(ref, read).folder, sweepIn(text)?.solvers[index]?.version]);
  const same = sameKind.find((earlier) => {
    const before = callOf(earlier.solver, read).code;
    const dropped = Object.keys(before).filter((path) => !Object.hasOwn(files, path));
    if (dropped.length === 0 || Object.keys(files).some((path) => files[path] !== before[path])) return false;
    const text = revisionById(store, earlier.revision).definition;
    return (
      dropped.every((path) => mayBeSweepFile(path) && isSweepFile(read(before[path]!))) &&
      identityOf(earlier.solver, text, earlier.position) === identityOf(solver, definition, position)
    );
  });
  return same ? { ...solver, version: same.solver.version } : solver;
}
