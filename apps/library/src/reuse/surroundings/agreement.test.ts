import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { checkAgreement, referenceOf, variablesReferenceOf } from "./agreement.ts";
import { surveySurroundings } from "./surveyor.ts";

const request = { texts: ["python3\nimport mylib\nDATA"], folders: [], named: [], choices: "", salt: "" };

afterEach(() => vi.unstubAllEnvs());

/** A host that has these files, in a folder of its own. */
async function surveyOf(files: Record<string, string>) {
  const folder = mkdtempSync(join(tmpdir(), "host-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content.replaceAll("@", folder));
  }
  vi.stubEnv("XDG_CACHE_HOME", join(folder, "cache"));
  vi.stubEnv("PYTHONPATH", `${folder}/lib:${folder}/site-packages`);
  vi.stubEnv("DATA", `${folder}/data`);
  return surveySurroundings(request).finally(() => rmSync(folder, { recursive: true }));
}

const installed = (version: string, source = "", binary?: string) => ({
  [`site-packages/my_lib-${version}.dist-info/RECORD`]: "mylib/__init__.py,,",
  "site-packages/mylib/__init__.py": source,
  ...(binary && { "site-packages/mylib/fast.so": binary }),
});

const editable = (source: string) => ({
  "site-packages/__editable___mylib_1_finder.py": "MAPPING: dict[str, str] = {'mylib': '@/src/mylib'}",
  "src/mylib/__init__.py": source,
});

test.each([
  ["the same data elsewhere", { "data/a.csv": "1" }, { "data/a.csv": "1", "data/more": "2" }, undefined],
  ["other data", { "data/a.csv": "1" }, { "data/a.csv": "2" }, "a.csv at $DATA differs"],
  ["another build", installed("1.0", "a", "x"), installed("1.0+cpu", "b", "y"), undefined],
  ["another version", installed("1.0"), installed("1.1"), "version 1.1 on this worker and 1.0"],
  ["other sources of one version", installed("1.0", "a"), installed("1.0", "b"), "mylib differs"],
  ["a copy of an installed package", installed("1.0", "a"), { "lib/mylib/__init__.py": "a" }, undefined],
  ["a package that hides it", installed("1.0"), { ...installed("1.0"), "lib/mylib.py": "b" }, "mylib differs"],
  ["another editable install", editable("a"), editable("b"), "mylib/__init__.py differs"],
])("a worker with %s", async (_, runFiles, workerFiles, complaint) => {
  const [run, worker] = [await surveyOf(runFiles), await surveyOf(workerFiles)];
  const check = (): void => checkAgreement([referenceOf(run, true)], worker);
  if (complaint) expect(check).toThrow(complaint);
  else check();
  // A run that only coordinates vouches for its data, and not for its packages.
  const checkVariables = (): void => checkAgreement([variablesReferenceOf(run)], worker);
  if (complaint?.includes("$DATA")) expect(checkVariables).toThrow(complaint);
  else checkVariables();
});
