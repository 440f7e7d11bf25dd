// An entry's `data:`: files and folders that stay where they lie.

import { existsSync } from "node:fs";
import { isAbsolute, normalize, resolve } from "node:path";
import { expandHome, type Files, InputError, isWithin, quote, ServiceError, type SolverRef } from "@sweeplab/core";
import type { UserEntry } from "./entry.ts";
import { START_FOLDER } from "./start-folder.ts";

export interface DataPlace {
  /** As the sweep file writes them, tidied. None lies within another. */
  paths: string[];
  /** Where each host looks for the relative ones, in order. "." is the folder that it was started in. */
  folders: string[];
}

const NO_DATA: DataPlace = { paths: [], folders: [] };

const isRelative = (path: string): boolean => !isAbsolute(path) && !path.startsWith("~/");

export const dataOf = ({ code }: SolverRef): DataPlace => (code?.settings.data as DataPlace | undefined) ?? NO_DATA;

export function declaredDataOf({ data = [], files: listed = [], inPlace }: UserEntry, files: Files): DataPlace {
  const tidied = data.map((written, index) => {
    const path = tidy(written);
    const refuse = (advice: string): never => {
      throw new InputError(`received ${quote(written)}; ${advice}`, ["data", index]);
    };
    if (/[*\0]/.test(path)) refuse("name a file or a whole folder, without *");
    if (/^(~?|\.|\.\.(\/\.\.)*)$/.test(path)) refuse("name the files or folders in it that the solver reads");
    if (listed.some((one) => isWithin(tidy(one), path))) refuse("files: lists that too; keep it under one of the two");
    return path;
  });
  const paths = [...new Set(tidied)].filter((path) => !tidied.some((other) => other !== path && isWithin(path, other)));
  const folder = files.folder ?? files.origin;
  const folders = [...(folder === undefined ? [] : [folder]), ...(inPlace ? [] : ["."])];
  return { paths: paths.sort(), folders: paths.some(isRelative) ? folders : [] };
}

const tidy = (path: string): string => normalize(path).replace(/\/+$/, "");

/** The absolute paths at which this host looks for one of `paths`. */
export function placesOf(path: string, folders: readonly string[]): string[] {
  if (!isRelative(path)) return [expandHome(path)];
  return [...new Set(folders.map((folder) => resolve(START_FOLDER, folder, path)))];
}

export const findData = (path: string, folders: readonly string[]): string | undefined =>
  placesOf(path, folders).find(existsSync);

/** Missing data is this host's fault, so other workers get the trial. */
export function locateData(path: string, folders: readonly string[]): string {
  const found = findData(path, folders);
  if (found !== undefined) return found;
  throw new ServiceError(`it lacks the data ${path}; put a copy at ${placesOf(path, folders).join(" or ")}`);
}

/** The links through which a snapshot has the relative paths that this host has. */
export function linksTo({ paths, folders }: DataPlace): [path: string, { linkTo: string }][] {
  return paths.filter(isRelative).flatMap((path) => {
    const linkTo = findData(path, folders);
    return linkTo === undefined ? [] : [[path, { linkTo }]];
  });
}

/** Hides the data, so that it does not travel even where a command, a script or a folder under `files:` names it. */
export function withoutData(files: Files, { paths }: DataPlace): Files {
  const { folder, origin } = files;
  const base = folder ?? origin ?? START_FOLDER;
  const places = paths.flatMap((path) => placesOf(path, [base]));
  const mayTravel = (path: string): boolean => !places.some((place) => isWithin(resolve(base, path), place));
  return {
    folder,
    origin,
    read: (path) => files.read(path),
    match: async (pattern) => (mayTravel(pattern) ? (await files.match(pattern)).filter(mayTravel) : []),
    isSmallInput: async (path) => mayTravel(path) && ((await files.isSmallInput?.(path)) ?? false),
  };
}
