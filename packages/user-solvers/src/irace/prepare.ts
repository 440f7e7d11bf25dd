import { join } from "node:path";
import { type EntryContext, hashBytes, InputError, type PreparedSolver } from "@sweeplab/core";
import type { UserEntry } from "../entry.ts";
import { SolverFiles } from "../solver-files.ts";
import { type RunnerStart, runnerVersion } from "./identity.ts";
import { readProject } from "./project.ts";
import { RUNNER_FILE } from "./runner.ts";

/** The target runner of the scenario that an entry names. */
export async function prepareRunner(entry: UserEntry, { files, problem }: EntryContext): Promise<PreparedSolver> {
  if (entry.folder === undefined || problem.metrics) {
    throw new InputError("a target runner needs problem: custom and inPlace: true", ["irace"]);
  }
  const { runner, scenario } = await readProject(join(entry.folder, entry.irace!));
  // Planning notes what is read through `files`, for bundles.
  for (const source of scenario.sources) await files.read(source);
  const solverFiles = new SolverFiles(files);
  // A list of instances can be long, so it travels once, as a file, rather than with every batch.
  solverFiles.add(RUNNER_FILE, Buffer.from(JSON.stringify(runner)));
  const start: RunnerStart = { code: hashBytes(await files.read(runner.path)), version: entry.version?.toString() };
  const ref = {
    ...solverFiles.toRef("irace", start, { ...entry, folder: runner.folder }),
    version: runnerVersion(start, runner),
  };
  // Stored for runs that have only the database. It is no part of the version, since results do not depend on it.
  const parallel = scenario.count("parallel") ?? 1;
  if (parallel > 1) ref.code = { ...ref.code!, settings: { ...ref.code!.settings, parallel } };
  return { name: entry.name, ref, deterministic: entry.deterministic ?? false, blobs: solverFiles.blobs };
}
