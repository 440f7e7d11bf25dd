import { expect, test } from "vitest";
import { reportSweep } from "../dist/index.js";
import { project } from "./support/product.ts";
import { startService, TOKEN } from "./support/service.ts";

const FILES = {
  "words.sh": `echo "{\\"value\\": $((9 - $#)), \\"got\\": \\"$*\\"}"`,
  "net.mjs": `export default ({ params }) => {
    const got = JSON.stringify(params);
    params.hidden.push(0);
    return { value: -params.hidden.length - (params.depth === null ? 1 : 0) + params.rate, got };
  };`,
  "grid.yaml": `problem: custom
seeds: 1
solvers:
  - name: words
    command: [sh, words.sh, --hidden, "{hidden*}", --depth, "{depth}", -v, "{amp}"]
    params:
      hidden: [[64], [64, 1.0]]
      depth: [null, 3]
      amp: { choices: [--amp, ~], when: "hidden == [64] && depth == null" }`,
  "search.yaml": `problem: custom
search: { strategy: tpe, trials: 20 }
solvers:
  - name: net
    module: net.mjs
    params: { hidden: [[64], [64, 64]], depth: [3, null], rate: { min: 0.0, max: 0.5 } }
    start: [{ hidden: [64, 64], depth: null, rate: 0 }]`,
};

test("null and lists reach a command, the views, exports and reports", async () => {
  const user = project(FILES);
  await user.run("grid.yaml");
  const rows = await user.query("SELECT params, metrics->>'got' AS got FROM results");
  expect(Object.fromEntries(rows.map(({ params, got }) => [params, got]))).toEqual({
    '{"amp":"--amp","depth":null,"hidden":[64]}': "--hidden 64 -v --amp",
    '{"amp":null,"depth":null,"hidden":[64]}': "--hidden 64 -v",
    '{"depth":3,"hidden":[64]}': "--hidden 64 --depth 3 -v",
    '{"depth":null,"hidden":[64,1.0]}': "--hidden 64 1.0 -v",
    '{"depth":3,"hidden":[64,1.0]}': "--hidden 64 1.0 --depth 3 -v",
  });
  expect(await user.run("grid.yaml")).toMatchObject({ ran: 0, reused: 5 });
  expect((await user.sweeplab("export", "grid")).stdout).toContain(',,null,"[64,1.0]",');
  const { stdout } = await user.sweeplab("report", "grid", "--format", "html");
  expect(stdout).toContain("hidden=[64,1.0]");
  expect(stdout).not.toContain("\uFDD0");
});

test("a search starts from them, and its winner can be pasted, also from a server", async () => {
  const user = project(FILES);
  const { url } = await startService(user, ["--allow-code"]);
  const remotely = (...args) => user.start([...args, "--server", url], { env: { SWEEPLAB_TOKEN: TOKEN } });
  expect((await remotely("run", "search.yaml")).stdout).toContain('"depth": null, "hidden": [[64,64]]');
  const params = { depth: null, hidden: [64, 64], rate: 0 };
  const [first] = await user.query("SELECT metrics->>'got' AS got FROM results WHERE position = 1");
  expect(JSON.parse(first.got)).toEqual(params);
  const findings = await reportSweep("search", { db: user.path("sweeplab.db") });
  expect(findings.tuned[0].params).toEqual(params);
});

test("a forgotten value is not taken for null", async () => {
  const user = project({ ...FILES, "grid.yaml": FILES["grid.yaml"].replace("[null, 3]", "") });
  expect((await user.sweeplab("run", "grid.yaml")).stderr).toContain("params.depth: received nothing; give a value");
});
