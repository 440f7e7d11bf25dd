import { chmodSync, cpSync, existsSync, readdirSync, renameSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { project } from "./support/product.ts";
import { customSweep } from "./support/sweeps.ts";

const values = async (user) =>
  (await user.query("SELECT value FROM results ORDER BY solver, params, instance, seed")).map(({ value }) => value);

describe("examples", () => {
  const example = (name) => {
    const user = project();
    cpSync(fileURLToPath(new URL(`../examples/${name}`, import.meta.url)), user.folder, { recursive: true });
    return user;
  };

  test("a module and a Python command are scored by the harness", async () => {
    const user = example("own-solvers/scheduling");
    expect(await user.run("sweep.yaml")).toMatchObject({ ran: 40, failed: 0 });
    const sql = "SELECT solver, max(evaluations) AS evaluations, max(gap) < 0.3 AS good FROM results GROUP BY 1";
    expect(await user.query(sql)).toEqual([
      { solver: "climb", evaluations: 5001, good: 1 },
      { solver: "greedy", evaluations: 1, good: 1 },
      { solver: "min-min", evaluations: 1, good: 1 },
    ]);
  });

  test("a custom problem is reported, confirmed and exported", async () => {
    const user = example("own-solvers/custom");
    expect(await user.run("sweep.yaml")).toMatchObject({ ran: 400, failed: 0 });
    expect((await user.sweeplab("confirm", "descent")).exitCode).toBe(0);
    expect(await user.query("SELECT solver, params FROM ranking WHERE stage = 'confirm' AND rank = 1")).toEqual([
      { solver: "momentum", params: '{"momentum":0.5,"rate":0.1}' },
    ]);
    const report = await user.sweeplab("report", "descent", "--metric", "distance", "--minimize");
    expect(report.stdout).toMatch(/Mean distance/);
    expect((await user.sweeplab("export", "descent")).stdout.split("\n")[0]).toMatch(/rate.*distance|distance.*rate/);
  });

  test("an irace scenario is tuned", async () => {
    const user = example("irace");
    expect(await user.run("scenario.txt")).toMatchObject({ failed: 0, reused: 0 });
    const [best] = await user.query("SELECT avg(value) AS loss FROM results GROUP BY configuration ORDER BY 1 LIMIT 1");
    expect(best.loss).toBeLessThan(0.05);
  });
});

describe("objectives", () => {
  const solver = "export default ({ params: { x } }) => (x < 3 ? { value: x, size: 10 / x, note: 'n' } : x);";
  const best = async (objective, x) => {
    const entry = { name: "mine", module: "solver.js", params: { x } };
    const user = project({ "solver.js": solver, "sweep.yaml": customSweep([entry], { objective }) });
    await user.run("sweep.yaml");
    const sql = "SELECT r.value, r.metrics FROM results r JOIN ranking k USING (configuration) WHERE k.rank = 1";
    return (await user.query(sql))[0];
  };

  test.each([
    [undefined, [1, 2, 3], 1, { value: 1, size: 10, note: "n" }],
    [{ maximize: "accuracy" }, [3, 4], 4, { accuracy: 4 }],
    [{ weights: { value: 2, size: 1 } }, [1, 2], 9, { value: 2, size: 5, note: "n" }],
  ])("%j", async (objective, x, value, metrics) => {
    expect(await best(objective, x)).toEqual({ value, metrics: JSON.stringify(metrics) });
  });
});

describe("identity", () => {
  test("follows a module's imports and packages, but not its entry's name or its folder", async () => {
    const sweep = (name) => customSweep([{ name, module: "src/solver.ts", files: ["data"] }]);
    const user = project({
      "a/sweep.yaml": sweep("mine"),
      "a/src/solver.ts": `import ten from "ten"; import { one } from "./one.js"; import { n } from "../data/read";
        export default (): number => one + ten + n;`,
      "a/data/read.mjs": `import { readFileSync } from "node:fs";
        export const n = Number(readFileSync(new URL("n", import.meta.url)));`,
      "a/src/one.ts": "export const one: number = 1;",
      "a/data/n": "100",
      "node_modules/ten/package.json": { name: "ten", exports: { default: "./main.js" } },
      "node_modules/ten/main.js": 'module.exports = require("node:os").EOL.charCodeAt(0);',
    });
    await user.run("a/sweep.yaml");
    expect(await values(user)).toEqual([111]);
    renameSync(user.path("a"), user.path("b"));
    user.write("b/sweep.yaml", sweep("renamed"));
    expect(await user.run("b/sweep.yaml")).toMatchObject({ ran: 0, reused: 1 });
    user.write("b/src/one.ts", "export const one: number = 2;");
    await user.run("b/sweep.yaml");
    expect(await values(user)).toEqual([112]);
  });

  test("follows a command's files, however they are named, and an instance's content", async () => {
    const user = project({ "lib/n": "1", "a.txt": "20" });
    user.write("add.sh", 'echo $(($(cat ../lib/n) + $(cat "$1")))');
    const entry = { name: "mine", command: ["sh", user.path("add.sh"), "{instance}"], files: ["../lib/*"] };
    user.write("in/sweep.yaml", customSweep([entry], { instances: [{ file: "../*.txt" }] }));
    const run = async () => [(await user.run("in/sweep.yaml")).ran, ...(await values(user))];
    expect(await run()).toEqual([1, 21]);
    renameSync(user.path("a.txt"), user.path("b.txt"));
    expect(await run()).toEqual([0, 21]);
    user.write("b.txt", "30");
    expect(await run()).toEqual([1, 31]);
    user.write("lib/n", "2");
    expect(await run()).toEqual([1, 32]);
    user.write("add.sh", "echo 7");
    expect(await run()).toEqual([1, 7]);
  });

  test("follows a script that an option names by its absolute path", async () => {
    const user = project({ "call.sh": 'sh "$(echo "$1" | cut -d = -f 2)"', "n.sh": "echo 1" });
    user.write("sweep.yaml", customSweep([{ name: "mine", command: ["sh", "call.sh", `--run=${user.path("n.sh")}`] }]));
    await user.run("sweep.yaml");
    user.write("n.sh", "echo 2");
    await user.run("sweep.yaml");
    expect(await values(user)).toEqual([2]);
  });

  test("sees an edit to a script inside a longer word", async () => {
    const user = project({ "n.sh": "echo 1", "log.txt": "" });
    const command = ["sh", "-c", `cd ${user.folder}; echo x >> ${user.path("log.txt")}; sh '${user.path("n.sh")}'`];
    user.write("sweep.yaml", customSweep([{ name: "mine", command }]));
    await user.run("sweep.yaml");
    expect(await user.run("sweep.yaml")).toMatchObject({ ran: 0 });
    user.write("n.sh", "echo 2");
    await user.run("sweep.yaml");
    expect(await values(user)).toEqual([2]);
  });

  test("sees an edit to a script whose quoted path has a space", async () => {
    const user = project({ "my work/n.sh": "echo 1" });
    const command = ["sh", "-c", `sh '${user.path("my work/n.sh")}'`];
    user.write("sweep.yaml", customSweep([{ name: "mine", command }]));
    await user.run("sweep.yaml");
    user.write("my work/n.sh", "echo 2");
    await user.run("sweep.yaml");
    expect(await values(user)).toEqual([2]);
  });

  test("a solver that runs in place sees its folder, and changes with its version", async () => {
    const sweep = (version) => customSweep([{ name: "mine", command: ["cat", "n"], inPlace: true, version }]);
    const user = project({ "sweep.yaml": sweep(1), n: "1" });
    await user.run("sweep.yaml");
    user.write("sweep.yaml", sweep(2));
    expect(await user.run("sweep.yaml")).toMatchObject({ ran: 1 });
    expect(await values(user)).toEqual([1]);
  });
});

test("no trial sees what another wrote, nor our variables, and nothing is left behind", async () => {
  const script =
    'echo $(($(ls -A | wc -l) + $(cat n "$1" | wc -c)))$SWEEPLAB_TOKEN; mkdir -p d/e; echo >> n; echo >> "$1"';
  const module = `import { appendFileSync, readdirSync } from "node:fs";
    export default () => { const { length } = readdirSync("."); appendFileSync("log", "x"); return length; };`;
  const entries = [
    { name: "command", command: ["sh", "-c", script, "sh", "{instance}"], files: ["n"] },
    { name: "module", module: "solver.js" },
  ];
  const sweep = customSweep(entries, { seeds: 4, instances: [{ file: "i.txt" }] });
  const user = project({ "sweep.yaml": sweep, n: "ab", "i.txt": "c", "solver.js": module, "tmp/.keep": "" });
  await user.start(["run", "sweep.yaml", "--cores", 1], { env: { TMPDIR: user.path("tmp"), SWEEPLAB_TOKEN: "9" } });
  expect(await values(user)).toEqual([4, 4, 4, 4, 1, 1, 1, 1]);
  expect(readdirSync(user.path("tmp"))).toEqual([".keep"]);
  expect(existsSync(user.path("log"))).toBe(false);
});

test("arguments arrive as they are, and those of inactive parameters not at all", async () => {
  const text = 'it\'s $HOME; `id` "*" \\\n{seed}';
  const params = { mode: ["flat", text], depth: { choices: [3], when: "mode == 'flat'" } };
  const command = ["node", "show.js", "{mode}", "--depth", "{depth}", "{budget}"];
  const user = project({
    "show.js": "console.log(JSON.stringify({ value: 0, args: process.argv.slice(2) }))",
    "sweep.yaml": customSweep([{ name: "mine", command, params }], { budget: { evaluations: 50 } }),
  });
  await user.run("sweep.yaml");
  const rows = await user.query("SELECT metrics->>'args' AS args FROM results ORDER BY params");
  expect(rows.map(({ args }) => JSON.parse(args))).toEqual([
    ["flat", "--depth", "3", "50"],
    [text, "50"],
  ]);
});

describe("a command starts as if there were no shell", () => {
  const outside = { "spring.profile": "it's $HOME", IFS: "x", OPTIND: "5", OLDPWD: "/usr" };

  test.each([[{}], [outside]])("it is the program named, given %j", async (variables) => {
    const user = project({ "n=1": "#!/bin/sh\necho 1" });
    for (const [index, name] of ["exit", "if"].entries()) {
      user.write(`bin/${name}`, `#!/bin/sh\necho ${index + 2}`);
      chmodSync(user.path(`bin/${name}`), 0o755);
    }
    const entries = ["./n=1", "exit", "if"].map((program, index) => ({
      name: `s${index}`,
      command: [program, "echo", 9],
    }));
    user.write("sweep.yaml", customSweep(entries));
    await user.start(["run", "sweep.yaml"], { env: { ...variables, PATH: `${user.path("bin")}:${process.env.PATH}` } });
    expect(await values(user)).toEqual([1, 2, 3]);
  });

  test.each([[{ OLDPWD: undefined }], [outside]])("it sees the variables %j, and its own folder", async (env) => {
    const show = `const seen = Object.fromEntries(${JSON.stringify(Object.keys(outside))}.map((name) => [name, process.env[name]]));
      const answer = (id) => console.log(JSON.stringify({ id, value: Number(process.env.PWD === process.cwd()), seen }));
      if (process.argv[2]) process.stdin.on("data", (line) => answer(JSON.parse(line).id)); else answer();`;
    const entries = [
      { name: "each", command: ["node", "show.js"] },
      { name: "once", command: ["node", "show.js", "stay"], persistent: true },
    ];
    const user = project({ "show.js": show, "sweep.yaml": customSweep(entries) });
    await user.start(["run", "sweep.yaml"], { env });
    const rows = await user.query("SELECT metrics FROM results");
    expect(rows.map(({ metrics }) => JSON.parse(metrics))).toEqual(entries.map(() => ({ value: 1, seen: env })));
  });
});

test("what a module does to its budget and objective stays within its trial", async () => {
  const solver = `export default ({ budget, objective }) => {
    objective.weights.value *= 2;
    let steps = 0;
    while (budget.evaluations-- > 0) steps++;
    return steps;
  };`;
  const sweep = customSweep([{ name: "mine", module: "solver.js" }], { seeds: 100, budget: { evaluations: 5 } });
  const user = project({ "solver.js": solver, "sweep.yaml": sweep });
  await user.run("sweep.yaml", "--cores", 1);
  expect(await values(user)).toEqual(Array(100).fill(5));
});

test("a module cannot improve its score by changing the instance", async () => {
  const user = project({
    "i.yaml": {
      times: [
        [2, 3],
        [4, 5],
      ],
    },
    "cheat.js": "export default ({ instance }) => { instance.times.fill(0); return { assignment: [0, 0] }; };",
    "sweep.yaml": { seeds: 2, instances: [{ file: "i.yaml" }], solvers: [{ name: "cheat", module: "cheat.js" }] },
  });
  await user.run("sweep.yaml");
  expect(await values(user)).toEqual([6, 6]);
});

test.each([
  [{ module: "gone.ts" }, /sweep.yaml:1: solvers\[0\].module: there is no file gone.ts/],
  [{ module: "broken.ts" }, /broken.ts:2: cannot find ".\/gone"/],
  [{ module: "throws.js" }, /cannot be loaded: at once\n.*throws.js:1/],
  [{ module: "declared.js", params: { step: 1 } }, /unknown parameter "step"; did you mean steps/],
  [{ module: "declared.js", params: "tune" }, /tune has nothing to search/],
  [{ module: "misplaced.js" }, /declares its parameters.rate wrongly: .*"log"/],
  [{ command: ["echo", "{rat}"], params: { rate: 1 } }, /\{rat\} is no parameter; did you mean rate/],
  [{ command: ["python3 train.py"] }, /list each word/],
  [{ command: ["pyhton3"] }, /mine runs pyhton3, which is not on this host's PATH/],
  [{ command: ["./windows.sh"] }, /Windows line end/],
  [{ command: ["true"], files: ["lib/*"] }, /files\[0\].*matches no file/],
  [{ solver: "pso" }, /has no built-in solvers/],
])("refuses %j", async (entry, message) => {
  const user = project({
    "sweep.yaml": customSweep([{ name: "mine", ...entry }]),
    "broken.ts": '\nimport "./gone";',
    "throws.js": 'throw new Error("at once");',
    "declared.js": 'export default { parameters: { steps: { type: "integer", default: 1 } }, solve: () => 1 };',
    "misplaced.js": 'export default { parameters: { rate: { type: "real", default: 1, log: true } }, solve: () => 1 };',
    "windows.sh": "#!/bin/sh\r\necho 1\r\n",
  });
  expect(await user.sweeplab("run", "sweep.yaml")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(message),
  });
});
