import { basename } from "node:path";
import {
  type GivenInstance,
  type InstanceContext,
  matchSome,
  type NamedInstance,
  parseWithNumerals,
  spellNumerals,
  textOf,
  within,
} from "@sweeplab/core";
import * as z from "zod";

export const entrySchema = z.union([
  z.string().min(1).describe("A name, which is handed to the solver"),
  z.number(),
  z.strictObject({
    file: z.string().min(1).describe("A path or glob; the solver is handed the path of a copy"),
    group: z.string().min(1).optional().describe("A label to query and report by"),
  }),
]);
export type Entry = z.infer<typeof entrySchema>;

/** Kept, since programs often choose a format by it. For a compressed file it has both parts, as in .cnf.gz. */
const EXTENSION = /(\.[a-z]\w*)?\.(gz|bz2|xz|zst)$|\.\w+$/i;

export async function* instancesOf(
  entry: Entry,
  { files }: InstanceContext,
): AsyncIterable<NamedInstance<GivenInstance>> {
  if (typeof entry !== "object") {
    yield { name: textOf(entry), instance: entry };
    return;
  }
  const paths = await within(["file"], () => matchSome(files, entry.file));
  const namesRepeat = new Set(paths.map((path) => basename(path))).size < paths.length;
  for (const path of paths) {
    const instance = { extension: EXTENSION.exec(path)?.[0] ?? "", content: await files.read(path) };
    yield { name: namesRepeat ? path : basename(path), group: entry.group, instance };
  }
}

/** One line of JSON, and for a file its content after that. */
export function encode(instance: GivenInstance): Uint8Array {
  if (typeof instance !== "object") return Buffer.from(`${spellNumerals(JSON.stringify(instance))}\n`);
  return Buffer.concat([Buffer.from(`${JSON.stringify({ extension: instance.extension })}\n`), instance.content]);
}

export function decode(content: Uint8Array): GivenInstance {
  const end = content.indexOf("\n".charCodeAt(0));
  const line = new TextDecoder().decode(content.subarray(0, end));
  const head = parseWithNumerals(line) as string | number | { extension: string };
  return typeof head === "object" ? { ...head, content: content.subarray(end + 1) } : head;
}
