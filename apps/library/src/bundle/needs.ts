// What a bundle's solvers need of the reviewer's host.
import { basename } from "node:path";
import { describeGpus } from "@sweeplab/core";
import { counted } from "@sweeplab/reporter/numbers";
import type { OwnEntry } from "../reuse/evidence.ts";
import { headOf, isCode } from "../reuse/files/content.ts";
import { isHostsProgram } from "../reuse/files/paths-in-text.ts";
import { isTooGeneral } from "../reuse/files/stamps.ts";
import { findPythonModules, searchPathOf } from "../reuse/surroundings/python-modules.ts";
import { shortList } from "../short-list.ts";
import { type Content, type Contents, foundFilesOf } from "./contents.ts";

const HEAD_BYTES = 200_000;

export const headOfContent = (content: Content, bytes = HEAD_BYTES): string =>
  content instanceof Uint8Array
    ? Buffer.from(content.subarray(0, bytes)).toString("latin1")
    : headOf(content.file, bytes);

/** Phrases such as "the program python3". Variables are named without their values, which were never stored. */
export async function needsOf(own: OwnEntry[], contents: Contents): Promise<string[]> {
  const { layout, files } = contents;
  const needs = new Set<string>();
  const elsewhere = new Set<string>();
  for (const one of own) {
    const [program] = one.call.words;
    const content = program?.includes("/") ? files.get(layout.resolve(program)) : undefined;
    const head = content && headOfContent(content, 200);
    const [, interpreter] = /^#!\s*(?:\S*\/env\s+(?:-S\s+)?)?(\S+)/.exec(head ?? "") ?? [];
    if (interpreter) needs.add(`the program ${interpreter}`);
    else if (content) needs.add(`a system on which ${basename(program!)} runs; it was built for the author's`);
    else if (program && (!program.includes("/") || isHostsProgram(program))) needs.add(`the program ${program}`);

    if (one.entry.gpus) needs.add(describeGpus(one.entry.gpus));
    for (const { data, files: listed } of one.evidence.inputs) {
      const count = counted(Object.keys(listed).length, "file");
      if (data !== undefined) needs.add(`the data ${data} (${count}), which is not bundled`);
    }

    const found = foundFilesOf(one);
    const isFound = new Set(found.map(({ label }) => label));
    for (const [label, { kind, isUsed }] of Object.entries(one.evidence.surroundings?.parts ?? {})) {
      if (label.startsWith("the Python package ") || (kind !== "file" && isUsed)) needs.add(label);
      else if (kind === "file" && !isFound.has(label))
        needs.add(
          label.replace(/^(the Python module [^/]+).*/, "$1").replace(/^the file .*(at \$\w+)$/, "the files $1"),
        );
    }
    const written = new Set(one.evidence.written);
    for (const { path, label } of found) {
      if (!files.has(path) && !written.has(label) && (!layout.isInside(path, layout.folder) || !one.call.folder))
        elsewhere.add(path);
    }
  }
  if (elsewhere.size > 0) needs.add(`files that the code names, at these very paths: ${shortList([...elsewhere])}`);
  const fixed = isTooGeneral(layout.folder) ? [] : scriptsNaming(layout.folder, own, contents);
  if (fixed.length > 0)
    needs.add(`this folder's files at ${layout.folder}, a path that is written in ${shortList(fixed)}`);
  return withPythonVersions([...needs]);
}

/** Code is bundled as it is, so a path in it is not moved. */
function scriptsNaming(folder: string, own: OwnEntry[], { files, layout }: Contents): string[] {
  const runners = new Set(own.map(({ call }) => call.runner));
  const scripts = [...files].filter(
    ([path]) => (isCode(path) || runners.has(path)) && !path.includes("/node_modules/"),
  );
  return scripts.flatMap(([path, content]) => (headOfContent(content).includes(folder) ? layout.placeOf(path) : []));
}

/** A run records no version numbers, so these are the exporting host's. */
async function withPythonVersions(needs: string[]): Promise<string[]> {
  const prefix = "the Python package ";
  const names = needs.flatMap((need) => (need.startsWith(prefix) ? need.slice(prefix.length) : []));
  if (names.length === 0 || !needs.includes("the program python3")) return needs;
  const { modules } = findPythonModules(await searchPathOf("python3"), names);
  return needs.map((need) => {
    const version = modules.find(({ name }) => prefix + name === need)?.version;
    return version ? `${need} (${version} where this was exported)` : need;
  });
}
