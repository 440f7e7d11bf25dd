import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { project, until } from "../support/product.ts";
import { startRedis } from "../support/redis.ts";
import { customSweep } from "../support/sweeps.ts";

const isLinux = process.platform === "linux";

/** Each row's error, or else its value, by the parameter `how`. */
async function outcomes(user) {
  const rows = await user.query("SELECT params->>'how' AS how, coalesce(error, value) AS outcome FROM results");
  return Object.fromEntries(rows.map(({ how, outcome }) => [how, outcome]));
}

test("each way in which a module fails costs that trial, and keeps its call and output", async () => {
  const module = `const ways = {
      fine: () => 1,
      throws() { throw new Error("boom"); },
      nan: () => NaN,
      silent() {},
      exits: () => process.exit(3),
      never: () => new Promise(() => {}),
      later: () => new Promise(() => setTimeout(() => { throw new Error("late"); })),
      floods() { for (;;) process.stdout.write("y".repeat(1e6)); },
      swells() { for (const held = []; ; ) held.push(Buffer.alloc(1e7, 1)); },
      alsoFine: () => 2,
    };
    export default ({ params }) => { console.error("trying", params.how); return ways[params.how](); };`;
  const how = [...module.matchAll(/^ {6}(\w+)/gm)].map(([, name]) => name);
  const user = project({ "m.js": module, "sweep.yaml": customSweep([{ name: "m", module: "m.js", params: { how } }]) });
  expect((await user.sweeplab("run", "sweep.yaml", "--cores", 1, "--memory", 300)).exitCode).toBe(1);
  const failure = (way, cause, output = "") =>
    `${cause}\ncall: m.js({"params":{"how":"${way}"},"instance":"default","seed":1})\nlast output:\n${output}trying ${way}`;
  const { throws, later, ...others } = await outcomes(user);
  expect(throws).toMatch(/^boom\n {4}at .*\(m\.js:3:\d+\)\n.*\ncall: .*\nlast output:\ntrying throws$/);
  expect(later).toMatch(/^late\n {4}at .*m\.js:8:/);
  expect(others).toEqual({
    fine: 1,
    alsoFine: 2,
    nan: failure("nan", "the solver's value is NaN; expected a finite number"),
    silent: failure("silent", "the solver answered nothing; expected a number, or an object with value"),
    exits: failure("exits", "the solver process exited with status 3 before the solver answered"),
    never: failure("never", "the solver's promise can never settle: nothing is left to wait for"),
    floods: failure(
      "floods",
      "printed too much: a trial may print 200 MB, in 2 million lines",
      `${"y".repeat(2000)}\n`,
    ),
    swells: failure("swells", "ran out of memory: a solver and what it starts may use 300 MB"),
  });
});

test("each way in which a command fails costs that trial, and keeps its call and output", async () => {
  const script = `echo "trying $1" > /dev/stderr
    case $1 in
      fine) echo 1 ;;
      exits) echo 1; exit 3 ;;
      nan) echo '{"value": NaN}' ;;
      words) echo 1; echo done ;;
      crashes) kill -SEGV $$ ;;
      floods) yes ;;
      swells) node -e 'for (const held = []; ; ) held.push(Buffer.alloc(1e7, 1))' ;;
      undeclared) cat "$PWD/sweep.yaml" ;;
      signalsItsGroup) trap '' TERM; kill 0; echo 2 ;;
    esac`;
  // Elsewhere a command shares its group with the solver process, and its memory is not measured.
  const how = [...script.matchAll(/^ {6}(\w+)/gm)].flatMap(([, way]) => (isLinux || !/^s/.test(way) ? way : []));
  const entry = { name: "c", command: ["sh", "c.sh", "{how}"], params: { how } };
  const user = project({ "c.sh": script, "sweep.yaml": customSweep([entry]) });
  await user.run("sweep.yaml", "--cores", 1, "--memory", 300);
  const failure = (way, cause, output = "") => `${cause}\ncall: sh c.sh ${way}\nlast output:\n${output}trying ${way}`;
  expect(await outcomes(user)).toEqual({
    fine: 1,
    exits: failure("exits", "the command exited with status 3", "1\n"),
    nan: failure("nan", 'the solver\'s value is "NaN"; expected a finite number', '{"value": NaN}\n'),
    words: expect.stringMatching(/^the command printed "done" last; .*\ncall: sh c.sh words\n/),
    crashes: expect.stringMatching(/^the command was ended by SIGSEGV\n/),
    floods: expect.stringMatching(/^printed too much.*\ncall: sh c.sh floods\nlast output:\n\n?(y\n)+trying floods$/),
    undeclared: expect.stringMatching(/holds only the files in its command.*\ncat: sweep.yaml: No such file/s),
    ...(isLinux && {
      swells: failure("swells", "ran out of memory: a solver and what it starts may use 300 MB"),
      signalsItsGroup: 2,
    }),
  });
});

test("a timeout keeps the call and the output, without temporary paths", async () => {
  const entries = [
    { name: "command", command: ["sh", "-c", 'echo "reading $0"; sleep 600', "{instance}"] },
    { name: "module", module: "m.js" },
  ];
  const user = project({
    "i.cnf": "",
    "m.js": 'export default () => { console.log("looping"); for (;;); };',
    "sweep.yaml": customSweep(entries, { timeout: 1, instances: [{ file: "i.cnf" }] }),
  });
  await user.run("sweep.yaml");
  expect(await user.query("SELECT error FROM results WHERE status = 'timeout' ORDER BY solver")).toEqual([
    {
      error: `timed out after 1 s\ncall: sh -c 'echo "reading $0"; sleep 600' instance.cnf\nlast output:\nreading instance.cnf`,
    },
    {
      error: 'timed out after 1 s\ncall: m.js({"params":{},"instance":"instance.cnf","seed":1})\nlast output:\nlooping',
    },
  ]);
});

test("an invalid schedule fails its trial", async () => {
  const entry = { name: "c", command: ["echo", '{"assignment": [0, {how}]}'], params: { how: [1, 2] } };
  const instance = {
    times: [
      [2, 3],
      [4, 5],
    ],
  };
  const user = project({
    "i.json": instance,
    "s.json": { seeds: 1, instances: [{ file: "i.json" }], solvers: [entry] },
  });
  await user.run("s.json");
  expect(await outcomes(user)).toEqual({ 1: 5, 2: expect.stringMatching(/^assignment\[1\] is 2; .*\ncall: echo /) });
});

test("a persistent command starts once, and again after it fails", async () => {
  const program = `let served = 0;
    require("node:readline").createInterface(process.stdin).on("line", (line) => {
      const { id, params: { how } } = JSON.parse(line);
      console.log("trying", how);
      if (how === "exits") process.exit(3);
      if (how === "stray") console.log(7);
      console.log(JSON.stringify(how === "refuses" ? { id, error: "not this" } : { id, value: ++served }));
    });`;
  const entry = (how) => ({ name: "p", command: ["node", "p.js"], persistent: true, params: { how } });
  const user = project({
    "p.js": program,
    "fine.yaml": customSweep([entry("fine")], { seeds: 5 }),
    "mixed.yaml": customSweep([entry(["exits", "stray", "refuses", "fine", "alsoFine"])]),
  });
  await user.run("fine.yaml", "--cores", 1, "--db", "fine.db");
  expect(await user.query("SELECT max(value) AS served FROM results", "fine.db")).toEqual([{ served: 5 }]);
  await user.run("mixed.yaml", "--cores", 1);
  expect(await outcomes(user)).toEqual({
    exits: expect.stringMatching(
      /^the command exited with status 3 without answering\ncall: echo .* \| node p.js\n.*\ntrying exits$/,
    ),
    stray: expect.stringMatching(/^the command answered 7, without the id/),
    refuses: expect.stringMatching(/^not this\n/),
    fine: expect.any(Number),
    alsoFine: expect.any(Number),
  });
});

test("a solver that only fails is stopped early, and --retry-failed runs it again", async () => {
  const user = project();
  user.write("sweep.yaml", customSweep([{ name: "c", command: ["cat", user.path("n")] }], { seeds: 300 }));
  const { exitCode, stdout, stderr } = await user.sweeplab("run", "sweep.yaml", "--json");
  expect([exitCode, JSON.parse(stdout).ran < 300]).toEqual([1, true]);
  expect(stderr).toMatch(/No such file/);
  user.write("n", "1");
  expect(await user.run("sweep.yaml", "--retry-failed")).toMatchObject({ ran: 300, failed: 0 });
});

/** Starts a child, a daemon, and a child with no environment, each of which notes its process id. */
const SPAWNER = `linger='echo $$ >> "$0"; exec sleep 600'
  sh -c "$linger" "$1" &
  (setsid sh -c "$linger" "$1" &)
  env -i sh -c "$linger" "$1" &
  until [ "$(cat "$1" | wc -l)" = 3 ]; do sleep 0.02; done
  echo 1; sleep "$2"`;

const spawned = (user) => readFileSync(user.path("pids"), "utf8").split("\n").filter(Boolean);
const isRunning = (pid) => existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));

function spawning(seconds, rest = {}) {
  const user = project({ "spawn.sh": SPAWNER, pids: "", "tmp/.keep": "" });
  user.write("sweep.yaml", customSweep([{ name: "c", command: ["sh", "spawn.sh", user.path("pids"), seconds] }], rest));
  return user;
}

test.skipIf(!isLinux).each([
  ["it ends", 0, {}],
  ["it times out", 600, { timeout: 3 }],
])("all that a command started ends when %s, while its worker goes on", async (_, seconds, rest) => {
  const [user, redis] = [spawning(seconds, rest), await startRedis()];
  user.start(["worker", "--redis", redis.url, "--cores", 1, "--allow-code"]);
  await user.run("sweep.yaml", "--redis", redis.url, "--cores", 0);
  expect(spawned(user)).toHaveLength(3);
  await until(() => !spawned(user).some(isRunning), 5000);
});

test.skipIf(!isLinux)("all that a module started ends when it throws", async () => {
  const [user, redis] = [spawning(0), await startRedis()];
  user.write(
    "m.js",
    `import { execFileSync } from "node:child_process";
    export default ({ instance }) => { execFileSync("sh", ["spawn.sh", instance, "0"], { stdio: "ignore" }); throw "no"; };`,
  );
  user.write(
    "sweep.yaml",
    customSweep([{ name: "m", module: "m.js", files: ["spawn.sh"] }], { instances: [user.path("pids")] }),
  );
  user.start(["worker", "--redis", redis.url, "--cores", 1, "--allow-code"], { env: { TMPDIR: user.path("tmp") } });
  expect(await user.run("sweep.yaml", "--redis", redis.url, "--cores", 0)).toMatchObject({ failed: 1 });
  expect(readdirSync(user.path("tmp"))).toEqual([".keep"]);
  expect(spawned(user)).toHaveLength(3);
  await until(() => !spawned(user).some(isRunning), 5000);
});

test.skipIf(!isLinux)("all that a command started ends, and its snapshot goes, when its worker is killed", async () => {
  const user = spawning(600);
  const run = user.start(["run", "sweep.yaml"], { env: { TMPDIR: user.path("tmp") } });
  await until(() => spawned(user).filter(isRunning).length === 3);
  run.kill("SIGKILL");
  await until(() => !spawned(user).some(isRunning) && readdirSync(user.path("tmp")).length === 1, 10_000);
});

test("over Redis, only a worker with --allow-code runs code, from no shared disk, to the same rows", async () => {
  const entries = [
    { name: "module", module: "m.ts" },
    { name: "command", command: ["sh", "-c", 'cat n "$0" && exit $(({seed} - 1))', "{instance}"], files: ["n"] },
  ];
  const user = project({
    "m.ts":
      'import { statSync } from "node:fs"; export default ({ instance, random }) => statSync(instance).size + random.float();',
    n: "1",
    "i.txt": "23",
    "sweep.yaml": customSweep(entries, { seeds: 2, instances: [{ file: "i.txt" }] }),
  });
  const [elsewhere, redis] = [project({ "t/.keep": "" }), await startRedis()];
  const running = user.run("sweep.yaml", "--redis", redis.url, "--cores", 0);
  elsewhere.start(["worker", "--redis", redis.url, "--cores", 1]);
  await until(async () => /started without --allow-code/.test((await user.sweeplab("status")).stdout));
  expect(await user.query("SELECT * FROM results")).toEqual([]);
  elsewhere.start(["worker", "--redis", redis.url, "--cores", 1, "--allow-code"], {
    env: { TMPDIR: elsewhere.path("t") },
  });
  expect(await running).toMatchObject({ ran: 4, failed: 1 });
  await user.run("sweep.yaml", "--db", "local.db");
  expect(await user.results()).toEqual(await user.results("local.db"));
  expect(await user.query("SELECT value FROM results WHERE solver = 'command' AND seed = 1")).toEqual([{ value: 123 }]);
});

test("keeps the exception of a long Java stack trace, and gives it as the cause", async () => {
  const frames = (count) => "\tat org.example.search.Neighbourhood.explore(Neighbourhood.java:42)\n".repeat(count);
  const log = "iteration done\n".repeat(500);
  const user = project({
    "deep.txt": `${log}Exception in thread "main" java.lang.StackOverflowError\n${frames(1024)}`,
    "wrapped.txt": `${log}java.lang.RuntimeException: run\n${frames(60)}Caused by: java.io.IOException: no file\n${frames(60)}\t... 9 more\n`,
  });
  const solvers = ["deep", "wrapped"].map((name) => ({
    name,
    command: ["sh", "-c", `cat ${user.path(`${name}.txt`)} >&2; exit 1`],
  }));
  user.write("sweep.yaml", customSweep(solvers));
  await user.run("sweep.yaml");
  const { failures } = JSON.parse((await user.sweeplab("report", "sweep", "--format", "json")).stdout);
  expect(failures.map(({ error }) => error).sort()).toEqual([
    "java.io.IOException: no file",
    "java.lang.StackOverflowError",
  ]);
});
