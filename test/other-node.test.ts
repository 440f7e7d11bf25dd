import { cpSync, existsSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { CLI, project } from "./support/product.ts";
import { gridSweep } from "./support/sweeps.ts";

const major = Number.parseInt(process.versions.node, 10);
const throwing = (message) => `throw new Error(${JSON.stringify(message)})`;

// Each stands in for better-sqlite3, and fails as that does at its first connection.
test.each([
  ["for a later Node", `>=${major + 2}`, 'process.kill(process.pid, "SIGSEGV")', `needs Node ${major + 2} or later`],
  ["by an earlier Node", "20.x || 22.x", throwing("compiled against\nNODE_MODULE_VERSION 115"), "for another Node"],
  ["without its scripts", ">=20", throwing("Could not locate the bindings file. Tried:\n a"), "npm rebuild"],
])("an installation made %s is explained, by the command and the library", async (_, node, failure, words) => {
  const user = project({
    "s.yaml": gridSweep("s"),
    "package.json": { type: "module" },
    "node_modules/better-sqlite3/package.json": { version: "13.2.0", engines: { node } },
    "node_modules/better-sqlite3/index.js": `module.exports = class { constructor() { ${failure}; } };`,
    "mine.js": `import { runSweep } from "./dist/index.js";
      await runSweep("s.yaml").catch((error) => console.log(error.name, error.message));`,
  });
  cpSync(dirname(CLI), user.path("dist"), { recursive: true });
  for (const name of ["hono", "@hono"])
    symlinkSync(join(CLI, "../../node_modules", name), user.path(`node_modules/${name}`));
  const runNode = (...args) => execa(process.execPath, args, { cwd: user.folder, reject: false });
  for (const args of [["run", "s.yaml"], ["serve", "--port", "0"], ["status"]]) {
    const { exitCode, stderr } = await runNode("dist/cli.js", ...args);
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(`^error: .*${words}.*$`)]);
  }
  expect((await runNode("mine.js")).stdout).toMatch(new RegExp(`^ServiceError .*${words}`));
  expect(existsSync(user.path("sweeplab.db"))).toBe(false);
});
