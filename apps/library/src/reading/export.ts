import { existsSync, rmSync } from "node:fs";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { InputError } from "@sweeplab/core";
import { csvOf } from "@sweeplab/reporter/rows";
import { checkColumnsExist, copySweep, fileFolderOf, findRevision, jsonKeysOf } from "@sweeplab/store";
import { type FlatContent, flatRows, type Selection, spread, TRIAL_COLUMNS } from "./flat-rows.ts";
import { type ReadOptions, withStore } from "./open.ts";
import { writeRows } from "./query.ts";

export interface ExportOptions extends ReadOptions {
  /** A row per trial, per point of each trial's best-so-far trace, per step, or per machine of its schedule. Default: results. */
  content?: "results" | "traces" | "steps" | "loads";
}

/** Writes a sweep as flat CSV, with a column for each parameter. */
export function exportCsv(sweep: string, out: Writable, options: ExportOptions = {}): Promise<void> {
  return withStore(options, async (store) => {
    const revision = findRevision(store, sweep);
    if (options.content !== "loads") return writeRows(flatRows(store, revision, options.content), "csv", out);
    const keys = jsonKeysOf(store, revision.id, "params");
    const { loadPages } = await import("../schedules/loads.ts");
    async function* pieces(): AsyncGenerator<string> {
      let isFirst = true;
      for await (const page of loadPages(store, revision, TRIAL_COLUMNS)) {
        const { columns, rows } = spread(page, "params", keys);
        yield csvOf(isFirst ? [columns, ...rows] : [...rows]);
        isFirst = false;
      }
    }
    return pipeline(pieces(), out, { end: false });
  });
}

/**
 * Writes a new database that holds this sweep alone, with its instances, solver files and earlier revisions.
 * Its trials' files go into a folder beside it, unless `files` is false.
 */
export function exportDatabase(
  sweep: string,
  path: string,
  options: ReadOptions & { files?: boolean; log?(line: string): void } = {},
): Promise<void> {
  return withStore(options, async (store) => {
    const revision = findRevision(store, sweep);
    if (existsSync(path)) throw new InputError(`${path} exists already; remove it, or give --out another name`);
    const secrets = (await import("../reuse/left-out/stored-secrets.ts")).storedSecretsOf(store, revision);
    const names = [...new Set(secrets.values())].join(", ");
    if (names)
      options.log?.(
        `left out ${names}: secrets or databases that an earlier release stored along with a folder or glob`,
      );
    try {
      copySweep(store, revision.sweep, revision.number, path, [...secrets.keys()]);
      if (options.files !== false)
        await withStore({ db: path }, (copy) => fileFolderOf(copy).fillFrom(fileFolderOf(store)));
    } catch (error) {
      rmSync(path, { force: true });
      throw error;
    }
  });
}

/** Writes the same rows as `exportCsv`, as an array of JSON objects. */
export function exportJson(sweep: string, out: Writable, { content, ...options }: ExportOptions = {}): Promise<void> {
  return withStore(options, (store) => {
    if (content === "loads") throw new InputError("loads are written only as CSV; ask for that format");
    return writeRows(flatRows(store, findRevision(store, sweep), content), "json", out);
  });
}

/** Like `exportCsv` and `exportJson`, for the trials that pass a filter. Steps are not sorted. */
export function exportSelection(
  sweep: string,
  out: Writable,
  options: ReadOptions & { format: "csv" | "json"; content: FlatContent; selection: Selection },
): Promise<void> {
  const { format, content, selection } = options;
  return withStore(options, (store) => {
    const revision = findRevision(store, sweep);
    checkColumnsExist(store, revision.id, selection);
    return writeRows(flatRows(store, revision, content, selection), format, out);
  });
}
