import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { diskFiles, isFile, Memo } from "@sweeplab/core";
import { createScratch, removeTree } from "@sweeplab/processes";
import { describe, expect, it, onTestFinished } from "vitest";
import { custom } from "../custom/problem.ts";
import type { Place } from "../working-folder.ts";
import { preparePython } from "./prepare.ts";
import type { PythonStart } from "./protocol.ts";

const FUNCTION = "\ndef objective(trial): pass\n";

async function prepare(project: Record<string, string>, python = "train:objective", interpreter?: string) {
  const scratch = createScratch();
  onTestFinished(() => removeTree(scratch));
  const folder = join(scratch, "my (project)");
  mkdirSync(folder);
  for (const [path, text] of Object.entries(project)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  const disk = diskFiles(folder);
  const files = { ...disk, isSmallInput: (path: string) => isFile(disk, path) };
  const { ref } = await preparePython(
    { name: "n", python, interpreter, cores: 1 },
    { problem: custom, files, memo: new Memo() },
  );
  const { start, place } = ref.code!.settings as { start: PythonStart; place: Place };
  return { ...start, listed: Object.keys(place.files).sort(), version: ref.version };
}

const empty = (paths: string): Record<string, string> => Object.fromEntries(paths.split(" ").map((path) => [path, ""]));

describe("the files that travel with a Python function", () => {
  const project = empty(
    "a.py b.py fast.cpython-311-x86_64-linux-gnu.so p/__init__.py p/x.py p/y.py n/m.py lib/z.py x.csv data/y.csv",
  );
  it.each([
    ["import os, a as c, b", "a.py b.py"],
    ["\uFEFFimport a\r\nimport \\\r\n  b", "a.py b.py"],
    ["def f():\n  try: import a\n  except: x = 1; from b import c", "a.py b.py"],
    ["from p import (  # it's (\n  x as z,\n  thing,\n)", "p/__init__.py p/x.py"],
    ["from p.y import thing", "p/__init__.py p/y.py"],
    ["from p import *", "p/__init__.py p/x.py p/y.py"],
    ["import n.m, fast", "fast.cpython-311-x86_64-linux-gnu.so n/m.py"],
    ['# import a\n"""\nimport b\n"""\nraise E from a', ""],
    ['m = f("b", importlib.import_module("a"))', "a.py"],
    ['importlib.import_module(f"p.{kind}")', "p/__init__.py p/x.py p/y.py"],
    ['sys.path.insert(0, str(Path(__file__).parent / "lib"))\nimport z', "lib/z.py"],
    ["import z", ""],
    ["read_csv('x.csv'); load(os.path.join(HERE, 'data', 'y.csv'))", "data/y.csv x.csv"],
    ['load(Path("data") / "y.csv")', "data/y.csv"],
    ['open("x.csv", "w"); frame.to_csv("data/y.csv"); print("x.csv")', ""],
    ['X = read_csv("x.csv").to_numpy(); save(X, trial.folder / "x.csv")', "x.csv"],
    ['with open("x.csv") as source, open("data/y.csv", "w") as out: pass', "x.csv"],
    ['model = trial.folder / "x.csv"', ""],
  ])("%j needs %j", async (code, needed) => {
    const { listed } = await prepare({ ...project, "train.py": code + FUNCTION });
    expect(listed.filter((path) => path !== "train.py").join(" ")).toBe(needed);
  });

  it("follows relative imports and circles through a src layout", async () => {
    const needed = {
      "src/app/__init__.py": "",
      "src/app/fit/__init__.py": "from . import train",
      "src/app/fit/train.py": `from ..util import scale\nfrom .net import Net${FUNCTION}`,
      "src/app/fit/net.py": "from .. import table\nfrom app.fit import train",
      "src/app/table.py": "open(Path(__file__).parent / 'table.json')",
      "src/app/table.json": "",
      "src/app/util.py": "",
    };
    for (const target of ["app.fit.train:objective", "src/app/fit/train.py:objective"]) {
      expect(await prepare({ ...needed, "src/app/unused.py": "" }, target)).toMatchObject({
        module: "app.fit.train",
        roots: ["src", "."],
        listed: Object.keys(needed).sort(),
      });
    }
  });

  it("finds a script's neighbours, also above the sweep file", async () => {
    const files = { "../code/train.py": `import util${FUNCTION}`, "../code/util.py": "" };
    expect(await prepare(files, "../code/train.py:objective")).toMatchObject({
      module: "train",
      listed: Object.keys(files),
    });
  });

  it("does not let src/datasets.py hide an installed package where src is imported by name", async () => {
    const files = { "train.py": `import datasets\nfrom src.datasets import x${FUNCTION}`, "src/datasets.py": "" };
    expect(await prepare(files)).toMatchObject({ roots: ["."], listed: ["src/datasets.py", "train.py"] });
  });
});

it("has a version that follows what is imported, and not where the project lies", async () => {
  const versionWith = async (changes: object) =>
    (await prepare({ "train.py": `import a${FUNCTION}`, "a.py": "", ...changes }, undefined, ".venv/bin/python"))
      .version;
  const first = await versionWith({});
  expect(await versionWith({ "b.py": "x = 1", ".venv/bin/python": "" })).toBe(first);
  expect(await versionWith({ "a.py": "x = 1" })).not.toBe(first);
});

it.each([
  ["train.py", "write MODULE:FUNCTION"],
  ["trian:objective", "did you mean train.py?"],
  ["train:objectiv", "train.py has no function objectiv; did you mean objective?"],
  ["/home/me/train.py:objective", "write it relative to the sweep file"],
])("refuses %s", async (target, message) => {
  await expect(prepare({ "train.py": FUNCTION }, target)).rejects.toThrow(message);
});
