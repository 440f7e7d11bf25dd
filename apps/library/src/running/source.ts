import { basename, dirname } from "node:path";
import { type Draft, draftSweep, type SweepSource } from "@sweeplab/coordinator";
import { diskFiles } from "@sweeplab/core";
import { sizeWarnings } from "@sweeplab/reporter";
import { catalog } from "../catalog.ts";

/** The path of a sweep file, or a sweep's text with the files that it may name. */
export type Sweep = string | SweepSource;

export async function sourceOf(sweep: Sweep): Promise<SweepSource> {
  if (typeof sweep !== "string") return sweep;
  const files = diskFiles(dirname(sweep));
  return { fileName: sweep, text: new TextDecoder().decode(await files.read(basename(sweep))), files };
}

/** Reads and checks a sweep in full, writing nothing. */
export async function draftOf(sweep: Sweep): Promise<Draft> {
  const draft = await draftSweep(await sourceOf(sweep), catalog);
  return { ...draft, notes: [...draft.notes, ...sizeWarnings(draft.plan)] };
}
