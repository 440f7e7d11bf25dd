import { chmodSync, existsSync, readFileSync, rmSync, utimesSync } from "node:fs";
import Database from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { project, said, until } from "../support/product.ts";
import { startRedis } from "../support/redis.ts";
import { startService, TOKEN } from "../support/service.ts";
import { customSweep, smallSweep } from "../support/sweeps.ts";

/** A project whose sweep has one entry. In it and in `files`, @ stands for the project's folder. */
function sweepOf(entry, files = {}, rest = {}) {
  const user = project();
  const write = (name, content) => {
    user.write(name, (typeof content === "string" ? content : JSON.stringify(content)).replaceAll("@", user.folder));
    if (String(content).startsWith("#!")) chmodSync(user.path(name), 0o755);
  };
  const define = (changes = {}, name = "s.yaml") =>
    write(name, customSweep([{ name: "mine", ...entry }], { seeds: 2, ...rest, ...changes }));
  for (const [name, content] of Object.entries(files)) write(name, content);
  define();
  /** Gives how many trials ran, or the message with which it stopped. */
  async function run(env = {}, ...flags) {
    const filled = Object.entries(env).map(([name, value]) => [name, String(value).replaceAll("@", user.folder)]);
    const args = flags[0]?.startsWith("-") === false ? flags : ["run", "s.yaml", ...flags];
    const { exitCode, stdout, stderr } = await user.start([...args, "--json"], { env: Object.fromEntries(filled) });
    return exitCode === 0 ? JSON.parse(stdout).ran : stderr;
  }
  const values = async () =>
    (await user.query("SELECT DISTINCT value FROM results ORDER BY 1")).map(({ value }) => value);
  return { ...user, write, define, run, values };
}

const sh = (script, more = {}) => ({ command: ["sh", "-c", script], ...more });
const stopsFor = (cause) => expect.stringMatching(new RegExp(`${cause}[^]*--fresh[^]*--reuse`));

describe("what the sweep file names is fingerprinted", () => {
  test.each([
    ["a word", { command: ["cat", "@/d/n"] }],
    ["an option", { command: ["sh", "-c", 'cat "$(echo $0 | cut -c 5-)"', "--n=@/d/n"] }],
    ["a folder in a longer word", sh("cd '@/d' && cat n")],
    ["a pattern with a placeholder", sh("cat @/d/n*; true @/d/{seed}.txt")],
    ["a parameter", { command: ["cat", "{data}"], params: { data: "@/d/n" } }],
    ["a relative path in place", sh("cat d/n", { inPlace: true })],
    ["a module's parameter", { module: "read.mjs", params: { data: "@/d/n" } }],
  ])("in %s", async (_, entry) => {
    const read = 'import { readFileSync } from "node:fs"; export default ({ params }) => +readFileSync(params.data);';
    const user = sweepOf(entry, { "d/n": "1", "read.mjs": read });
    expect(await user.run()).toBe(2);
    user.write("d/n", "1");
    expect(await user.run()).toBe(0);
    user.write("d/n", "2");
    expect([await user.run(), await user.values()]).toEqual([2, [2]]);
    user.write("d/n", "1");
    expect([await user.run(), await user.values()]).toEqual([0, [1]]);
  });

  test("as a program in a bin folder, whose identity is the same in another database", async () => {
    const user = sweepOf({ command: ["@/build/bin/solver"] }, { "build/bin/solver": "#!/bin/sh\necho 1" });
    await user.run();
    user.write("build/bin/solver", "#!/bin/sh\necho 2");
    expect([await user.run(), await user.values()]).toEqual([2, [2]]);
    await user.run({}, "--db", "other.db");
    expect(await user.results("other.db")).toEqual(await user.results());
  });

  test.each([
    ["an instance", { command: ["cat", "{instance}"] }, { instances: ["@/d/a", "@/d/b"] }],
    ["an instance within a word", { command: ["cat", "@/d/{instance}"] }, { instances: ["a", "b"] }],
    ["a choice", { command: ["cat", "@/d/{set}"], params: { set: ["a", "b"] } }, {}],
  ])("as %s, whose edit reruns only its own trials", async (_, entry, rest) => {
    const user = sweepOf(entry, { "d/a": "1", "d/b": "2" }, rest);
    expect(await user.run()).toBe(4);
    user.write("d/b", "3");
    expect([await user.run(), await user.values()]).toEqual([2, [1, 3]]);
  });

  test("as an irace instance file", async () => {
    const user = sweepOf(
      {},
      {
        "scenario.txt": 'trainInstancesDir = "in"\nmaxExperiments = 30',
        "parameters.txt": 'x "--x " c (a, b)',
        "target-runner": '#!/bin/sh\ncat "$4"',
        "in/a": "1",
        "in/b": "2",
      },
    );
    const run = () => user.run({}, "run", "scenario.txt");
    const storedOn = async (name) =>
      (await user.query(`SELECT trial FROM results WHERE instance = 'in/${name}'`)).map(({ trial }) => trial);
    await run();
    const before = await storedOn("a");
    user.write("in/b", "3");
    await run();
    expect(await user.values()).toEqual([1, 3]);
    expect(await storedOn("a")).toEqual(expect.arrayContaining(before));
    user.write("in/c", "4");
    await run();
    expect(await user.values()).toEqual([1, 3, 4]);
    expect((await storedOn("a")).some((trial) => before.includes(trial))).toBe(true);
    expect(await run()).toBe(0);
  });

  test("and `confirm` stops at a change, until it is accepted", async () => {
    const user = sweepOf({ command: ["cat", "@/n"] }, { n: "1" });
    await user.run();
    user.write("n", "2");
    expect(await user.run({}, "confirm", "s")).toEqual(stopsFor("/n changed"));
    expect(await user.run({}, "confirm", "s", "--reuse")).toBe(10);
    expect(await user.run()).toBe(0);
  });
});

describe("a file that only some trials are given", () => {
  // Each solver adds its process id, so that no probe can tell whether it has changed.
  const params = { algo: ["a", "b"], x: [1, 2] };
  const calling = { command: ["sh", "call.sh", "{algo}", "{x}"], inPlace: true, params };
  const program = (value) => `#!/bin/sh\necho ${value}.$$`;
  const python = `import os\ndef solve(*_, **__): return float(open("@/d/a.txt").read()) + os.urandom(1)[0] / 256 + os.getpid() / 1e9`;
  const module = 'import fs from "node:fs"; export default () => +fs.readFileSync("@/d/a.txt") + Math.random();';
  const scripts = { "call.sh": "./a", "folder.sh": "echo $(cat d/a.*).$$" };
  const data = { params: { data: ["@/d/a.txt", "@/d/b.txt"] } };
  const searching = (strategy) => ({ search: { strategy, trials: 16 } });

  test.each([
    ["a grid", calling, {}, "a"],
    ...["random", "tpe", "race", "auto"].map((strategy) => [strategy, calling, searching(strategy), "a"]),
    ["a module", { module: "m.mjs", ...data }, {}, "d/a.txt"],
    ["a Python function", { python: "m.py:solve", ...data }, {}, "d/a.txt"],
    ["an instance", { command: ["sh", "run.sh", "{instance}"] }, { instances: ["@/d/a.txt", "@/d/b.txt"] }, "d/a.txt"],
    ["a folder", { command: ["sh", "folder.sh", "{set}"], inPlace: true, params: { set: ["d", "e"] } }, {}, "d/a.txt"],
  ])("stops the run if the code names it too: %s", async (_, entry, rest, edited) => {
    const code = { a: program(1), "m.mjs": module, "m.py": python, "run.sh": "echo $(cat @/d/a.txt).$$" };
    const user = sweepOf(entry, { ...code, ...scripts, "d/a.txt": "1", "d/b.txt": "1" }, rest);
    expect(await user.run()).toBeGreaterThan(0);
    user.write(edited, edited === "a" ? program(2) : "2");
    expect(await user.run()).toEqual(stopsFor(`${edited} changed since they were stored`));
  });

  test("reruns only those if nothing else names it", async () => {
    const named = (value) => `${program(value)} # usage: a`;
    const user = sweepOf({ command: ["./{algo}", "{x}"], inPlace: true, params }, { a: named(1), b: program(1) });
    expect(await user.run()).toBe(8);
    user.write("a", named(2));
    expect(await user.run()).toBe(4);
  });
});

describe("a solver's outputs are no change", () => {
  test.each([
    ["a new file", 'date +%N >> "$0"', "@/log", {}],
    ["a file that was there", 'date +%N >> "$0"', "@/log", { log: "old" }],
    [
      "files named by the seed",
      'date +%N > "$0/seed-{seed}.txt"',
      "@/d",
      { "d/seed-1.txt": "old", "d/seed-2.txt": "old" },
    ],
    ["new files beside an input", 'mktemp -p "$0" > /dev/null', "@/d", {}],
  ])("%s", async (_, script, path, files) => {
    const user = sweepOf({ command: ["sh", "-c", `${script}; cat @/d/n`, path] }, { "d/n": "1", ...files });
    expect([await user.run(), await user.run(), await user.run()]).toEqual([2, 0, 0]);
    rmSync(`${user.folder}-cache`, { recursive: true });
    user.define({ seeds: 3 });
    expect(await user.run()).toBe(1);
    user.write("d/n", "2");
    expect([await user.run(), await user.run(), await user.values()]).toEqual([3, 0, [2]]);
  });

  test("nor are its timings, the database, reports or the sweep file in a named folder", async () => {
    const user = sweepOf(sh('cd @; echo "{\\"value\\": $(cat n), \\"took\\": 1$(date +%N)}"'), { n: "1" });
    await user.run();
    await user.sweeplab("report", "s", "--out", "report.html");
    user.define({ seeds: 3 });
    expect(await user.run({ UNRELATED: 1 })).toBe(1);
  });

  test("also after a kill", async () => {
    const script = "date +%N >> $0; [ {seed} = 1 ] || until [ -e @/gate ]; do sleep 0.05; done; echo 1";
    const user = sweepOf({ command: ["sh", "-c", script, "@/log"] }, { log: "old" });
    const first = user.start(["run", "s.yaml", "--cores", 1]);
    await until(async () => (await user.values()).length > 0);
    user.write("gate", "");
    first.kill("SIGKILL");
    await first;
    expect(await user.run()).toBeLessThan(2);
  });
});

describe("no probe replaces what a solver saves", () => {
  const script = (path) => ({ "save.sh": `date +%N > ${path}; echo 1`, "out/notes": "x" });
  const entry = { command: ["sh", "save.sh", "{seed}"] };
  test.each([
    ["at a path that its code completes", entry, script("@/out/model-$1"), ""],
    [
      "over the files of another database",
      entry,
      { ...script("@/out/model-$1"), "out/model-1": "", "out/model-2": "" },
      "",
    ],
    ["in a named folder", sh("cd @/out; date +%N > model-{seed}; echo 1"), { "out/notes": "x" }, ""],
    ["where only `outputs` tells", { ...entry, outputs: ["@/out"] }, script("$(echo @)/out/model-$1"), ""],
    ["when no run recorded it", entry, script("@/out/model-$1"), "DELETE FROM entry_evidence"],
  ])("%s", async (_, entry, files, statement) => {
    const user = sweepOf(entry, files);
    const models = () => [1, 2].map((seed) => readFileSync(user.path(`out/model-${seed}`), "utf8"));
    await user.run();
    edit(user, statement);
    const saved = models();
    expect(await user.run()).toBe(0);
    expect(await user.run({ MODE: 1 })).toEqual(stopsFor("MODE changed.*could overwrite"));
    expect([await user.run({ MODE: 1 }, "--reuse"), models()]).toEqual([0, saved]);
  });
});

const PYTHON = { command: ["python3", "-B", "main.py"] };
const LIBRARY = { "main.py": "import mylib\nprint(mylib.N)", "lib/mylib/__init__.py": "N = 1" };

describe("what the sweep file cannot name stops the run", () => {
  test.each([
    ["the variable N", sh("echo $N"), {}, { N: 1 }, {}, { N: 2 }],
    ["mylib/__init__.py", PYTHON, LIBRARY, { PYTHONPATH: "@/lib" }, { "lib/mylib/__init__.py": "N = 2" }, {}],
    [
      "the program tool",
      { command: ["tool"] },
      { "bin/tool": "#!/bin/sh\necho 1" },
      { PATH: `@/bin:${process.env.PATH}` },
      { "bin/tool": "#!/bin/sh\necho 2" },
      {},
    ],
    [
      "gave 1, and now gives 2",
      { command: ["sh", "find.sh"] },
      { "find.sh": "cat $(echo @)/n", n: "1" },
      {},
      { n: "2" },
      {},
    ],
  ])("%s", async (cause, entry, files, env, edits, newEnv) => {
    const user = sweepOf(entry, files);
    expect([await user.run(env), await user.run(env)]).toEqual([2, 0]);
    for (const [name, content] of Object.entries(edits)) user.write(name, content);
    const changed = { ...env, ...newEnv };
    expect(await user.run(changed)).toEqual(stopsFor(cause));
    expect(await user.query("SELECT count(*) AS rows, max(revision) AS revision FROM history")).toEqual([
      { rows: 2, revision: 1 },
    ]);
    expect([await user.run(changed, "--fresh"), await user.run(changed), await user.values()]).toEqual([2, 0, [2]]);
  });

  test("also when only another metric differs, unless that is named like a timing", async () => {
    const printing = (rate, time) => JSON.stringify({ value: 1, error_rate: rate, fitTime: time, epoch_s: time });
    const user = sweepOf({ command: ["sh", "find.sh"] }, { "find.sh": "cat $(echo @)/n", n: printing(1, 1) });
    await user.run();
    user.write("n", printing(1, 2));
    expect(await user.run()).toBe(0);
    user.write("n", printing(2, 2));
    expect(await user.run()).toEqual(stopsFor("gave the error_rate 1, and now gives 2"));
  });

  test("for another sweep and for more seeds too, and --reuse is remembered until the next change", async () => {
    const user = sweepOf({ command: ["printenv", "XDG_N"] });
    await user.run({ XDG_N: 1 });
    user.define({ seeds: 3 }, "other.yaml");
    expect(await user.run({ XDG_N: 2 }, "run", "other.yaml")).toEqual(stopsFor("now gives 2"));
    expect([await user.run({ XDG_N: 2 }, "--reuse"), await user.run({ XDG_N: 2 }), await user.values()]).toEqual([
      0,
      0,
      [1],
    ]);
    expect(await user.run({ XDG_N: 3 })).toEqual(stopsFor("gave 1, and now gives 3"));
    expect(await user.run({ XDG_N: 1 })).toBe(0);
  });

  test("undoing a change that --reuse accepted is no change, unless trials ran in between", async () => {
    const user = sweepOf(sh("echo 1$N"));
    expect([await user.run(), await user.run({ N: 2 }, "--reuse"), await user.run()]).toEqual([2, 0, 0]);
    user.define({ seeds: 3 });
    expect([await user.run({ N: 2 }, "--reuse"), await user.run()]).toEqual([1, stopsFor("the variable N changed")]);
  });

  test("and a dry run, and neither runs the solver", async () => {
    const user = sweepOf(sh("echo >> @/calls; echo 1$N"));
    await user.run();
    for (const flags of [[], ["--dry-run"]])
      expect(await user.run({ N: 2 }, ...flags)).toEqual(stopsFor("the variable N changed"));
    expect(readFileSync(user.path("calls"), "utf8")).toBe("\n\n");
    expect((await user.sweeplab("run", "s.yaml")).stderr).toContain("mine: probing 2 of its stored trials");
  });

  test("a solver that does not repeat itself is judged by its surroundings, whose values are not stored", async () => {
    const user = sweepOf(sh("date +%N >> history.txt; echo 1$(date +%N)", { inPlace: true }), { "table.csv": "1" });
    const env = { MODE: "a-plain-value" };
    expect([await user.run(env), await user.run(env)]).toEqual([2, 0]);
    expect(
      await user.run({ ...env, SSH_TTY: "/dev/pts/9", TERM: "other", SHLVL: 9, CONDA_SHLVL: 3, TMUX_PANE: "%3" }),
    ).toBe(0);
    expect(await user.run({ MODE: "another" })).toEqual(
      stopsFor("the variable MODE changed.*does not repeat itself.*does not read it, --reuse is right"),
    );
    user.write("table.csv", "2");
    expect(await user.run(env)).toEqual(stopsFor("table.csv changed"));
    expect([await user.run(env, "--reuse"), await user.run(env)]).toEqual([0, 0]);
    expect(readFileSync(user.path("sweeplab.db")).includes(env.MODE)).toBe(false);
  });

  test("a dear trial is not probed", async () => {
    const user = sweepOf(sh("echo >> @/calls; echo 1"));
    await user.run();
    edit(user, "UPDATE attempts SET seconds = 600");
    expect(await user.run()).toBe(0);
    expect(await user.run({ MODE: 1 })).toEqual(stopsFor("the variable MODE changed.*too long"));
    expect(readFileSync(user.path("calls"), "utf8")).toBe("\n\n");
  });

  test("with --cores 0, where the workers run the probes", async () => {
    const [user, { url }] = [sweepOf(sh("echo $N")), await startRedis()];
    async function runWithWorker(N) {
      const worker = user.start(["worker", "--redis", url, "--allow-code", "--cores", 1, "--db", "sweeplab.db"], {
        env: { N },
      });
      await said(worker, "is ready");
      const outcome = await user.run({}, "--redis", url, "--cores", "0");
      worker.kill();
      await worker;
      return outcome;
    }
    expect([await runWithWorker("1"), await runWithWorker("1")]).toEqual([2, 0]);
    expect(await runWithWorker("2")).toEqual(stopsFor("the variable N changed"));
    expect(await user.query("SELECT value FROM history")).toEqual([{ value: 1 }, { value: 1 }]);
  });

  test("through a service", async () => {
    const user = sweepOf(
      { command: ["sh", "find.sh", "@/n"] },
      { "find.sh": "echo $(($(cat $1) + $(cat @/m)))", n: "1", m: "10" },
    );
    const { url } = await startService(user, ["--allow-code"]);
    const run = (...flags) => user.run({ SWEEPLAB_TOKEN: TOKEN }, "--server", url, ...flags);
    expect([await run(), await run()]).toEqual([2, 0]);
    user.write("n", "2");
    expect([await run(), await user.values()]).toEqual([2, [12]]);
    user.write("m", "20");
    expect(await run()).toEqual(stopsFor("now gives 22"));
    expect([await run("--reuse"), await run("--fresh"), await run(), await user.values()]).toEqual([0, 2, 0, [22]]);
  });
});

describe("a worker whose surroundings differ stays away", () => {
  const FILES = {
    "main.py": "import os, mylib\nos.environ.get('OMP_NUM_THREADS')\nprint(mylib.N * int(os.environ.get('SCALE', 1)))",
    "lib/mylib/__init__.py": "N = 1",
    "copy/mylib/__init__.py": "N = 1",
    "newer/mylib/__init__.py": "N = 2",
  };
  const entry = { command: ["sh", "-c", "[ {seed} = 1 ] || [ $XDG_GO ] || sleep 600; python3 -B $0", "main.py"] };

  test.each([
    ["from the run's", "1", "the run"],
    ["from the first worker's, where the coordinator has none", "0", "the first worker"],
  ])("%s", async (_, cores, reference) => {
    const [user, { url }] = [sweepOf(entry, FILES, { seeds: 12 }), await startRedis()];
    const join = (library, env = {}) =>
      user.start(["worker", "--redis", url, "--allow-code", "--cores", 1], {
        env: { PYTHONPATH: user.path(library), ...env },
      });
    if (cores === "0") join("lib");
    const env = cores === "0" ? {} : { PYTHONPATH: user.path("lib") };
    user.start(["run", "s.yaml", "--redis", url, "--cores", cores], { env });
    await until(async () => (await user.values()).length > 0);
    await Promise.all([
      said(join("newer", { XDG_GO: 1 }), `mylib/__init__.py differs between this worker and ${reference}`),
      said(join("lib", { XDG_GO: 1, SCALE: 2 }), `the variable SCALE is set on this worker but not for ${reference}`),
    ]);
    join("copy", { XDG_GO: 1, OMP_NUM_THREADS: 7, CUDA_VISIBLE_DEVICES: 1, UNRELATED: 1, HOME: user.folder });
    await until(async () => (await user.query("SELECT value FROM results")).length > 6);
    expect(await user.values()).toEqual([1]);
  });
});

function edit(user, statements) {
  const database = new Database(user.path("sweeplab.db"));
  database.exec(statements);
  database.close();
}

test("results from before paths were fingerprinted are reused if a probe agrees", async () => {
  const user = sweepOf(
    { command: ["cat", "@/n", "{instance}"], outputs: ["@"] },
    { n: "", a: "1" },
    { instances: ["@/a"] },
  );
  await user.run();
  edit(user, "DELETE FROM entry_evidence");
  user.write(
    "s.yaml",
    customSweep([{ name: "mine", command: ["cat", "@/n", "{instance}"] }], { seeds: 2, instances: ["@/a"] }),
  );
  user.write("a", "2");
  expect(await user.run()).toEqual(stopsFor("now gives 2; .*/a changed"));
  user.write("a", "1");
  utimesSync(user.path("a"), new Date(), new Date());
  expect([await user.run(), await user.run()]).toEqual([0, 0]);
  user.write("a", "3");
  expect([await user.run(), await user.values()]).toEqual([2, [3]]);
});

describe("an edit during a run stops it, and mixes nothing", () => {
  const WAIT = "[ {seed} -le 2 ] || { touch @/waits; until [ -e @/gate ]; do sleep 0.05; done; }";
  test.each([
    ["a named file", sh(`${WAIT}; cat @/d/n`), { "d/n": "2" }, []],
    ["a file added to a named folder", sh(`${WAIT}; ls @/d | wc -l`), { "d/m": "" }, []],
    [
      "a script that another finds in place",
      sh(`${WAIT}; sh main.sh`, { inPlace: true }),
      { "inner.sh": "echo 2" },
      ["--fresh"],
    ],
  ])("%s", async (_, entry, edits, flags) => {
    const user = sweepOf(entry, { "d/n": "1", "main.sh": "sh inner.sh", "inner.sh": "echo 1" }, { seeds: 5 });
    const first = user.run({}, "--cores", "1");
    await until(() => existsSync(user.path("waits")));
    for (const [name, content] of Object.entries(edits)) user.write(name, content);
    user.write("gate", "");
    expect(await first).toMatch(/changed during the run/);
    expect(await first).not.toContain("worker");
    expect(await user.values()).toEqual([1]);
    expect([await user.run({}, ...flags), await user.values()]).toEqual([5, [2]]);
  });
});

test("an edit also stops a run whose trials are with workers", async () => {
  const script = "[ {seed} = 1 ] || { touch @/waits; until [ -e @/gate ]; do sleep 0.05; done; }; sh main.sh";
  const user = sweepOf(sh(script, { inPlace: true }), { "main.sh": "sh inner.sh", "inner.sh": "echo 1" });
  const { url } = await startRedis();
  user.start(["worker", "--redis", url, "--allow-code", "--cores", 1]);
  const run = user.run({}, "--redis", url, "--cores", "0");
  await until(() => existsSync(user.path("waits")));
  user.write("inner.sh", "echo 2");
  user.write("gate", "");
  expect(await run).toMatch(/inner.sh changed during the run/);
  expect(await user.values()).not.toContain(2);
});

describe("--fresh", () => {
  test("starts over, keeping the old in history and with other sweeps", async () => {
    const user = project({ "a.yaml": smallSweep({ name: "a" }), "b.yaml": smallSweep({ name: "b" }) });
    const trialsOf = (sweep) => user.query(`SELECT trial FROM results WHERE sweep = '${sweep}' ORDER BY 1`);
    await user.run("a.yaml");
    await user.run("b.yaml");
    const old = await trialsOf("b");
    expect(await user.run("a.yaml", "--fresh", "--dry-run")).toMatchObject({ stored: 0 });
    expect(await user.run("a.yaml", "--fresh")).toMatchObject({ ran: 32, reused: 0 });
    expect([(await user.run("a.yaml")).ran, (await user.run("b.yaml")).ran, await trialsOf("b")]).toEqual([0, 0, old]);
    expect(await user.query("SELECT count(DISTINCT trial) AS trials FROM history WHERE sweep = 'a'")).toEqual([
      { trials: 64 },
    ]);
    expect(await user.run("b.yaml", "--fresh")).toMatchObject({ ran: 32 });
  });

  test("is resumed by a plain run, and starts a search anew", async () => {
    const entry = sh("[ ! -e @/hold ] || [ ! -e @/one ] || sleep 60; touch @/one; echo {x}", {
      params: { x: { min: 0, max: 1 } },
    });
    const user = sweepOf(entry, {}, { search: { strategy: "random", trials: 6 }, confirm: false });
    expect(await user.run()).toBe(6);
    rmSync(user.path("one"));
    user.write("hold", "");
    const fresh = user.start(["run", "s.yaml", "--fresh", "--cores", 1]);
    await until(async () => (await user.query("SELECT * FROM history WHERE revision = 2")).length === 1);
    fresh.kill("SIGINT");
    await fresh;
    rmSync(user.path("hold"));
    expect(await user.run()).toBe(5);
  });
});

describe("a folder or glob leaves out databases, outputs and secrets", () => {
  const SECRETS = { "credentials.json": '"hunter2"', "keys/deploy": "-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2" };
  const entry = { command: ["sh", "count.sh"], files: ["."] };
  const files = { "count.sh": "find . -type f | wc -l", ...SECRETS };

  test("from a solver's files, and says so", async () => {
    const user = sweepOf(entry, files);
    await user.run();
    for (const out of ["r.html", "r.md", "r.tex", "r.json", "r.txt"]) await user.sweeplab("report", "s", "--out", out);
    await user.sweeplab("export", "s", "--out", "e.csv");
    await user.sweeplab("export", "s", "--format", "sqlite", "--out", "copy");
    const { stderr } = await user.sweeplab("run", "s.yaml");
    expect(stderr).toMatch(/"\." leaves out copy, sweeplab.db.*credentials.json, keys\/deploy.*e.csv.*ran 0/s);
    expect(await user.values()).toEqual([1]);
    for (const database of ["sweeplab.db", "copy"])
      expect(readFileSync(user.path(database)).includes("hunter2")).toBe(false);
  });

  test("and sweep files, but not a solver's own settings", async () => {
    const settings = "solvers: [{solver: adam}]\nrate: 1";
    const user = sweepOf(entry, { "count.sh": files["count.sh"], "own.yaml": settings });
    expect(await user.run()).toBe(2);
    user.define({ seeds: 3 });
    user.define({}, "other.yaml");
    expect([await user.run(), await user.values()]).toEqual([1, [2]]);
    user.write("own.yaml", `${settings}0`);
    expect((await user.sweeplab("run", "s.yaml")).stderr).toMatch(/own.yaml changed, which makes new trials.*ran 3/s);
  });

  test("while results that were stored with a sweep file among the solver's files are kept", async () => {
    const user = sweepOf({ ...entry, files: ["*.yaml"] }, { "count.sh": "echo 1" });
    await user.run();
    const define = (more) => user.write("s.yaml", customSweep([{ name: "mine", ...entry, ...more }], { seeds: 2 }));
    define({});
    expect([await user.run(), await user.run()]).toEqual([0, 0]);
    define({ version: 2 });
    expect(await user.run()).toBe(2);
  });

  test("from the export of a database that holds them already", async () => {
    const user = sweepOf({ ...entry, files: Object.keys(SECRETS) }, files);
    await user.run();
    edit(user, "UPDATE revisions SET definition = 'files: [.]'");
    const { stderr } = await user.sweeplab("export", "s", "--format", "sqlite", "--out", "copy");
    expect(stderr).toContain("left out credentials.json, keys/deploy");
    expect(readFileSync(user.path("copy")).includes("hunter2")).toBe(false);
  });

  test("from an upload, unless a file is named", async () => {
    const [host, user] = [project(), sweepOf({ ...entry, files: [".", "keys/deploy"] }, files)];
    const { url } = await startService(host, ["--allow-code"]);
    const { stderr } = await user.start(["run", "s.yaml", "--server", url], { env: { SWEEPLAB_TOKEN: TOKEN } });
    expect(stderr).toContain("leaves out credentials.json");
    expect(await host.query("SELECT DISTINCT value FROM results")).toEqual([{ value: 2 }]);
  });
});
