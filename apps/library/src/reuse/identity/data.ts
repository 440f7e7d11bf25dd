// Finds an entry's `data:`, on this host or else on a worker.
import { expandHome, InputError, isWithin, type PlanEntry } from "@sweeplab/core";
import { dataOf, findData, placesOf } from "@sweeplab/user-solvers";
import { isAlone, type OtherHostOptions } from "../../borrowing/sources.ts";
import type { Listing } from "../files/fingerprints.ts";
import { statOf } from "../files/stamps.ts";
import type { NamedPath } from "./named-paths.ts";

/** What a worker is asked for: a path as `data:` writes it, and the folders in which to look for it. */
export interface DataRequest {
  data: string;
  folders: string[];
}

/** Gives what a worker finds there. */
export type ListElsewhere = (request: DataRequest) => Promise<Listing>;

/** Whether it is data that this host lacks. Only the workers that have it can then check it. */
export const isElsewhere = ({ data, path }: NamedPath): boolean => data !== undefined && statOf(path) === undefined;

export const describeAbsence = ({ data, folders }: DataRequest): string =>
  `${data}, listed under data:, is not on this host, which has no ${placesOf(data, folders).join(" or ")}`;

/** Where no worker can join, refuses data that this host lacks. */
export function checkData(entries: readonly PlanEntry[], options: OtherHostOptions): void {
  for (const { name, solver } of isAlone(options) ? entries : []) {
    const { paths, folders } = dataOf(solver);
    const data = paths.find((path) => findData(path, folders) === undefined);
    if (data === undefined) continue;
    throw new InputError(`${name}: ${describeAbsence({ data, folders })}; check the path, or put a copy there`);
  }
}

/** Adds an entry's data to its other named paths, in place of those that lie within it. */
export function withData(named: readonly NamedPath[], { solver }: PlanEntry): NamedPath[] {
  const { paths, folders } = dataOf(solver);
  const all = paths.map((data) => ({ path: findData(data, folders) ?? placesOf(data, folders)[0]!, data }));
  return [...named.filter(({ path }) => !all.some((one) => isWithin(expandHome(path), one.path))), ...all];
}
