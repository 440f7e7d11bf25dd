import { existsSync, symlinkSync } from "node:fs";
import { request } from "node:http";
import { expect, test } from "vitest";
import { project } from "./support/product.ts";
import { isFinished, startService, TOKEN } from "./support/service.ts";
import { gridSweep } from "./support/sweeps.ts";

const refusal = (status, words) => ({ status, body: { error: expect.stringContaining(words) } });

const formOf = (sweep, files = {}) => {
  const form = new FormData();
  form.append("sweep", new Blob([JSON.stringify(sweep)]), "sweep.json");
  for (const [path, content] of Object.entries(files)) form.append("file", new Blob([content]), path);
  return form;
};

/** Sends the path and headers exactly as given, which fetch would tidy, and no body. */
const statusOf = ({ hostname, port }, options) =>
  new Promise((resolve, reject) => {
    const call = request({ hostname, port, ...options }, ({ statusCode }) => {
      resolve(statusCode);
      call.destroy();
    });
    call.on("error", reject).flushHeaders();
  });

test("it listens on loopback, and every route of the API needs the token", async () => {
  const { link, url, get, call } = await startService(project(), [], { env: {} });
  expect(link.href).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{32}$/);
  expect((await fetch(`${url}/healthz`)).status).toBe(200);

  const routes = Object.entries((await get("openapi.json")).paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => [method.toUpperCase(), path.replace("/api/", "").replace(/\{\w+\}/, "1")]),
  );
  expect(routes.length).toBeGreaterThan(15);
  for (const [method, path] of routes) {
    for (const Authorization of ["", "Bearer ", "Bearer wrong"]) {
      expect(await call(method, path, undefined, { Authorization })).toMatchObject(refusal(401, "token"));
    }
  }
  for (const path of ["/../cli.js", "/%2e%2e/cli.js", "/..%2fcli.js"])
    expect(await statusOf(link, { path })).toBeOneOf([400, 404]);
});

test("a token from the environment is never printed", async () => {
  const { link, child } = await startService(project());
  child.kill();
  expect(`${link} ${(await child).stderr}`).not.toContain(TOKEN);
});

test("a sweep cannot read the server's files", async () => {
  const user = project({ "private.json": { tasks: [{ length: 1 }], machines: [{ mips: 1 }] } });
  const { post, get } = await startService(user);
  for (const file of ["private.json", user.path("private.json"), "*.json", `../*/private.json`]) {
    const sweep = { instances: [{ file }], solvers: [{ solver: "fcfs" }] };
    const claimed = formOf(sweep);
    claimed.append("matches", JSON.stringify([[file, [user.path("private.json")]]]));
    for (const body of [sweep, claimed])
      expect(await post("sweeps", body)).toMatchObject(refusal(400, "uploaded files"));
  }
  expect(await get("sweeps")).toEqual([]);
});

test("refusals name the database without the server's folders, also through a link", async () => {
  const user = project({ "real/readme": "" });
  symlinkSync(user.path("real"), user.path("linked"));
  const { call, post } = await startService(user, ["--db", "linked/lab.db"]);
  const starting = (words) => ({ status: 404, body: { error: expect.stringMatching(`^lab.db has no ${words}`) } });
  expect(await call("GET", "sweeps/renamed")).toMatchObject(starting("sweep"));
  expect(await post("sweeps/renamed/resume")).toMatchObject(starting("sweep"));
  // This one comes from a job's process.
  expect(await call("GET", "trials/5")).toMatchObject(starting("trial"));
});

test("without --allow-code, no code is run, bundled or resumed", async () => {
  const user = project({ "own.yaml": { problem: "custom", solvers: [{ name: "mine", command: ["echo", "1"] }] } });
  await user.run("own.yaml");
  const { post, get } = await startService(user);
  const trace = user.path("it-ran");
  const files = {
    "mine.js": `import fs from "node:fs"; fs.writeFileSync(${JSON.stringify(trace)}, ""); export default () => 1;`,
  };
  const sweeps = [
    { ...gridSweep("a"), solvers: [{ solver: "fcfs" }, { name: "mine", module: "./mine.js" }] },
    { ...gridSweep("b"), solvers: [{ name: "mine", command: ["touch", trace] }] },
    { ...gridSweep("c"), solvers: [{ name: "mine", irace: "scenario.txt", inPlace: true, version: 1 }] },
    { problem: "custom", solvers: [{ name: "mine", module: "./mine.js" }] },
  ];
  for (const path of ["sweeps", "checks", "estimates"]) {
    for (const sweep of sweeps)
      expect(await post(path, formOf(sweep, files))).toMatchObject(refusal(403, "--allow-code"));
  }
  const merged = `solvers: [{<<: {command: [touch, "${trace}"]}, name: mine}]`;
  expect(await post("estimates", merged)).toMatchObject(refusal(403, "--allow-code"));
  expect(await post("sweeps/own/resume")).toMatchObject(refusal(403, "--allow-code"));
  expect(existsSync(trace)).toBe(false);
  expect(await get("sweeps")).toHaveLength(1);
});

test("SQL cannot write, attach files or load extensions", async () => {
  const user = project();
  const { post, when } = await startService(user);
  await post("sweeps", gridSweep("small"));
  await when("small", isFinished);
  const other = user.path("other.db");
  for (const sql of [
    "DELETE FROM attempts",
    "WITH x AS (SELECT 1) DELETE FROM attempts RETURNING id",
    "SELECT 1; DELETE FROM attempts",
    "/* SELECT */ DROP VIEW results",
    `ATTACH '${other}' AS other`,
    `VACUUM INTO '${other}'`,
    `-- SELECT\nPRAGMA temp_store_directory = '${user.folder}'`,
    "PRAGMA wal_checkpoint(TRUNCATE)",
  ]) {
    expect(await post("query", { sql })).toMatchObject(refusal(400, "cannot run the query"));
  }
  expect(await post("query", { sql: `SELECT load_extension('${other}')` })).toMatchObject(
    refusal(400, "not authorized"),
  );
  expect(existsSync(other)).toBe(false);
  expect((await post("query", { sql: "-- all\nselect count(*) AS n FROM results" })).body).toEqual([{ n: 24 }]);
});

test("SQL is cut off by time, size and memory, and stalls nothing meanwhile", async () => {
  const { post, get } = await startService(project());
  const forever = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
  const endless = post("query", { sql: `${forever} SELECT count(*) FROM n` });
  const others = async () => {
    expect(await get("sweeps")).toEqual([]);
    return (await post("query", { sql: `${forever} SELECT i FROM n`, limit: 2 })).body;
  };
  expect(await Promise.race([endless, others()])).toEqual([{ i: 1 }, { i: 2 }]);
  expect(await endless).toMatchObject(refusal(400, "limit of 10 s"));
  expect(await post("query", { sql: `${forever} SELECT zeroblob(5000) FROM n` })).toMatchObject(refusal(400, "50 MB"));
  expect(await post("query", { sql: `${forever} SELECT zeroblob(5e7) FROM n` })).toMatchObject(refusal(503, "1 GB"));
  expect((await post("query", { sql: "SELECT 1 AS one" })).body).toEqual([{ one: 1 }]);
});

test("bodies, uploads and sweeps past their limits are refused", async () => {
  const { link, post, get } = await startService(project());
  const headers = { Authorization: `Bearer ${TOKEN}`, "Content-Length": 100_000_001 };
  expect(await statusOf(link, { method: "POST", path: "/api/sweeps", headers })).toBe(413);

  const padded = JSON.stringify({ sql: `SELECT 1 ${" ".repeat(100_000)}` });
  const unannounced = new Blob([padded]).stream();
  expect(await post("query", unannounced, { "Content-Type": "application/json" })).toMatchObject(
    refusal(413, "100000"),
  );
  expect(await post("sweeps", "#".repeat(1_000_001))).toMatchObject(refusal(413, "1000000"));
  const files = Object.fromEntries(Array.from({ length: 10_001 }, (_, index) => [index, ""]));
  expect(await post("sweeps", formOf(gridSweep("a"), files))).toMatchObject(refusal(413, "10000"));

  const fine = { lambda: { min: 1.001, max: 9, step: 0.001 }, population: { min: 2, max: 1000, step: 1 } };
  for (const changes of [
    { solvers: [{ solver: "mqhoa", params: fine }] },
    { seeds: 1e9, solvers: [{ solver: "mqhoa", params: { population: fine.population } }] },
    { instances: [{ generate: "cloud", tasks: 1e9, mips: [1] }] },
  ]) {
    const { status, body } = await post("sweeps", { ...gridSweep("huge"), ...changes });
    expect([status, body.error]).toEqual([400, expect.stringMatching(/limit|at most/)]);
  }
  expect(await get("sweeps")).toEqual([]);
});
