import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { globSync } from "tinyglobby";
import { expect, it } from "vitest";

const read = (path: string) => readFileSync(path, "utf8");
const mappedSources = (pattern: string) => globSync(pattern).flatMap((map) => JSON.parse(read(map)).sources);

/** Unless it is minified, a bundle names each file that went into it in a comment. */
const namedSources = (code: string) => code.match(/^\/\/ \S*node_modules\/\S+$/gm) ?? [];

function sshWorkerSources() {
  const files = JSON.parse(gunzipSync(Buffer.from(JSON.parse(read("dist/ssh-worker.json")).archive, "base64")));
  expect(files.filter(([name]) => name.endsWith(".map"))).toEqual([]);
  return files.flatMap(([, text]) => namedSources(text));
}

it.each([
  ["programs", () => globSync("dist/*.js").map(read).flatMap(namedSources), "commander"],
  ["dashboard", () => mappedSources("dist/dashboard/*.map"), "preact"],
  ["SSH worker", sshWorkerSources, "ioredis"],
])("has a notice for every package inlined in the %s", (_, sources, known) => {
  const inlined = new Set(sources().flatMap((path) => /.*node_modules\/((@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []));
  expect(inlined).toContain(known);
  const notices = read("dist/THIRD-PARTY-NOTICES.txt");
  expect([...inlined].filter((name) => !notices.includes(`\n${name}@`))).toEqual([]);
});
