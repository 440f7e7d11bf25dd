import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createScratch, removeTree } from "@sweeplab/processes";
import { describe, expect, it, onTestFinished } from "vitest";
import { Snapshot } from "./snapshot.ts";

describe.each([true, false])("with keepOpen %s, a snapshot undoes", (keepOpen) => {
  it.each([
    "echo > ../x",
    "mkdir ../../../x",
    "echo b > a",
    'mv "$PWD" ../moved',
    "cd ../../..; mv * moved",
    'cd ../../..; rm -r "$PWD"',
    "chmod 0 ..",
  ])("%s", (script) => {
    const scratch = createScratch();
    const snapshot = new Snapshot(scratch, [["a", Buffer.from("a\n")]], { keepOpen });
    onTestFinished(() => {
      snapshot.remove();
      removeTree(scratch);
    });
    const state = () => [readdirSync(scratch, { recursive: true }), readFileSync(join(snapshot.root, "a"), "utf8")];
    snapshot.restore();
    const before = state();
    for (let trial = 0; trial < 2; trial++) {
      execFileSync("sh", ["-c", script], { cwd: snapshot.root });
      expect([snapshot.restore(), snapshot.restore(), state()]).toEqual([true, false, before]);
    }
  });
});
