// A named path may be one that the solver writes. Such files are left out of its fingerprint.

import { EMPTY_FILE, type Listing } from "../files/fingerprints.ts";
import { appendToCache, readCache } from "../files/host-cache.ts";
import type { NamedPath } from "./named-paths.ts";

/** Patterns of names, by named path. In them `*` is any text within a name, and `#` a number. */
export type Outputs = Record<string, string[]>;

export const EVERYTHING = "**";

/** Not a pattern: says that the solver adds files to the folder. */
export const ADDS_FILES = "/";

/** Whether the solver is assumed to have made any change to it during a run, without repeating a trial to check. */
export function isPresumedOutput({ role, data, files }: NamedPath & { files: Listing }): boolean {
  if (data !== undefined) return false;
  return role === "output" || Object.values(files).every((hash) => hash === EMPTY_FILE);
}

/** A pattern that matches a folder matches all in it. */
export function matcherOf(patterns: readonly string[] = []): (name: string) => boolean {
  if (patterns.includes(EVERYTHING)) return () => true;
  const exact = new Set(patterns);
  const sources = patterns.filter((pattern) => /[*#]/.test(pattern)).map(sourceOf);
  const wild = sources.length > 0 ? new RegExp(`^(${sources.join("|")})(/|$)`) : undefined;
  return (name) => exact.size > 0 && (wild?.test(name) || [...foldersOf(name), name].some((one) => exact.has(one)));
}

const NUMBER = String.raw`\d+(?:\.\d+)?(?:e[-+]?\d+)?`;

function sourceOf(pattern: string): string {
  const escaped = pattern.replace(/[.+?^${}()|[\]\\]/g, "\\$&");
  return escaped.replace(/\*\*|\*|#/g, (wildcard) => ({ "**": ".*", "*": "[^/]*" })[wildcard] ?? NUMBER);
}

/** "a/b/c" lies in "a" and "a/b". */
export const foldersOf = (name: string): string[] => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));

/** The pattern of the names that other trials would write in place of `name`, which a trial with `values` wrote. */
export function patternOf(name: string, values: readonly string[] = []): string {
  const words = new Set(values.flatMap((value) => value.match(/\p{L}+/gu) ?? []));
  const general = name.replace(/\p{L}+(?=.*[./])/gu, (word) => (words.has(word) ? "*" : word));
  return general.replace(new RegExp(NUMBER, "g"), "#").replace(/\*+/g, "*");
}

export function without(files: Listing, patterns: readonly string[] | undefined): Listing {
  const isOutput = matcherOf(patterns);
  return patterns?.length ? Object.fromEntries(Object.entries(files).filter(([name]) => !isOutput(name))) : files;
}

export function mergeOutputs(...all: Outputs[]): Outputs {
  const merged: Outputs = {};
  for (const [path, patterns] of all.flatMap((outputs) => Object.entries(outputs))) {
    merged[path] = [...new Set([...(merged[path] ?? []), ...patterns])];
  }
  return merged;
}

/** Only those of the given paths. */
export const outputsOf = (named: readonly NamedPath[], outputs: Outputs): Outputs =>
  Object.fromEntries(named.flatMap(({ path }) => (outputs[path] ? [[path, outputs[path]]] : [])));

/** Through the host's cache, solver processes tell each other, and the run, what a solver was seen to write. */
export function rememberOutputs(writer: string, outputs: Outputs): void {
  if (Object.keys(outputs).length > 0) appendToCache(`outputs-${writer}`, outputs);
}

export const rememberedOutputs = (writers: readonly string[]): Outputs =>
  mergeOutputs(...writers.flatMap((writer) => readCache<Outputs>(`outputs-${writer}`)));
