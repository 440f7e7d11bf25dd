import { expect, test } from "vitest";
import { reportSweep } from "../../dist/index.js";
import { project } from "../support/product.ts";
import { startRedis } from "../support/redis.ts";
import { startService, TOKEN } from "../support/service.ts";

/** Reports its arguments, or each request. Only 1.0 scores well. */
const ECHO = `
const answer = (got, id) => console.log(JSON.stringify({ id, value: /(^|:)1\\.0\\b/.test(got) ? 0 : 1, got }));
if (process.argv.length > 2) answer(process.argv.slice(2).join(" "));
else require("readline").createInterface(process.stdin).on("line", (line) => answer(line, JSON.parse(line).id));`;

const sweepOf = (entry: string, rest = "") => `problem: custom\nseeds: 1\n${rest}\nsolvers:\n  - { name: s, ${entry} }`;
const projectOf = (sweep: string) => project({ "echo.cjs": ECHO, "sweep.yaml": sweep });

async function received(user, key = "params") {
  const rows = await user.query(`SELECT ${key} AS key, coalesce(error, metrics->>'got') AS got FROM results`);
  return Object.fromEntries(rows.map(({ key, got }) => [key, got]));
}

const NUMBERS = ["0.5", "1", "1.0", "3.1", "3.10", "9007199254740993", "1e3", "-0.0"];
const WORDS = sweepOf(`command: [node, echo.cjs, "{x}", "{params}"], params: { x: [${NUMBERS.join(", ")}] }`);
const AS_WORDS = Object.fromEntries(NUMBERS.map((text) => [`{"x":${text}}`, `${text} {"x":${text}}`]));

test("numbers reach a command, the views, exports and reports as written", async () => {
  const user = projectOf(WORDS);
  expect(await user.run("sweep.yaml")).toMatchObject({ ran: 8, failed: 0 });
  expect(await received(user)).toEqual(AS_WORDS);
  expect(await user.run("sweep.yaml")).toMatchObject({ ran: 0, reused: 8 });

  const printed = async (...args) => (await user.sweeplab(...args)).stdout;
  expect(await printed("query", "SELECT max(params->>'x') FROM results", "--format", "json")).toContain(
    ":9007199254740993}",
  );
  const [header, ...rows] = (await printed("export", "sweep")).split("\n").map((line) => line.split(","));
  expect(rows.map((row) => row[header.indexOf("x")]).sort()).toEqual(NUMBERS.toSorted());
  expect(await printed("report", "sweep", "--format", "json")).toContain('"x": 3.10');
  for (const format of ["text", "json", "markdown", "latex", "html"]) {
    const report = await printed("report", "sweep", "--format", format);
    expect(report).toContain("3.10");
    expect(report).not.toContain("\uFDD0");
  }
  expect(JSON.stringify(await reportSweep("sweep", { db: user.path("sweeplab.db") }))).toContain('"params":{"x":1}');
});

test("a persistent command's requests keep them, over Redis", async () => {
  const entry = "command: [node, echo.cjs], persistent: true, params: { x: [1.0, 9007199254740993, 0x10, 010] }";
  const user = projectOf(sweepOf(entry, "instances: [1.10]"));
  const { url } = await startRedis();
  user.start(["worker", "--redis", url, "--allow-code", "--cores", 1]);
  expect(await user.run("sweep.yaml", "--redis", url, "--cores", 0)).toMatchObject({ ran: 4, failed: 0 });
  const requests = await received(user);
  expect(Object.keys(requests).sort()).toEqual(['{"x":"010"}', '{"x":1.0}', '{"x":16}', '{"x":9007199254740993}']);
  for (const [params, request] of Object.entries(requests))
    expect(request).toContain(`"params":${params},"instance":1.10,`);
});

test("they pass through the service", async () => {
  const host = project();
  const service = await startService(host, ["--allow-code"]);
  const user = projectOf(WORDS);
  const remote = (...args) => user.start([...args, "--server", service.url], { env: { SWEEPLAB_TOKEN: TOKEN } });
  expect((await remote("run", "sweep.yaml")).stdout).toContain("s(x=1.0) ranks first");
  expect(await received(host)).toEqual(AS_WORDS);
  const { rows } = await service.get("sweeps/sweep/results");
  expect(rows).toContainEqual(expect.objectContaining({ params: { x: 3.1 }, spellings: { x: "3.10" } }));
});

test("words of a command, instances and versions are as written", async () => {
  const sweep = (version) =>
    sweepOf(
      `command: [node, echo.cjs, 3.10, 010, True, "{instance}"], version: ${version}`,
      "instances: [1.1, 1.10, 007]",
    );
  const user = projectOf(sweep("1.1"));
  await user.run("sweep.yaml");
  const names = ["1.1", "1.10", "007"];
  expect(await received(user, "instance")).toEqual(
    Object.fromEntries(names.map((name) => [name, `3.10 010 True ${name}`])),
  );
  user.write("sweep.yaml", sweep("1.10"));
  expect(await user.run("sweep.yaml")).toMatchObject({ ran: 3, reused: 0 });
});

test.each(["random", "race", "tpe"])("%s covers dependent ranges, and gives whole reals a point", async (strategy) => {
  const params = `{ a: { min: 1, max: 10000, type: integer }, b: { min: a, max: a + 5, type: integer }, x: { min: 0, max: 2 } }`;
  const entry = `command: [node, echo.cjs], persistent: true, deterministic: true, params: ${params}`;
  const user = projectOf(sweepOf(entry, `confirm: false\nsearch: { strategy: ${strategy}, trials: 80 }`));
  expect(await user.run("sweep.yaml")).toMatchObject({ ran: 80, failed: 0 });
  const stored = Object.keys(await received(user));
  expect(new Set(stored.map((text) => JSON.parse(text)).map(({ a, b }) => b - a))).toEqual(new Set([0, 1, 2, 3, 4, 5]));
  expect(stored.filter((text) => !/"x":\d\.\d/.test(text))).toEqual([]);
  expect((await user.sweeplab("report", "sweep")).stdout).toMatch(/params: { "a": \d+, "b": \d+, "x": 1\.0 }/);
  expect(await user.run("sweep.yaml")).toMatchObject({ ran: 0 });
});

test.each(["tpe", "race"])(
  "%s tries its best again when choices are written otherwise, and says why",
  async (strategy) => {
    const searchOf = (l2: string) =>
      sweepOf(
        `command: [sh, -c, "echo $0", "{x}", "{l2}"], params: { x: { min: 0.0, max: 1.0 }, l2: ${l2} }`,
        `confirm: false\nsearch: { strategy: ${strategy}, trials: 40, parallel: 1 }`,
      );
    const user = projectOf(searchOf("[0, 1]"));
    await user.run("sweep.yaml");
    const [best] = await user.query("SELECT min(value) AS value FROM results");
    user.write("sweep.yaml", searchOf("[0.0, 1.0]"));
    const { stderr } = await user.sweeplab("run", "sweep.yaml", "--json");
    expect(stderr).toMatch(/40 earlier trials are left out.*l2 was (\d) and is \1\.0.*hints/);
    const [early] = await user.query("SELECT min(value) AS value FROM results WHERE position <= 3");
    expect(early.value).toBeCloseTo(best.value, 9);
  },
);

test("a search says which trials it leaves out because a real range now writes their whole values otherwise", async () => {
  const searchOf = (type: string) =>
    sweepOf(
      `command: [sh, -c, "echo $0", "{x}"], params: { x: { min: 4, max: 128, type: ${type} } }`,
      "confirm: false\nsearch: { strategy: tpe, trials: 4 }",
    );
  const user = projectOf(searchOf("integer"));
  await user.run("sweep.yaml");
  user.write("sweep.yaml", searchOf("real"));
  const { stderr } = await user.sweeplab("run", "sweep.yaml", "--json");
  expect(stderr).toMatch(/4 earlier trials are left out.*x was (\d+) and is \1\.0/);
  expect(stderr).not.toContain("write the values as before");
});
