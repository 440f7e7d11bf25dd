import { chmodSync, existsSync, readdirSync, readFileSync, renameSync, statSync, symlinkSync } from "node:fs";
import Database from "better-sqlite3";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { CLI, project, until } from "./support/product.ts";
import { cloud, smallSweep } from "./support/sweeps.ts";

const INSTANCE = {
  tasks: [{ length: 2000 }, { length: 3000 }, { length: 1000 }],
  machines: [{ mips: 1000 }, { mips: 2000 }],
};

describe("run", () => {
  it("takes the starter file to a ranking", async () => {
    const { sweeplab, write, path } = project();
    await sweeplab("init");
    write("sweep.yaml", readFileSync(path("sweep.yaml"), "utf8").replace("count: 10", "count: 2"));
    const { exitCode, stdout } = await sweeplab("run", "sweep.yaml");
    expect([exitCode, stdout]).toEqual([0, expect.stringContaining("min-min")]);
    expect(await sweeplab("init")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("exists already") });
  });

  it("runs only what is missing", async () => {
    const { run, write, sweeplab, query } = project({ "s.yaml": smallSweep() });
    const counts = { sweep: "small", failed: 0, seconds: expect.any(Number) };
    expect(await run("s.yaml")).toEqual({ ...counts, planned: 32, reused: 0, ran: 32 });
    expect(await run("s.yaml")).toEqual({ ...counts, planned: 32, reused: 32, ran: 0 });

    write("s.yaml", smallSweep({ lambda: [1.1, 1.5, 2] }));
    const { stdout, stderr } = await sweeplab("run", "s.yaml", "--json");
    expect(JSON.parse(stdout)).toMatchObject({ planned: 44, reused: 32, ran: 12 });
    expect(stderr).toContain('starting revision 2 of "small"');

    write("s.yaml", smallSweep({ lambda: [1.1, 1.5, 2], seeds: 13 }));
    expect(await run("s.yaml")).toMatchObject({ reused: 44, ran: 2 * 7 * 10 });
    write("s.yaml", smallSweep({ name: "other", instances: [cloud({ count: 2 })] }));
    expect(await run("s.yaml")).toMatchObject({ planned: 64, reused: 32, ran: 32 });
    expect(await query("SELECT name, revision, objective, direction, planned, done FROM sweeps ORDER BY 1")).toEqual([
      { name: "other", revision: 1, objective: "makespan", direction: "minimize", planned: 64, done: 64 },
      { name: "small", revision: 3, objective: "makespan", direction: "minimize", planned: 184, done: 184 },
    ]);
  });

  it("reuses a renamed instance file, and not an edited one or another budget", async () => {
    const sweep = { seeds: 2, instances: [{ file: "data/*.json" }], solvers: [{ solver: "pso" }] };
    const { run, write, path, query } = project({ "s.yaml": sweep, "data/a.json": INSTANCE });
    await run("s.yaml");
    renameSync(path("data/a.json"), path("data/b.json"));
    expect(await run("s.yaml")).toMatchObject({ reused: 2, ran: 0 });
    write("data/b.json", { ...INSTANCE, machines: [{ mips: 1000 }, { mips: 2001 }] });
    expect(await run("s.yaml")).toMatchObject({ reused: 0, ran: 2 });
    write("s.yaml", { ...sweep, budget: { evaluations: [30, 50] } });
    expect(await run("s.yaml")).toMatchObject({ reused: 0, ran: 4 });
    expect(
      await query(
        "SELECT DISTINCT instance, budget->>'evaluations' AS cap, evaluations, stopped FROM results ORDER BY 2",
      ),
    ).toEqual([
      { instance: "b.json", cap: 30, evaluations: 30, stopped: "budget" },
      { instance: "b.json", cap: 50, evaluations: 50, stopped: "budget" },
    ]);
    expect(await query("SELECT rank FROM ranking")).toEqual([{ rank: 1 }, { rank: 1 }]);
  });

  it("runs a trial once when two entries ask for it, and calls that no reuse", async () => {
    const solvers = [
      { solver: "mqhoa", params: { lambda: [1.1, 2] } },
      { solver: "mqhoa", name: "paper" },
    ];
    const sweep = (seeds) => smallSweep({ solvers, seeds, confirm: { finalists: 1, seeds: 2 } });
    const { run, query, write } = project({ "s.yaml": sweep(3) });
    expect(await run("s.yaml")).toMatchObject({ planned: 26, reused: 0, ran: 26 });
    const [{ trials, newest }] = await query("SELECT count(*) AS trials, max(id) AS newest FROM attempts");
    expect(trials).toBeLessThanOrEqual(20);

    write("s.yaml", sweep(4));
    const { reused, ran } = await run("s.yaml");
    expect(await query(`SELECT sum(trial <= ${newest}) AS reused, sum(trial > ${newest}) AS ran FROM results`)).toEqual(
      [{ reused, ran }],
    );
  });

  it("stores the same bits on any number of cores", async () => {
    const user = project({ "s.yaml": smallSweep() });
    await user.run("s.yaml", "--cores", 1, "--db", "one.db");
    await user.run("s.yaml", "--cores", 3, "--db", "three.db");
    expect(await user.results("one.db")).toHaveLength(32);
    expect(await user.results("three.db")).toEqual(await user.results("one.db"));
  });

  it.each([
    ["SIGINT", 130],
    ["SIGKILL", undefined],
  ])("finishes the job after %s", async (signal, exitCode) => {
    const solvers = [{ solver: "mqhoa", params: { lambda: 1.02, minScale: 0.15 } }];
    const user = project({ "s.yaml": { seeds: 150, instances: [cloud({ tasks: 200 })], solvers } });
    const running = user.start(["run", "s.yaml", "--cores", 1]);
    await until(() => {
      const reader = new Database(user.path("sweeplab.db"), { fileMustExist: true });
      try {
        return reader.prepare("SELECT 1 FROM results").get();
      } finally {
        reader.close();
      }
    });
    running.kill(signal);
    expect((await running).exitCode).toBe(exitCode);
    const { state, done } = await user.status();
    expect([state, done > 0 && done < 150]).toEqual(["interrupted", true]);
    expect(await user.run("s.yaml")).toMatchObject({ reused: done, ran: 150 - done });
    await user.run("s.yaml", "--db", "calm.db");
    expect(await user.results()).toEqual(await user.results("calm.db"));
  });

  it("fails a trial that outlasts its timeout, and tries it again only under a longer one", async () => {
    const endless = { solver: "pso", params: { iterations: [1, 1_000_000_000] } };
    const sweep = (timeout) => ({ seeds: 1, timeout, instances: [cloud({ tasks: 20 })], solvers: [endless] });
    const { sweeplab, run, write, query } = project({ "s.yaml": sweep(1) });
    expect(await sweeplab("run", "s.yaml")).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining("timed out after 1 s"),
    });
    expect(await query("SELECT status, value IS NULL AS empty FROM results ORDER BY 1")).toEqual([
      { status: "ok", empty: 0 },
      { status: "timeout", empty: 1 },
    ]);
    write("s.yaml", sweep(0.5));
    expect(await run("s.yaml")).toMatchObject({ reused: 2, ran: 0, failed: 1 });
    expect(await run("s.yaml", "--retry-failed")).toMatchObject({ reused: 1, ran: 1, failed: 1 });
    write("s.yaml", sweep(1.2));
    expect(await run("s.yaml")).toMatchObject({ reused: 1, ran: 1, failed: 1 });
  });
});

describe("--dry-run", () => {
  it("counts and estimates, and writes nothing", async () => {
    const { sweeplab, run, write, folder, path } = project({ "s.yaml": smallSweep() });
    const { stdout } = await sweeplab("run", "s.yaml", "--dry-run");
    expect(stdout).toMatch(/32 trials, 0 already stored, 32 to run\ntime: about .*\ndisk: about \d/);
    expect(readdirSync(folder)).toEqual(["s.yaml"]);

    await run("s.yaml");
    const before = readFileSync(path("sweeplab.db"));
    write("s.yaml", smallSweep({ lambda: [1.1, 1.5, 2] }));
    expect(await run("s.yaml", "--dry-run")).toMatchObject({ planned: 44, stored: 32, atLeast: false });
    expect(readFileSync(path("sweeplab.db")).equals(before)).toBe(true);
  });
});

describe("confirm", () => {
  it("reruns each solver's finalists on fresh seeds and held-out instances, once", async () => {
    const { run, sweeplab, query } = project({ "s.yaml": smallSweep({ test: [cloud({ tasks: 30 })] }) });
    expect(await run("s.yaml")).toMatchObject({ planned: 32 });
    const confirm = async () => JSON.parse((await sweeplab("confirm", "small", "--json")).stdout);
    // The deterministic solver's two search trials stand for themselves.
    expect(await confirm()).toMatchObject({ planned: 32 + 3 * (4 * 10 + 1), reused: 34, ran: 121 });
    expect(await confirm()).toMatchObject({ ran: 0 });
    expect(await run("s.yaml")).toMatchObject({ planned: 155, ran: 0 });

    const finalists = await query(
      "SELECT DISTINCT params FROM results WHERE stage = 'confirm' AND solver = 'mqhoa' ORDER BY 1",
    );
    const best = "SELECT params FROM ranking WHERE stage = 'search' AND solver = 'mqhoa' ORDER BY rank LIMIT 3";
    expect(finalists).toEqual(await query(`SELECT * FROM (${best}) ORDER BY 1`));
    const reused = "SELECT DISTINCT solver FROM results WHERE stage = 'confirm' AND seed <= 3";
    expect(await query(reused)).toEqual([{ solver: "min-min" }]);
    expect(await query("SELECT DISTINCT stage FROM results WHERE held_out")).toEqual([{ stage: "confirm" }]);
  });

  it("takes the finalists of each entry under each budget from its own ranking", async () => {
    const solvers = ["ga", "pso"].map((solver) => ({ solver, params: { population: [4, 6, 8, 10, 12] } }));
    const changes = { solvers, budget: { evaluations: [20, 200] }, confirm: { finalists: 2, seeds: 2 } };
    const { run, query } = project({ "s.yaml": smallSweep(changes) });
    expect(await run("s.yaml")).toMatchObject({ ran: 2 * 2 * 2 * (5 * 3 + 2 * 2) });
    expect(await run("s.yaml")).toMatchObject({ ran: 0 });
    const places = `SELECT *, row_number() OVER (PARTITION BY solver, budget ORDER BY rank) AS place
      FROM ranking WHERE stage = 'search'`;
    expect(await query("SELECT configuration FROM ranking WHERE stage = 'confirm' ORDER BY 1")).toEqual(
      await query(`SELECT configuration FROM (${places}) WHERE place <= 2 ORDER BY 1`),
    );
  });
});

describe("reading results", () => {
  it("gives every view the columns of the contract", async () => {
    const { run, query } = project({ "s.yaml": smallSweep() });
    await run("s.yaml");
    const columnsOf = async (view) => Object.keys((await query(`SELECT * FROM ${view} LIMIT 1`))[0]).join(" ");
    const results =
      "trial sweep stage configuration solver params budget instance group held_out tasks machines seed status stopped " +
      "value makespan mean_completion weighted_completion mean_response imbalance load_ratio count_deviation " +
      "utilisation cost energy lower_bound gap metrics evaluations iterations seconds worker error";
    expect(await columnsOf("results")).toBe(`${results} position steps features`);
    expect(await columnsOf("history")).toBe(`${results} revision version finished_at position steps features`);
    expect(await columnsOf("ranking")).toBe(
      "sweep stage rank configuration solver params budget score instances failed",
    );
    expect(await columnsOf("sweeps")).toBe("name revision objective direction planned done definition");
    expect(await columnsOf("summary")).toMatch(
      /^sweep stage configuration .* trials failed mean sd best worst features$/,
    );
    expect(
      await query("SELECT count(*) AS wrong FROM results WHERE gap < 0 OR gap <> makespan / lower_bound - 1"),
    ).toEqual([{ wrong: 0 }]);
  });

  it("refuses SQL that would write, and helps with a wrong name", async () => {
    const { run, sweeplab, query, path } = project({ "s.yaml": smallSweep() });
    await run("s.yaml");
    const writes = [
      "DELETE FROM attempts RETURNING id",
      "DROP VIEW results",
      "VACUUM INTO 'x.db'",
      "ATTACH 'x.db' AS x",
      "SELECT 1; DELETE FROM attempts",
    ];
    for (const sql of writes) expect((await sweeplab("query", sql)).exitCode).toBe(2);
    expect([await query("SELECT count(*) AS n FROM results"), existsSync(path("x.db"))]).toEqual([[{ n: 32 }], false]);
    expect((await sweeplab("query", "SELECT * FROM result")).stderr).toContain("did you mean results?");
    expect((await sweeplab("query", "SELECT lambda FROM results")).stderr).toContain("params->>'name'");
    expect((await sweeplab("query", "SELECT '=1+1' AS a, -1 AS b, NULL AS c", "--format", "csv")).stdout).toBe(
      "a,b,c\n'=1+1,-1,",
    );
    expect(await query("SELECT 1 AS a WHERE 0")).toEqual([]);
  });

  it("exports flat CSV, traces, and a database that stands alone", async () => {
    const user = project({ "s.yaml": smallSweep(), "t.yaml": smallSweep({ name: "other", seeds: 4 }) });
    await user.run("t.yaml");
    await user.run("s.yaml");
    const [header, ...lines] = (await user.sweeplab("export", "small")).stdout.split("\n");
    expect(header.split(",")).toEqual(
      expect.arrayContaining(["solver", "lambda", "population", "params.iterations", "gap"]),
    );
    expect(lines).toHaveLength(32);

    await user.sweeplab("export", "small", "--traces", "--out", "traces.csv");
    const points = readFileSync(user.path("traces.csv"), "utf8").trim().split("\n").slice(1);
    const lastValues = new Map(
      points.map((line) => line.split(",")).map((cells) => [Number(cells[0]), Number(cells.at(-1))]),
    );
    const stored = await user.query("SELECT trial, value FROM results WHERE sweep = 'small' AND solver <> 'min-min'");
    expect(stored.map(({ trial }) => lastValues.get(trial))).toEqual(stored.map(({ value }) => value));

    await user.sweeplab("export", "small", "--format", "sqlite", "--out", "alone.db");
    expect(await user.results("alone.db")).toEqual((await user.results()).filter(({ sweep }) => sweep === "small"));
    expect(await user.run("s.yaml", "--db", "alone.db")).toMatchObject({ reused: 32, ran: 0 });
    for (const format of ["csv", "sqlite"]) {
      expect((await user.sweeplab("export", "small", "--format", format, "--out", "sweeplab.db")).exitCode).toBe(2);
    }
    expect((await user.sweeplab("report", "small", "--out", "absent/r.md")).stderr).toContain("folder does not exist");
  });

  it("writes through a link or a pipe, and keeps a private file private", async () => {
    const { run, sweeplab, path } = project({ "s.yaml": smallSweep(), "private.csv": "" });
    await run("s.yaml");
    const { stdout: csv } = await sweeplab("export", "small");
    chmodSync(path("private.csv"), 0o600);
    symlinkSync("private.csv", path("link.csv"));
    await sweeplab("export", "small", "--out", "link.csv");
    expect(readFileSync(path("private.csv"), "utf8").trim()).toBe(csv);
    expect(statSync(path("private.csv")).mode & 0o777).toBe(0o600);

    await execa("mkfifo", [path("pipe")]);
    const [{ stdout }] = await Promise.all([
      execa("cat", [path("pipe")]),
      sweeplab("export", "small", "--out", "pipe"),
    ]);
    expect([stdout, statSync(path("pipe")).isFIFO()]).toEqual([csv, true]);
  });

  it("keeps a shared file shared, a link to a new file a link, and what a redirected stream holds", async () => {
    const { run, sweeplab, path } = project({ "s.yaml": smallSweep(), "shared.csv": "", log: "before\n" });
    await run("s.yaml");
    const { stdout: csv } = await sweeplab("export", "small");
    chmodSync(path("shared.csv"), 0o666);
    await sweeplab("export", "small", "--out", "shared.csv");
    expect(statSync(path("shared.csv")).mode & 0o777).toBe(0o666);

    symlinkSync("new.csv", path("link.csv"));
    await sweeplab("export", "small", "--out", "link.csv");
    expect(readFileSync(path("new.csv"), "utf8").trim()).toBe(csv);

    const script = '"$0" "$1" export small --out /dev/fd/3 3>> log';
    await execa("sh", ["-c", script, process.execPath, CLI], { cwd: path(".") });
    expect(readFileSync(path("log"), "utf8").trim()).toBe(`before\n${csv}`);
  });

  it("lists solvers and their parameters", async () => {
    const { sweeplab } = project();
    expect((await sweeplab("solvers")).stdout).toMatch(/fcfs.*min-min.*mqhoa.*pso/s);
    expect((await sweeplab("solvers", "mqhoa")).stdout).toMatch(/lambda +1\.1 +a number above 1/);
  });
});
