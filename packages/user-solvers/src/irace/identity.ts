import { hashData, type SolverRef } from "@sweeplab/core";
import { versionOf } from "../solver-files.ts";
import type { Place } from "../working-folder.ts";
import type { Runner } from "./runner.ts";

type Read = (hash: string) => Uint8Array;

export interface RunnerStart {
  /** The hash of the target runner. */
  code: string;
  /** The entry's own `version:`. */
  version?: string;
}

const startOf = (ref: SolverRef): RunnerStart => ref.code!.settings.start as RunnerStart;

/** How many runners its scenario lets run at once. */
export const parallelOf = (ref: SolverRef): number => (ref.code!.settings.parallel as number | undefined) ?? 1;

export function runnerOf(ref: SolverRef, read: Read): Runner {
  const [hash] = Object.values((ref.code!.settings.place as Place).files);
  return JSON.parse(new TextDecoder().decode(read(hash!)));
}

/** The instances are left out, so that adding one runs only its own trials. */
export const runnerVersion = (start: RunnerStart, runner: Runner): string =>
  hashData([start, { ...runner, instances: undefined }]);

/**
 * Gives `ref` the version of the first of `earlier` that makes the same calls, so that its results are reused.
 * Databases of format 2 have other versions, which are hashes of the whole scenario.
 */
export function continuedRunner(ref: SolverRef, earlier: readonly SolverRef[], read: Read): SolverRef {
  const { version } = earlier.length > 0 ? startOf(ref) : {};
  const same = earlier.find((other) => {
    const { code, version: written } = startOf(other);
    const hasVersion = written === version || other.version === versionOf(other.code!.settings, version);
    return hasVersion && runnerVersion({ code, version }, runnerOf(other, read)) === ref.version;
  });
  return same ? { ...ref, version: same.version } : ref;
}
