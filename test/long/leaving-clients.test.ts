import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { connect } from "node:net";
import { execa } from "execa";
import { expect, test } from "vitest";
import { project, until } from "../support/product.ts";
import { isFinished, startService, TOKEN } from "../support/service.ts";
import { gridSweep } from "../support/sweeps.ts";

const COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";

/** Sends a request, or all but its last `withheld` bytes, and gives the socket. */
async function send({ link }, method, path, { body = "", withheld = 0, chunked = false } = {}) {
  const socket = connect(link.port, link.hostname).on("error", () => {});
  await once(socket, "connect");
  const length = Buffer.byteLength(body);
  const text = [
    `${method} ${path} HTTP/1.1`,
    `Host: ${link.host}`,
    `Authorization: Bearer ${TOKEN}`,
    "Content-Type: application/json",
    chunked ? "Transfer-Encoding: chunked" : `Content-Length: ${length}`,
    "",
    chunked ? `${length.toString(16)}\r\n${body}\r\n0\r\n\r\n` : body,
  ].join("\r\n");
  await new Promise((resolve) => socket.write(text.slice(0, text.length - withheld), resolve));
  return socket;
}

async function processes() {
  const { stdout } = await execa("ps", ["-A", "-ww", "-o", "pid=,ppid=,state=,args="]);
  const rows = stdout.split("\n").map((line) => line.trim().split(/\s+/));
  return rows.flatMap(([pid, parent, state, ...args]) =>
    state.startsWith("Z") ? [] : { pid: Number(pid), parent: Number(parent), command: args.join(" ") },
  );
}

const jobsOf = async ({ child }) =>
  (await processes()).filter(({ parent, command }) => parent === child.pid && command.includes("job-process"));

const tempFolders = (user) =>
  readdirSync(user.folder).flatMap((name) => (name.startsWith("sweeplab-serve-") ? readdirSync(user.path(name)) : []));

/** Empty where there is no /proc. */
function openBodies({ child }) {
  const folder = `/proc/${child.pid}/fd`;
  const paths = existsSync(folder) ? readdirSync(folder).map((name) => readlinkSync(`${folder}/${name}`)) : [];
  return paths.filter((path) => /sweeplab-serve-|dashboard/.test(path));
}

/** Only the folders of living job processes may stay, and none once the service has stopped. */
async function expectUnharmed(user, service) {
  await until(async () => tempFolders(user).length === (await jobsOf(service)).length);
  await until(() => openBodies(service).length === 0);
  expect((await service.post("query", { sql: "SELECT 1 AS one" })).body).toEqual([{ one: 1 }]);
  service.child.kill();
  const { exitCode, stdout, stderr } = await service.child;
  expect([exitCode, stdout]).toEqual([0, service.link.href]);
  expect(stderr).not.toMatch(/bug|Error|Warning/);
  expect(readdirSync(user.folder).filter((name) => name.startsWith("sweeplab-"))).toEqual([]);
}

test("a client may leave any route at any point", async () => {
  const user = project();
  const service = await startService(user);
  await service.post("sweeps", gridSweep("small"));
  await service.when("small", isFinished);
  const described = Object.entries((await service.get("openapi.json")).paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => [
      method.toUpperCase(),
      path.replace("{sweep}", "small").replace(/\{\w+\}/g, "1"),
    ]),
  );
  const others = ["/", "/main.js", "/healthz", "/api/openapi.json", "/api/sweeps/small/export?format=sqlite"];

  // Last come the routes that might remove the sweep.
  const routes = [...others.map((path) => ["GET", path]), ...described];
  for (const [method, path] of routes.sort(([a], [b]) => Number(a !== "GET") - Number(b !== "GET"))) {
    const content = path === "/api/query" ? { sql: "SELECT * FROM results" } : gridSweep("another");
    const body = method === "GET" ? "" : JSON.stringify(content);
    for (const chunked of body ? [false, true] : [false]) {
      // Within the headers, within the body, and as soon as all is sent.
      for (const withheld of [body.length + 20, 10, 0]) {
        (await send(service, method, path, { body, withheld, chunked })).destroy();
        (await send(service, method, path, { body, withheld, chunked })).resetAndDestroy();
      }
    }
    for (const asked of method === "GET" ? ["GET", "HEAD"] : [method]) {
      const answered = await send(service, asked, path, { body });
      const [start] = await once(answered, "data");
      answered.resetAndDestroy();
      expect(`${asked} ${path} ${start}`).toMatch(/^\S+ \S+ HTTP\/1.1 [24]/);
    }
  }
  await expectUnharmed(user, service);
});

test("a client may leave in the middle of a long answer", async () => {
  const user = project();
  const service = await startService(user);
  const body = JSON.stringify({ sql: `${COUNTING} SELECT zeroblob(10000) FROM n LIMIT 1000`, format: "csv" });
  const socket = await send(service, "POST", "/api/query", { body });
  await once(socket, "data");
  socket.destroy();
  await expectUnharmed(user, service);
});

test("abandoned queries end their processes, and take no place in the queue", async () => {
  const user = project();
  const service = await startService(user);
  const body = JSON.stringify({ sql: `${COUNTING} SELECT count(*) FROM n` });
  const sockets = await Promise.all(Array.from({ length: 103 }, () => send(service, "POST", "/api/query", { body })));
  // A folder for each request, and one for each of the three processes.
  await until(() => tempFolders(user).length === 106);
  expect((await service.post("query", { sql: "SELECT 1" })).status).toBe(503);
  for (const socket of sockets) socket.destroy();
  await until(async () => (await jobsOf(service)).length === 0);
  await expectUnharmed(user, service);
});

test.each([
  ["checks", "while it loads a module", "hang(); export default () => 1;"],
  ["estimates", "while it runs a trial", "export default hang;"],
])("an abandoned job of %s ends all that it started %s", async (route, _, ending) => {
  const user = project();
  const service = await startService(user, ["--allow-code"]);
  const module = `import fs from "node:fs";
    function hang() { fs.writeFileSync(${JSON.stringify(user.path("pid"))}, String(process.pid)); for (;;); }
    ${ending}`;
  const form = new FormData();
  const sweep = { problem: "custom", solvers: [{ name: "mine", module: "./mine.js" }] };
  form.append("sweep", new Blob([JSON.stringify(sweep)]), "sweep.json");
  form.append("file", new Blob([module]), "mine.js");
  const leaving = new AbortController();
  const request = { method: "POST", body: form, headers: { Authorization: `Bearer ${TOKEN}` }, signal: leaving.signal };
  fetch(`${service.url}/api/${route}`, request).catch(() => {});
  const hanging = await until(() => Number(readFileSync(user.path("pid"), "utf8")));
  leaving.abort();
  await until(async () => !(await processes()).some(({ pid }) => pid === hanging));
  await expectUnharmed(user, service);
});

test("a job process that died while idle is replaced", async () => {
  const user = project();
  const service = await startService(user);
  await service.post("query", { sql: "SELECT 1" });
  process.kill((await jobsOf(service))[0].pid, "SIGKILL");
  await until(() => tempFolders(user).length === 0);
  await expectUnharmed(user, service);
});
