import { basename } from "node:path";
import { type Files, InputError, matchSome, type NamedInstance, SourceDocument, within } from "@sweeplab/core";
import { buildInstance, type Draft } from "../draft.ts";
import { perMachine, RATES } from "../fields.ts";
import type { Instance } from "../instance.ts";
import { readEtc } from "./etc.ts";
import { readInstanceFile } from "./instance-file.ts";
import type { FileEntry, Reading, Source } from "./reader.ts";

export async function* readEntry(entry: FileEntry, files: Files): AsyncIterable<NamedInstance<Instance>> {
  for (const path of await within(["file"], () => matchSome(files, entry.file))) {
    yield await readInstance(path, await within(["file"], () => files.read(path)), entry);
  }
}

/** One file's instance. Input errors name the file, and carry a path within `entry`. */
export async function readInstance(
  path: string,
  content: Uint8Array,
  entry: FileEntry = { file: path },
): Promise<NamedInstance<Instance>> {
  try {
    const { notes = [], ...reading } = await read({ path, text: new TextDecoder().decode(content), entry });
    const instance = buildInstance(withMachines(reading, entry));
    return { name: basename(path), group: entry.group, instance, notes };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const message = error.message.startsWith(path) ? error.message : `${path}: ${error.message}`;
    throw new InputError(message, error.path ?? ["file"]);
  }
}

function read(source: Source): Reading | Promise<Reading> {
  const format = source.entry.format ?? (/^\s*\d/.test(source.text) ? "etc" : "instance");
  return format === "instance" ? readInstanceFile(new SourceDocument(source.path, source.text)) : readEtc(source);
}

/** Joins what the file says with what its entry adds. They never overrule each other. */
function withMachines(reading: Reading, entry: FileEntry): Draft {
  const work = workOf(reading.work, entry.mips);
  const machines = "mips" in work ? work.mips.length : work.machines;
  const tasks = "mips" in work ? work.length.length : work.times.length / machines;
  for (const [key, found] of [["tasks", tasks] as const, ["machines", machines] as const]) {
    if ((entry[key] ?? found) === found) continue;
    throw new InputError(`it has ${found} ${key}, not ${entry[key]}; correct or remove ${key}:`, [key]);
  }
  const draft: Draft = { ...reading, work };
  for (const key of RATES) {
    const values = entry[key];
    if (values === undefined) continue;
    if (Array.from(reading[key] ?? []).some(Boolean)) throw new InputError(`it has its own ${key}; keep one`, [key]);
    draft[key] = perMachine(key, values, machines);
  }
  return draft;
}

function workOf(work: Reading["work"], mips: number[] | undefined): Draft["work"] {
  if ("times" in work || "mips" in work) {
    if (mips) throw new InputError("it brings its own machines; remove mips:", ["mips"]);
    return work;
  }
  if (!mips) throw new InputError("it brings no machines; give their speeds, such as mips: [1000, 2000, 4000]");
  return { ...work, mips };
}
