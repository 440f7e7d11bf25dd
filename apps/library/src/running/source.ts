import { basename, dirname } from "node:path";
import { type Draft, draftSweep, type SweepSource } from "@sweeplab/coordinator";
import { diskFiles, type SweepDefinition } from "@sweeplab/core";
import { sizeWarnings } from "@sweeplab/reporter/size-warnings";
import { catalog } from "../catalog.ts";
import { filteredFiles } from "../reuse/left-out/filtered-files.ts";

/**
 * The path of a sweep file or an irace scenario; what a sweep file would say, with paths relative to the current
 * folder; or a sweep's text with the files that it may name.
 */
export type Sweep = string | SweepDefinition | SweepSource;

/** For the user: what reading a scenario or matching files has left out. */
interface Notes {
  notes?: string[];
}

const SWEEP_FILE = /\.(ya?ml|json)$/i;
const R_ASSIGNMENT = /^[ \t]*[\w.]+[ \t]*(=|<-)/m;

/** `notes` grows as the source's files are matched. */
export async function sourceOf(sweep: Sweep): Promise<SweepSource & Notes> {
  const source = await readSource(sweep);
  const notes = [...(source.notes ?? [])];
  const files = filteredFiles(source.files, (note) => notes.includes(note) || notes.push(note));
  return { ...source, files, notes };
}

async function readSource(sweep: Sweep): Promise<SweepSource & Notes> {
  if (typeof sweep !== "string") {
    return "text" in sweep ? sweep : { fileName: "sweep", text: JSON.stringify(sweep, null, 1), files: diskFiles(".") };
  }
  const files = diskFiles(dirname(sweep));
  const text = new TextDecoder().decode(await files.read(basename(sweep)));
  if (SWEEP_FILE.test(sweep) || !R_ASSIGNMENT.test(text)) return { fileName: sweep, text, files };
  const { translateScenario } = await import("@sweeplab/user-solvers/irace");
  return { fileName: `${sweep} (read as a sweep)`, files, ...(await translateScenario(sweep)) };
}

/** Reads and checks a sweep in full, writing nothing. */
export async function draftOf(sweep: Sweep): Promise<Draft> {
  const { notes = [], ...source } = await sourceOf(sweep);
  const draft = await draftSweep(source, catalog);
  return { ...draft, notes: [...notes, ...draft.notes, ...sizeWarnings(draft.plan)] };
}
