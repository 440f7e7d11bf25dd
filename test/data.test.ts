import { readdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { countsOf } from "./support/fleet.ts";
import { project, said, until } from "./support/product.ts";
import { startRedis } from "./support/redis.ts";
import { startService, TOKEN } from "./support/service.ts";

const reader = (command, data, more = {}) => ({ name: "reader", command, data, ...more });
const sweepOf = (...solvers) => ({ problem: "custom", seeds: 2, solvers });
const valuesIn = async (user) => [...new Set((await user.results()).map(({ value }) => value))];
const env = { SWEEPLAB_TOKEN: TOKEN };

describe("data", () => {
  it("is found at its relative path, never stored or bundled, and makes new trials when it changes", async () => {
    const module =
      'import { readFileSync } from "node:fs"; const n = +readFileSync("sets/n.txt"); export default () => n;';
    const user = project({
      "a/sets/n.txt": "1234567",
      "a/m.mjs": module,
      "a/s.yaml": sweepOf(reader(["cat", "sets/n.txt"], ["sets/"], { files: ["."] }), {
        name: "module",
        module: "m.mjs",
        data: ["./sets/n.txt"],
      }),
    });
    const before = statSync(user.path("a/sets/n.txt"));
    await user.run("a/s.yaml", "--cores", 1);
    expect(await valuesIn(user)).toEqual([1234567]);
    expect(await user.query("SELECT hash FROM blobs WHERE CAST(content AS TEXT) = '1234567'")).toEqual([]);
    expect(statSync(user.path("a/sets/n.txt"))).toMatchObject({ mode: before.mode, ctimeMs: before.ctimeMs });

    await user.sweeplab("export", "s", "--format", "bundle", "--out", "bundle");
    expect(readdirSync(user.path("bundle"), { recursive: true }).join()).not.toContain("n.txt");
    expect(readFileSync(user.path("bundle/README.md"), "utf8")).toContain("the data sets (1 file)");
    expect((await user.sweeplab("verify", "s", "--db", "bundle/sweeplab.db", "--cores", 1)).exitCode).toBe(0);

    renameSync(user.path("a"), user.path("moved"));
    user.write("moved/sets/more.txt", "");
    expect(await user.run("moved/s.yaml", "--cores", 1)).toMatchObject({ ran: 2, reused: 2 });
  });

  it.each([
    [["nothing.csv"], "nothing.csv, listed under data:, is not on this host"],
    [["."], "name the files or folders in it"],
    [["sets/*.csv"], "without *"],
  ])("%j is refused", async (data, complaint) => {
    const { exitCode, stderr } = await project({ "s.yaml": sweepOf(reader(["true"], data)) }).sweeplab("run", "s.yaml");
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(complaint)]);
  });

  it("may gain a solver's cache, but not change during a run", async () => {
    const script = (last) => ["sh", "-c", `echo > sets/cache; cat sets/n; ${last}`];
    const user = project({ "sets/n": "1", "s.yaml": sweepOf(reader(script("true"), ["sets"])) });
    await user.run("s.yaml", "--cores", 2);
    expect(await user.run("s.yaml", "--cores", 1)).toMatchObject({ ran: 0, reused: 2 });
    user.write("s.yaml", sweepOf(reader(script("echo 2 > sets/n"), ["sets"])));
    expect((await user.sweeplab("run", "s.yaml", "--cores", 1)).stderr).toContain("sets/n changed during the run");
    expect(await user.results()).toEqual([]);
  });

  it("keeps away the workers whose copy is missing or differs, and may lie on workers alone", async () => {
    const redis = await startRedis();
    const user = project({ "s.yaml": sweepOf(reader(["cat", "sets/n"], ["sets"])) });
    const service = await startService(user, ["--allow-code", "--redis", redis.url, "--cores", 0]);
    const startWorker = (files) => project(files).start(["worker", "--redis", redis.url, "--allow-code", "--cores", 1]);
    const submit = () => user.start(["run", "s.yaml", "--json", "--server", service.url], { env });

    const right = startWorker({ "sets/n": "5" });
    await said(right, "is ready");
    expect(await countsOf(submit())).toMatchObject({ ran: 2, failed: 0 });
    expect(await valuesIn(user)).toEqual([5]);
    right.kill("SIGTERM");
    await right;

    // From here on the service has the data, and no worker has the same.
    user.write("sets/n", "6");
    const complaints = [
      said(startWorker({}), "it lacks the data sets"),
      said(startWorker({ "sets/n": "5" }), "sets/n differs"),
      said(startWorker({ "sets/n": "6", "sets/extra": "" }), "sets/extra differs"),
    ];
    await service.post("sweeps", { ...sweepOf(reader(["cat", "sets/n"], ["sets"])), name: "other" });
    await Promise.all(complaints);
    const sweep = await until(async () => {
      const status = await service.get("sweeps/other");
      return status.obstacles.filter((line) => line.includes("does not serve")).length === 3 && status;
    });
    expect(sweep.done).toBe(0);
  });
});
