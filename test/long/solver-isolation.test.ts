import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { project, until } from "../support/product.ts";
import { startRedis } from "../support/redis.ts";
import { customSweep } from "../support/sweeps.ts";

const isLinux = process.platform === "linux";
const outcomes = async (user) =>
  (await user.query("SELECT coalesce(error, value) AS outcome FROM results ORDER BY solver, seed")).map(
    ({ outcome }) => outcome,
  );

/** A persistent command that runs `script` for each trial, and answers 0.5. */
const persistent = (script) => ({
  name: "p",
  persistent: true,
  command: ["sh", "-c", `while read -r line; do ${script}; echo "$line" | sed 's/,.*/, "value": 0.5}/'; done`],
});

describe("a host that runs out of space stores nothing, and the next run gets the value", () => {
  const CHATTER = "seq 1000000 1900000";
  const module = (body) =>
    `import { writeFileSync } from "node:fs"; export default async () => { ${body}; return 0.5; };`;
  const FILES = {
    "prints.js": module(
      'for (const part of "ab") await new Promise((done) => process.stdout.write(part.repeat(7e6), (error) => error || done()))',
    ),
    "writes.js": module('writeFileSync("big", "x".repeat(7e6))'),
  };
  const shell = (script) => ({ name: "c", command: ["sh", "-c", script] });
  const CASES = [
    ["a command's output", shell(`trap '' XFSZ; ${CHATTER} 2> /dev/null; echo 0.5; true`)],
    ["a file that a command removes again", shell(`(${CHATTER}; echo 0.5) > out; tail -1 out; rm out`)],
    ["a persistent command's output", persistent(`${CHATTER} | sed 's/^/at /' >&2`)],
    ["a module's output", { name: "m", module: "prints.js" }],
    ["a module's file", { name: "m", module: "writes.js" }],
  ];

  async function check(user, file, options) {
    const limited = await user.start(["run", file, "--cores", 1], options);
    expect(limited).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("set TMPDIR") });
    expect(await user.query("SELECT * FROM attempts")).toEqual([]);
    await user.run(file, "--cores", 1);
    expect(await outcomes(user)).toEqual([0.5]);
  }

  // 2 or 4 MB, by the shell's unit.
  const sizeLimit = { prefix: ["sh", "-c", 'ulimit -f 4096; exec "$@"', "sh"] };
  test.each(CASES)("a size limit cuts %s", async (_, entry) => {
    await check(project({ ...FILES, "s.yaml": customSweep([entry]) }), "s.yaml", sizeLimit);
  });

  const canMount = spawnSync("unshare", ["-m", "true"]).status === 0;
  test.skipIf(!canMount).each(CASES)("a full folder cuts %s", async (_, entry) => {
    const user = project({ ...FILES, "s.yaml": customSweep([entry]), "tmp/.keep": "" });
    const prefix = ["unshare", "-m", "sh", "-c", 'mount -t tmpfs -o size=1m none "$TMPDIR" && exec "$@"', "sh"];
    await check(user, "s.yaml", { prefix, env: { TMPDIR: user.path("tmp") } });
  });

  test("a size limit cuts a target runner's output", async () => {
    const user = project({
      "target-runner": `#!/bin/sh\ntrap '' XFSZ; ${CHATTER} 2> /dev/null; echo 0.5; true`,
      "parameters.txt": 'x "--x " r (0, 1)\n',
      "instances.txt": "a\nb\n",
      "scenario.txt": 'trainInstancesFile = "instances.txt"\nmaxExperiments = 200\n',
    });
    chmodSync(user.path("target-runner"), 0o755);
    const limited = await user.start(["run", "scenario.txt", "--cores", 1], sizeLimit);
    expect(limited).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("set TMPDIR") });
    expect(await user.query("SELECT * FROM attempts")).toEqual([]);
  });
});

test.skipIf(!isLinux).each([
  ["a background child prints late", "(sleep 0.15; echo 7) & echo 1"],
  ["a daemon prints late", "(setsid sh -c 'sleep 0.15; printf 7' &); echo 1"],
  ["a background filter prints at its end", "sleep 0.15 | wc -c & echo 1"],
  ["the solver is piped to tee", "(echo 7; echo 1) | tee log"],
  ["all output goes through tee", "echo 7; exec > >(tee log); echo 8; echo 1"],
  ["all output goes through slow filters", "echo 7; exec > >(sleep 0.3; tee log | cat); echo 1"],
  ["all output goes through a named pipe", "echo 7; mkfifo p; cat p & exec > p; echo 1"],
  ["a background child prints late through tee", "exec > >(tee log); (sleep 0.15; echo 7) & echo 1"],
  ["it opens its output by name", "echo 777 > /dev/stdout; echo 1 > /dev/stdout"],
  ["Node exits with much to write", `node -e 'console.log("7\\n".repeat(5e5)); console.log(1); process.exit()'`],
])("the answer is the command's own last line when %s", async (_, script) => {
  const user = project({ "s.yaml": customSweep([{ name: "c", command: ["bash", "-c", script] }], { seeds: 4 }) });
  await user.run("s.yaml", "--cores", 1);
  expect(await outcomes(user)).toEqual([1, 1, 1, 1]);
});

test("no trial finds what another wrote above its folder or its instance", async () => {
  const script = `found=0
    for folder in . "$(dirname "$1")"; do for up in . .. ../.. ../../..; do
      if [ -e "$folder/$up/x" ]; then found=$((found + 1)); fi; touch "$folder/$up/x"
    done; done; echo $found`;
  const module = `import { execFileSync } from "node:child_process";
    export default ({ instance }) => Number(execFileSync("sh", ["mark.sh", instance]));`;
  const entries = [
    { name: "command", command: ["sh", "mark.sh", "{instance}"] },
    { name: "module", module: "m.js", files: ["mark.sh"] },
  ];
  const sweep = customSweep(entries, { seeds: 3, instances: [{ file: "i.txt" }] });
  const user = project({ "s.yaml": sweep, "mark.sh": script, "m.js": module, "i.txt": "", "tmp/.keep": "" });
  await user.start(["run", "s.yaml", "--cores", 1], { env: { TMPDIR: user.path("tmp") } });
  expect(await outcomes(user)).toEqual([0, 0, 0, 0, 0, 0]);
  expect(readdirSync(user.path("tmp"))).toEqual([".keep"]);
});

describe("a long-lived worker", () => {
  async function serving(entry, files) {
    const [user, redis] = [project({ ...files, "tmp/.keep": "" }), await startRedis()];
    const env = { TMPDIR: user.path("tmp"), DATA: user.path("data"), PIDS: user.path("pids") };
    user.start(["worker", "--redis", redis.url, "--allow-code", "--cores", 1], { env });
    user.write("s.yaml", customSweep([entry]));
    async function runWith(data) {
      user.write("data", data);
      await user.run("s.yaml", "--redis", redis.url, "--cores", 0, "--db", `${data}.db`);
      return (await user.query("SELECT value FROM results", `${data}.db`))[0].value;
    }
    return { user, runWith };
  }

  const LOADER = `import { appendFileSync, readFileSync } from "node:fs";
    const value = process.env.DATA && Number(readFileSync(process.env.DATA));
    if (value) appendFileSync(process.env.PIDS, process.pid + "\\n");
    if (process.argv[2] === "stay") process.stdin.on("data", (line) => console.log(JSON.stringify({ id: JSON.parse(line).id, value })));
    export default () => value;`;

  test.skipIf(!isLinux).each([
    ["module", { module: "m.mjs" }],
    ["persistent command", { command: ["node", "m.mjs", "stay"], persistent: true }],
  ])("starts a %s afresh for each run, and frees it afterwards", async (_, entry) => {
    const { user, runWith } = await serving({ name: "s", ...entry }, { "m.mjs": LOADER });
    expect([await runWith("1"), await runWith("2")]).toEqual([1, 2]);
    const pids = readFileSync(user.path("pids"), "utf8").trim().split("\n");
    const isRunning = (pid) => existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
    await until(() => !pids.some(isRunning) && readdirSync(user.path("tmp")).length === 1, 20_000);
  });
});
