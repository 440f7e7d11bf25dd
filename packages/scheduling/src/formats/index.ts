import { basename } from "node:path";
import { gunzipSync } from "node:zlib";
import {
  type Files,
  InputError,
  matchSome,
  messageOf,
  type NamedInstance,
  SourceDocument,
  within,
} from "@sweeplab/core";
import { perMachine, RATES } from "../fields.ts";
import type { Instance } from "../instance.ts";
import { MAX_UNZIPPED_BYTES } from "../limits.ts";
import { buildInstance, type InstanceParts } from "../parts.ts";
import { detectFormat } from "./detect.ts";
import { readEtc } from "./etc.ts";
import { readInstanceFile } from "./instance-file.ts";
import type { FileEntry, Reading, Source } from "./reader.ts";
import { readSwf } from "./swf.ts";
import { readTable } from "./tables/index.ts";
import { readWfFormat } from "./wfformat.ts";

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
    const { notes = [], ...reading } = await read({ path, text: textOf(content), entry });
    const instance = buildInstance(withMachines(reading, entry));
    return { name: basename(path), group: entry.group, instance, notes };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const message = error.message.startsWith(path) ? error.message : `${path}: ${error.message}`;
    throw new InputError(message, error.path ?? ["file"]);
  }
}

function textOf(content: Uint8Array): string {
  const isGzip = content[0] === 0x1f && content[1] === 0x8b;
  const text = new TextDecoder().decode(isGzip ? unzip(content) : content);
  if (text.includes("\0")) throw new InputError("it is not UTF-8 text; save it as UTF-8, and a workbook as CSV");
  if (!/\S/.test(text)) throw new InputError("it is empty; check the path, and that the file was saved");
  return text;
}

function unzip(content: Uint8Array): Uint8Array {
  try {
    return gunzipSync(content, { maxOutputLength: MAX_UNZIPPED_BYTES });
  } catch (error) {
    if (error instanceof RangeError)
      throw new InputError(`it unzips to more than the limit of ${MAX_UNZIPPED_BYTES} bytes`);
    throw new InputError(`it cannot be unzipped (${messageOf(error)}); check that the file is whole`);
  }
}

async function read(source: Source): Promise<Reading> {
  const { path, text, entry } = source;
  const format = entry.format ?? detectFormat(source);
  if (entry.first !== undefined && format !== "swf") throw new InputError("first: is for SWF logs only", ["first"]);
  switch (format) {
    case "etc":
    case "etc-priorities":
      return readEtc(source);
    case "csv":
    case "gocj":
      return readTable(source);
    case "swf":
      return readSwf(source);
    case "dax":
      // Solver processes load this package, and should not pay for an XML parser.
      return (await import("./dax.ts")).readDax(source);
    default: {
      const document = new SourceDocument(path, text);
      const isWorkflow = format === "document" ? "workflow" in Object(document.data) : format === "wfformat";
      return isWorkflow ? readWfFormat(document, entry) : readInstanceFile(document);
    }
  }
}

/** Joins what the file says with what its entry adds. They never overrule each other. */
function withMachines(reading: Reading, entry: FileEntry): InstanceParts {
  const work = workOf(reading.work, entry.mips);
  const machines = "mips" in work ? work.mips.length : work.machines;
  const tasks = "mips" in work ? work.length.length : work.times.length / machines;
  for (const [key, found] of [["tasks", tasks] as const, ["machines", machines] as const]) {
    if ((entry[key] ?? found) === found) continue;
    throw new InputError(`its number of ${key} is ${found}, not ${entry[key]}; correct or remove ${key}:`, [key]);
  }
  const parts: InstanceParts = { ...reading, work };
  for (const key of RATES) {
    const values = entry[key];
    if (values === undefined) continue;
    if (Array.from(reading[key] ?? []).some(Boolean)) throw new InputError(`it has its own ${key}; keep one`, [key]);
    parts[key] = perMachine(key, values, machines);
  }
  return parts;
}

function workOf(work: Reading["work"], mips: number[] | undefined): InstanceParts["work"] {
  if ("times" in work || "mips" in work) {
    if (mips) throw new InputError("it brings its own machines; remove mips:", ["mips"]);
    return work;
  }
  if (!mips) throw new InputError("it brings no machines; give their speeds, such as mips: [1000, 2000, 4000]");
  return { ...work, mips };
}
