import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { project, said, until } from "./support/product.ts";
import { startRedis } from "./support/redis.ts";
import { isFinished, startService, TOKEN } from "./support/service.ts";
import { customSweep, endlessSweep, gridSweep } from "./support/sweeps.ts";

const instance = (length) => ({
  tasks: [{ length }, { length: 7 }, { length: 9 }],
  machines: [{ mips: 1 }, { mips: 2 }],
});
const hasRun = ({ ran }) => ran > 0;

describe("the API", () => {
  test("runs a submitted sweep, and serves its results in every form", async () => {
    const { post, get, call, when } = await startService(project());
    const submitted = await post("sweeps", gridSweep("small"));
    expect(submitted).toMatchObject({ status: 200, body: { name: "small", revision: 1, planned: 24 } });
    const events = (await get("sweeps/small/events")).trim().split("\n\n");
    expect(JSON.parse(events.at(-1).replace("data: ", ""))).toMatchObject({ state: "finished", done: 24, failed: 0 });
    expect(await get("sweeps")).toMatchObject([{ name: "small", state: "finished", planned: 24, done: 24 }]);

    const pages = [await get("sweeps/small/results?limit=20"), await get("sweeps/small/results?limit=20&offset=20")];
    expect(pages.map(({ hasMore }) => hasMore)).toEqual([true, false]);
    const rows = pages.flatMap((page) => page.rows);
    expect(new Set(rows.map(({ trial }) => trial)).size).toBe(24);
    const [worst] = (await get("sweeps/small/results?sort=value&order=desc&limit=1")).rows;
    expect(worst.value).toBe(Math.max(...rows.map(({ value }) => value)));
    expect((await get("sweeps/small/results?sort=value&offset=20")).rows).toEqual(
      rows.toSorted((a, b) => a.value - b.value || a.trial - b.trial).slice(20),
    );
    expect(await get(`trials/${worst.trial}`)).toMatchObject({ ...worst, hasChart: true, isResult: true });
    expect(await get(`trials/${worst.trial}/gantt`)).toMatch(/^<svg.*ends at/s);

    const { figures } = await get("sweeps/small/report");
    const [cell] = figures.find(({ kind }) => kind === "heat-map").cells;
    const inCell = (await get(`sweeps/small/results?configurations=${cell.configurations}`)).rows;
    expect(inCell).toHaveLength(6);
    expect((100 * inCell.reduce((sum, { gap }) => sum + gap, 0)) / 6).toBeCloseTo(cell.value);
    for (const [format, start] of Object.entries({
      html: /^<!doctype/,
      latex: /\\begin/,
      markdown: /^# /,
      text: /^small/,
    })) {
      expect(await get(`sweeps/small/report?format=${format}`)).toMatch(start);
    }
    const { headers } = await call("GET", "sweeps/small/overview");
    expect(
      (await call("GET", "sweeps/small/overview", undefined, { "If-None-Match": headers.get("ETag") })).status,
    ).toBe(304);

    expect((await post("sweeps", gridSweep("small"))).body.revision).toBe(1);
    expect(await when("small", isFinished)).toMatchObject({ done: 24, ran: 0 });
  });

  test("describes itself, and explains bad requests", async () => {
    const { get, post, call } = await startService(project());
    const { paths, components } = await get("openapi.json");
    expect(Object.keys(paths)).toEqual(
      expect.arrayContaining(["/api/sweeps", "/api/sweeps/{sweep}/pause", "/api/query"]),
    );
    expect(components.schemas.SweepFile.anyOf[0].properties).toHaveProperty("solvers");

    await post("sweeps", gridSweep("small"));
    const refusals = [
      [call("GET", "sweeps/smal"), 404, "did you mean small?"],
      [call("GET", "sweeps/small@2/report"), 404, "no revision 2"],
      [call("GET", "trials/999"), 404, "no trial 999"],
      [call("GET", "sweeps/small/results?limit=5000"), 400, "limit"],
      [call("GET", "sweeps/small/results?sort=valu"), 400, "did you mean value?"],
      [post("sweeps", "seeds: 2\nsolvers: [{solver: mqoha}]\ninstances: [{file: a}]"), 400, "sweep.yaml:2: "],
      [post("sweeps", "x", { "Content-Type": "multipart/form-data; boundary=y" }), 400, "multipart"],
      [post("query", "{", { "Content-Type": "application/json" }), 400, "JSON"],
      [post("query", "SELECT 1"), 415, "application/json"],
    ];
    for (const [answer, status, words] of refusals) {
      expect(await answer).toMatchObject({ status, body: { error: expect.stringContaining(words) } });
    }
  });

  test("pauses, resumes, cancels and replaces, while a small sweep gets its turn", async () => {
    const user = project();
    const { post, get, when } = await startService(user);
    await post("sweeps", endlessSweep("long"));
    await post("sweeps", gridSweep("small", 1));
    await when("small", isFinished);
    expect(await when("long", hasRun)).toMatchObject({ state: "running", runBy: "service" });
    expect((await get("workers")).workers).toMatchObject([{ cores: 1, sweeps: ["long"] }]);

    const paused = (await post("sweeps/long/pause")).body;
    expect(paused.state).toBe("paused");
    expect(await user.status()).toMatchObject({ name: "long", state: "paused", done: paused.done });
    expect((await post("sweeps/long/resume")).body.state).toBe("running");
    await when("long", ({ done }) => done > paused.done);
    expect((await post("sweeps/small/pause")).status).toBe(409);

    expect(await post("sweeps", gridSweep("long"))).toMatchObject({
      status: 409,
      body: { error: expect.stringContaining("different sweep") },
    });
    expect((await post("sweeps?replace=true", { ...gridSweep("long"), seeds: 0 })).status).toBe(400);
    expect((await get("sweeps/long")).state).toBe("running");
    expect((await post("sweeps?replace=true", { ...endlessSweep("long"), seeds: 99_999 })).body.revision).toBe(2);
    expect((await get("sweeps/long@1")).state).toBe("cancelled");
    await post("sweeps/long/pause");
    expect((await post("sweeps/long/cancel")).body.state).toBe("cancelled");
  });

  test.each(["SIGKILL", "SIGTERM"])("carries on after %s with what was running, and only that", async (signal) => {
    const user = project();
    const first = await startService(user);
    await first.post("sweeps", endlessSweep("paused"));
    await first.post("sweeps/paused/pause");
    await first.post("sweeps", endlessSweep("long"));
    const before = await first.when("long", hasRun);
    first.child.kill(signal);
    expect((await first.child).exitCode).toBe(signal === "SIGTERM" ? 0 : undefined);

    const second = await startService(user);
    expect(await second.when("long", hasRun)).toMatchObject({ state: "running", runBy: "service" });
    expect((await second.get("sweeps/long")).done).toBeGreaterThan(before.done);
    expect((await second.get("sweeps/paused")).state).toBe("paused");
    const third = await user.sweeplab("serve", "--port", 0);
    expect(third).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("another sweeplab serve") });
  });

  test("answers after a restart while it still probes a sweep's stored results", async () => {
    const user = project();
    // A trial waits while a file has its seed.
    const code = `import { existsSync } from "node:fs";
      import { setTimeout } from "node:timers/promises";
      export default async ({ seed }) => {
        while (existsSync(${JSON.stringify(user.path("hold"))} + seed)) await setTimeout(20);
        return seed;
      };`;
    const form = new FormData();
    const sweep = customSweep([{ name: "held", module: "held.mjs" }], { seeds: 2 });
    form.append("sweep", new Blob([JSON.stringify(sweep)]), "held.yaml");
    form.append("file", new Blob([code]), "held.mjs");
    user.write("hold2", "");
    const first = await startService(user, ["--allow-code", "--cores", 2]);
    await first.post("sweeps", form);
    await first.when("held", ({ done }) => done === 1);
    first.child.kill("SIGTERM");
    await first.child;

    user.write("hold1", "");
    const second = await startService(user, ["--allow-code"]);
    expect(await second.get("sweeps/held")).toMatchObject({ state: "running", runBy: "service", done: 1 });
    for (const seed of [1, 2]) rmSync(user.path(`hold${seed}`));
    expect(await second.when("held", isFinished)).toMatchObject({ done: 2, failed: 0 });
    second.child.kill("SIGTERM");
    expect((await second.child).stderr).toContain("probing 1 of its stored trials");
  });

  test("replaces a coordinating process that dies", async () => {
    const { post, when } = await startService(project());
    await post("sweeps", endlessSweep("long"));
    // Its worker's name holds its process id.
    const [{ name }] = (await when("long", hasRun)).workers;
    process.kill(Number(name.split("-").at(-2)), "SIGKILL");
    const after = await when("long", (sweep) => hasRun(sweep) && sweep.workers[0] && sweep.workers[0].name !== name);
    expect(after.state).toBe("running");
  });

  test("shows a sweep that `run` started, and can take it over once that has gone", async () => {
    const user = project({ "long.yaml": endlessSweep("long") });
    const { post, get, when } = await startService(user);
    const command = user.start(["run", "long.yaml", "--cores", 1]);
    expect((await when("long", hasRun)).runBy).toBe("command");
    expect((await get("workers")).workers).toHaveLength(2);
    expect((await post("sweeps/long/pause")).status).toBe(409);
    command.kill("SIGKILL");
    const { done } = await when("long", ({ state }) => state === "interrupted");
    expect(await user.query("SELECT count(*) AS done FROM results")).toEqual([{ done }]);
    expect((await post("sweeps/long/resume")).body).toMatchObject({ state: "running", runBy: "service" });
  });

  test("leaves the work to workers on Redis, and lists them while idle", async () => {
    const [user, redis] = [project(), await startRedis()];
    const { post, get, when } = await startService(user, ["--redis", redis.url, "--cores", 0]);
    await post("sweeps", gridSweep("small"));
    await when("small", ({ obstacles }) => /waiting for a worker/.test(obstacles[0]));
    user.start(["worker", "--redis", redis.url, "--cores", 1]);
    expect((await when("small", isFinished)).done).toBe(24);
    await until(async () => (await get("workers")).workers.length === 1);
    expect(await get("workers")).toMatchObject({ usesRedis: true, workers: [{ sweeps: [] }] });
  });

  test("takes instance files in a form, and matches globs among them", async () => {
    const { post, get, when } = await startService(project());
    const form = new FormData();
    form.append("sweep", new Blob(["instances: [{file: ./data/*.json}]\nsolvers: [{solver: fcfs}]"]), "mine.yaml");
    for (const [length, path] of ["data/a.json", "data/ü b.json", "other/c.json"].entries()) {
      form.append("file", new Blob([JSON.stringify(instance(length + 1))]), path);
    }
    await post("sweeps", form);
    await when("mine", isFinished);
    expect((await get("sweeps/mine/results")).rows.map((row) => row.instance)).toEqual(["a.json", "ü b.json"]);
  });
});

describe("--server", () => {
  test("prints what the same commands print on the database itself", async () => {
    const [host, laptop] = [project(), project({ "data/a.json": instance(1), "data/b.json": instance(2) })];
    const solvers = [...gridSweep("").solvers, { solver: "fcfs" }];
    const sweep = {
      ...gridSweep("a b?"),
      solvers,
      instances: [{ file: "../data/a*" }, { file: laptop.path("data/b*") }],
    };
    laptop.write("sweeps/sweep.yaml", sweep);
    const { url } = await startService(host);
    const remotely = (...args) => laptop.start([...args, "--server", url], { env: { SWEEPLAB_TOKEN: TOKEN } });
    const counts = async (...flags) =>
      JSON.parse((await remotely("run", "sweeps/sweep.yaml", "--json", ...flags)).stdout);

    expect(await counts("--dry-run")).toMatchObject({ planned: 26, stored: 0, cores: 1 });
    expect(await counts()).toMatchObject({ sweep: "a b?", planned: 26, reused: 0, ran: 26, failed: 0 });
    for (const args of [
      ["status"],
      ["query", "SELECT * FROM ranking"],
      ["report", "a b?", "--by", "instance", "--margin", "1%", "--format", "html"],
      ["report", "a b?", "--aggregate", "geomean", "--control", "fcfs", "--minimize"],
      ["export", "a b?", "--traces"],
    ]) {
      const [there, here] = await Promise.all([remotely(...args), host.sweeplab(...args)]);
      expect(there).toMatchObject({ exitCode: 0, stdout: here.stdout });
    }
    await remotely("export", "a b?", "--format", "sqlite", "--out", "copy.db");
    expect(await laptop.results("copy.db")).toEqual(await host.results());

    laptop.write("sweeps/sweep.yaml", { ...sweep, seeds: 4 });
    expect(await remotely("run", "sweeps/sweep.yaml")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("--replace"),
    });
    expect(await counts("--replace")).toMatchObject({ planned: 34, reused: 26, ran: 8 });
    expect(await remotely("status", "--db", "x.db")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("its own --db"),
    });
  });

  test("leaves a sweep running when the user leaves, and says when the service has gone", async () => {
    const laptop = project({ "long.yaml": endlessSweep("long") });
    const { link, get, child } = await startService(project(), [], { env: {} });
    const command = laptop.start(["run", "long.yaml", "--server", link]);
    await said(command, "submitted");
    command.kill("SIGINT");
    expect(await command).toMatchObject({ exitCode: 130, stderr: expect.not.stringContaining(link.hash) });
    expect((await get("sweeps/long")).state).toBe("running");

    child.kill();
    await child;
    expect(await laptop.sweeplab("status", "--server", link)).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("cannot reach"),
    });
  });

  test("uploads a user's own solvers to a service that allows code, and reports their failures", async () => {
    const laptop = project({
      "lib/half.ts": "export const half = (x: number) => x / 2;",
      "mine.ts": `import { half } from "./lib/half";
        export default ({ params }) => {
          if (params.x === 4 || process.env.SWEEPLAB_TOKEN) throw new Error("no fours");
          return half(params.x);
        };`,
      "run.sh": "cat lib/answer.txt",
      "lib/answer.txt": "7",
      "own.yaml": {
        problem: "custom",
        seeds: 1,
        solvers: [
          { name: "mine", module: "./mine.ts", params: { x: [2, 4] } },
          { name: "script", command: ["sh", "run.sh"], files: ["lib/*.txt"] },
        ],
      },
    });
    const { url, get } = await startService(project(), ["--allow-code"]);
    const outcome = await laptop.start(["run", "own.yaml", "--server", url], { env: { SWEEPLAB_TOKEN: TOKEN } });
    expect(outcome).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/1 × mine: .*no fours/) });
    expect((await get("sweeps/own/results?sort=value")).rows.map(({ value }) => value)).toEqual([1, 7, null]);
  });
});
