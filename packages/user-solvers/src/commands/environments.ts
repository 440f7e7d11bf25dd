// Programs that a sweep names by a relative path into a virtual environment, such as .venv/bin/python.
// An environment works only where it was made, so they never travel: each host uses its own.

import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { type Files, isFile, ServiceError, type SolverRef } from "@sweeplab/core";
import { START_FOLDER } from "../start-folder.ts";
import { findProgram } from "./programs.ts";

/** What venv, virtualenv and uv write at the top of an environment, and what conda does. */
const MARKERS = ["pyvenv.cfg", "conda-meta/history"];

export interface EnvironmentPrograms {
  /** As the sweep file writes them. */
  paths: string[];
  /** Absent when the sweep was uploaded. */
  sweepFolder?: string;
}

/** An interpreter counts even when it is not here, since only the workers may have it. */
export async function isInEnvironment(path: string, files: Files): Promise<boolean> {
  if (isAbsolute(path) || !/^[^-].*\/bin\/[^/]+$/.test(path)) return false;
  for (const marker of MARKERS) if (await isFile(files, join(dirname(dirname(path)), marker))) return true;
  return /^(python|pypy)[\d.]*$/.test(basename(path)) && !(await isFile(files, path));
}

/** The folder is no part of the solver's version, so a project keeps its results when it moves. */
export function withEnvironmentPrograms(ref: SolverRef, paths: string[], { folder }: Files): SolverRef {
  if (paths.length === 0) return ref;
  const environmentPrograms = { paths, ...(folder !== undefined && { sweepFolder: folder }) };
  return { ...ref, code: { ...ref.code!, settings: { ...ref.code!.settings, environmentPrograms } } };
}

export const environmentProgramsOf = ({ code }: SolverRef): EnvironmentPrograms =>
  (code?.settings.environmentPrograms as EnvironmentPrograms | undefined) ?? { paths: [] };

/**
 * Looks beside the sweep file, and then in the folder that the worker was started in. Links are not followed, since
 * Python finds its environment by the path that it is started with.
 */
export function findInEnvironment(path: string, sweepFolder = START_FOLDER): string | undefined {
  return [sweepFolder, START_FOLDER].map((folder) => resolve(folder, path)).find((one) => findProgram(one));
}

/** The absolute path to start. A missing environment is this host's fault, so other workers get the trial. */
export function locateInEnvironment(path: string, sweepFolder: string | undefined): string {
  const found = findInEnvironment(path, sweepFolder);
  if (found !== undefined) return found;
  const advice = "make that environment there, or start it in a folder that has one";
  throw new ServiceError(`it has no ${path} in ${START_FOLDER}; ${advice}`);
}
