import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { project, until } from "./support/product.ts";
import { startService, TOKEN } from "./support/service.ts";

const sweepOf = (entry = {}, rest = {}) => ({
  problem: "custom",
  seeds: 1,
  solvers: [{ python: "train:objective", ...entry }],
  ...rest,
});

/** Runs each case as the body of a trial, all on one slot, and gives the results by case. */
async function runCases(cases, { head = "", entry = {}, rest = {} } = {}) {
  const bodies = Object.entries(cases).map(([name, body]) => `def case_${name}(trial): ${body}`);
  const choose = 'def objective(trial): return globals()["case_" + trial.params["case"]](trial)';
  const user = project({
    "train.py": [...bodies, choose, head].join("\n"),
    "s.yaml": sweepOf({ params: { case: Object.keys(cases) }, ...entry }, rest),
  });
  const { stderr } = await user.sweeplab("run", "s.yaml", "--cores", 1);
  const rows = await user.query("SELECT params ->> 'case' AS name, * FROM results");
  return { user, stderr, results: Object.fromEntries(rows.map((row) => [row.name, row])) };
}

/** Gives the folder of its packages. */
function makeEnvironment(folder) {
  execFileSync("python3", ["-m", "venv", "--without-pip", folder]);
  const code = "import site; print(site.getsitepackages()[0])";
  return execFileSync(join(folder, "bin/python"), ["-c", code], { encoding: "utf8" }).trim();
}

describe("a Python function", () => {
  it("gets each value with its type", async () => {
    const user = project({
      "train.py": "def objective(t): return dict(value=1, got=repr([sorted(t.params.items()), t.instance, t.seed]))",
      "s.yaml": `{ problem: custom, seeds: 1, instances: [3], solvers: [{ name: n, python: "train:objective", params: {
        a: 1.0, b: 1, c: [null], d: [[64, 2.0]], e: true, f: "é", g: 9007199254740993, h: { min: 1.0, max: 2, step: 5 } } }] }`,
    });
    await user.run("s.yaml");
    expect(await user.query("SELECT metrics ->> 'got' AS got FROM results")).toEqual([
      {
        got: "[[('a', 1.0), ('b', 1), ('c', None), ('d', [64, 2.0]), ('e', True), ('f', 'é'), ('g', 9007199254740993), ('h', 1.0)], 3, 1]",
      },
    ]);
  });

  it("answers whatever it prints, starts or returns", async () => {
    const head = `
import concurrent.futures, ctypes, multiprocessing, os, pickle, subprocess, sys
open("cache", "w").close()
class Array:
    def tolist(self): return 1.0
def in_child(trial): print("{}"); return int(os.path.isdir(trial.folder))
def pooled(method, trial):
    with multiprocessing.get_context(method).Pool(1) as pool: return pool.apply(in_child, [trial])`;
    const cases = {
      prints: `print('["answer", 2]'); print("50%", end="\\r"); os.write(1, b"\\xff"); ctypes.CDLL(None).puts(b"3"); return 1`,
      reads: "return 1 + len(sys.stdin.read())",
      program: `return int(subprocess.call(["sh", "-c", "echo 2 >&3"], close_fds=False) != 0)`,
      fork: "return pooled('fork', trial)",
      spawn: "return pooled('spawn', trial)",
      rawfork: "pid = os.fork(); pid and os.waitpid(pid, 0); return 1 if pid else 2",
      array: "return {'value': Array(), 'other': float('nan')}",
      moves: "os.chdir(trial.folder); (trial.folder / 'x').write_text(''); return len(os.listdir())",
      litters: "open('litter', 'w').close(); os.remove('train.py'); return 1",
      stays: "return int({'train.py', 'cache', 'litter'} & set(os.listdir()) == {'train.py', 'cache'})",
      pickles: "return int(b'__main__' not in pickle.dumps([trial.params, trial.folder]))",
      threads: "list(concurrent.futures.ThreadPoolExecutor(4).map(trial.report, [1] * 50))",
    };
    const { results } = await runCases(cases, { head });
    for (const name of Object.keys(cases)) expect(results[name], name).toMatchObject({ error: null, value: 1 });
    expect(results.threads.steps).toBe(50);
  });

  it("fails with its cause and its own line, and the next trial runs", async () => {
    const cases = {
      raises: ["print('mine'); json.loads('')", /^JSONDecodeError: Expecting value.* \(train.py, line 1\)\n.*\nmine$/s],
      exits: ["sys.exit(3)", /^sys.exit\(3\) was called \(train.py, line 2\); return the result(?!.*mine)/s],
      crashes: ["ctypes.string_at(0)", /^Python was ended by SIGSEGV before objective returned \(train.py, line 3\)/],
      quits: ["trial.report(1); os._exit(4)", /^Python exited with status 4/],
      suggests: [
        "trial.suggest_int('n', 1, 9, log=True)",
        /under params: as n: { min: 1, max: 9, log: true, type: integer }/,
      ],
      misspells: ["p = trial.params; p['caes']", /no such parameter \(did you mean case\?\)/],
      indexes: ["trial['case']", /write trial.params\['case'\]/],
      opens: ["open('data/x.csv')", /add files: \[data\/x.csv\]/],
      asks: ["input()", /^EOFError.*a trial has no input/],
      forgets: ["pass", /^objective returned None/],
      diverges: ["return float('nan')", /value is NaN/],
      keeps: ["return {'value': 1, 'model': object()}", /a metric has the type object/],
      repeats: ["trial.report(1, 2); trial.report(1, 1); time.sleep(1000)", /steps must rise/],
    };
    const bodies = Object.fromEntries(Object.entries(cases).map(([name, [body]]) => [name, body]));
    const head = "import ctypes, json, os, sys, time";
    const { results, stderr } = await runCases({ ...bodies, works: "return 1" }, { head });
    for (const [name, [, error]] of Object.entries(cases)) expect(results[name].error, name).toMatch(error);
    expect([results.quits.steps, results.works.value]).toEqual([1, 1]);
    expect(stderr).toMatch(/1 × train: JSONDecodeError: .*\(train.py, line 1\)/);
  });

  it("is not timed while it is imported", async () => {
    const cases = { crashes: "os._exit(1)", works: "return 1", hangs: "time.sleep(60)" };
    const { results } = await runCases(cases, { head: "import os, time; time.sleep(0.6)", rest: { timeout: 0.5 } });
    expect([results.works.status, results.hangs.status]).toEqual(["ok", "timeout"]);
  });

  it.each([
    ["def objective(rate, depth): pass", /objective\(rate, depth\) cannot be called with a trial alone/],
    ["def objective(trial):\n  return (", /SyntaxError: .* \(train.py, line 2\)/],
    ["def objective(trial): pass\nraise SystemExit(2)", /train.py is imported, so put what it does as a script under/],
    ["import absent_one\ndef objective(trial): pass", /No module named 'absent_one' \(train.py, line 1\); install it/],
  ])("says why it cannot start: %j", async (code, message) => {
    const { stderr } = await project({ "train.py": code, "s.yaml": sweepOf() }).sweeplab("run", "s.yaml");
    expect(stderr).toMatch(message);
  });

  it.skipIf(!existsSync("/dev/shm"))("leaves no shared memory behind", async () => {
    const head = "from multiprocessing.shared_memory import SharedMemory\nshared = SharedMemory(create=True, size=1)";
    const { results } = await runCases({ shares: "return {'value': 1, 'name': shared.name}" }, { head });
    await until(() => !existsSync(`/dev/shm/${JSON.parse(results.shares.metrics).name}`));
  });

  it("solves the scheduling problem", async () => {
    const user = project({
      "train.py": `import json
def objective(trial): return {"assignment": [0] * len(json.load(open(trial.instance))["tasks"])}`,
      "s.yaml": sweepOf(
        {},
        { problem: undefined, instances: [{ generate: "cloud", tasks: 3, mips: [2, 4], length: 10 }] },
      ),
    });
    await user.run("s.yaml");
    expect(await user.query("SELECT makespan FROM results")).toEqual([{ makespan: 15 }]);
  });
});

describe("with a virtual environment and a data file", () => {
  const files = {
    "train.py": `import installed, os
def objective(trial): return installed.X + float(open("data/x.txt").read()) + 100 * os.path.exists("secrets.json")`,
    "data/x.txt": "10",
    "secrets.json": "{}",
    "s.yaml": sweepOf({ interpreter: ".venv/bin/python" }),
  };
  const install = (user, text) => writeFileSync(join(makeEnvironment(user.path(".venv")), "installed.py"), text);

  it("runs, is verified from a bundle, and notices a changed package", async () => {
    const user = project(files);
    expect((await user.sweeplab("run", "s.yaml")).stderr).toContain(
      ".venv/bin/python, which is not in the sweep file's",
    );
    install(user, "X = 1");
    await user.run("s.yaml");
    expect(await user.query("SELECT value FROM results")).toEqual([{ value: 11 }]);

    await user.sweeplab("export", "s", "--format", "bundle", "--out", "bundle");
    expect(["data/x.txt", ".venv"].map((path) => existsSync(user.path(`bundle/${path}`)))).toEqual([true, false]);
    expect(readFileSync(user.path("bundle/README.md"), "utf8")).toContain("the Python package installed");
    expect(await user.sweeplab("verify", "s", "--db", "bundle/sweeplab.db")).toMatchObject({ exitCode: 0 });

    install(user, "X = 2.5");
    expect((await user.sweeplab("run", "s.yaml")).stderr).toContain("the Python package installed");
  });

  it("leaves the environment out of a folder that travels", async () => {
    const user = project({
      "train.py": "import os\ndef objective(trial): return len(os.listdir('code'))",
      "code/a.txt": "",
      "code/venv/pyvenv.cfg": "",
      "code/venv/lib/a.py": "",
      "s.yaml": sweepOf({ files: ["code"] }),
    });
    await user.run("s.yaml");
    expect(await user.query("SELECT value FROM results")).toEqual([{ value: 1 }]);
  });

  it("runs on a service, in the environment of the service's folder", async () => {
    const [user, host] = [project(files), project()];
    install(host, "X = 2");
    const { url } = await startService(host, ["--allow-code"]);
    await user.start(["run", "s.yaml", "--server", url], { env: { SWEEPLAB_TOKEN: TOKEN } });
    expect(await host.query("SELECT value FROM results")).toEqual([{ value: 12 }]);
  });
});

describe("init --python", () => {
  it("writes a script and a sweep that run", async () => {
    const user = project();
    await user.sweeplab("init", "--python", "train.py");
    expect(await user.run("sweep.yaml")).toMatchObject({ failed: 0 });
  });

  it("takes the function, ranges and direction from a script, which it leaves alone", async () => {
    const script = `def tune(trial):
    rate = trial.suggest_float("rate", 1e-3, 1, log=True)
    layers = trial.suggest_categorical('layers', [None, (8, 8),])
    return {"accuracy": fit(rate, layers, trial.params["max_depth"])}`;
    const user = project({ "code/fit.py": script, ".venv/bin/python": "" });
    await user.sweeplab("init", "--python", "code/fit.py");
    expect(readFileSync(user.path("code/fit.py"), "utf8")).toBe(script);
    for (const line of [
      "objective: { maximize: accuracy }",
      "python: code/fit.py:tune\n    interpreter: .venv/bin/python",
      "rate: { min: 0.001, max: 1, log: true }",
      "layers: [null, [8, 8]]",
      "max_depth: { min: 1, max: 8, type: integer }",
    ])
      expect(readFileSync(user.path("sweep.yaml"), "utf8")).toContain(line);
  });
});
