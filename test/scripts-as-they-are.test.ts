import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Limit } from "@sweeplab/core";
import { draftOf } from "@sweeplab/library/internal";
import { SolverProcess } from "@sweeplab/worker";
import { expect, onTestFinished, test } from "vitest";
import { project } from "./support/product.ts";

const SOLVER_SCRIPT = fileURLToPath(new URL("../dist/solver-process.js", import.meta.url));

const sweepOf = (entry: string): string =>
  `problem: custom\nobjective: loss\nseeds: 1\nsolvers:\n  - { name: s, ${entry} }`;

/** Runs a trial for each limit in one solver process, as a worker would for a search. */
async function attemptsOf(script: string, entry: string, limits: (Limit | undefined)[]) {
  const user = project({ "s.sh": script, "sweep.yaml": sweepOf(entry) });
  const { plan, problem, solverFiles } = await draftOf(user.path("sweep.yaml"));
  const solver = new SolverProcess(SOLVER_SCRIPT);
  onTestFinished(() => solver.close());
  const blobs = async (hash: string) => solverFiles.get(hash) ?? problem.encode("default");
  const control = { blobs, memoryBytes: 1e9, signal: new AbortController().signal };
  const hash = "0".repeat(32);
  const attempts = [];
  for (const limit of limits) {
    const cell = { configuration: hash, instance: hash, params: {}, seeds: [1], expectedSeconds: 0, limit };
    const { objective, entries } = plan;
    const common = { id: "b", run: hash, problem: plan.problem, objective, budget: {}, timeout: 60, cores: 1 };
    attempts.push(...(await solver.run({ ...common, solver: entries[0].solver, cells: [cell] }, control)).attempts);
  }
  const curves = attempts.map(({ steps = [] }) => steps.map(([step, value]) => [step, value]));
  return { user, attempts, curves, statuses: attempts.map(({ status, error }) => error ?? status) };
}

test("a limit sends SIGTERM, and waits for a program behind a shell to clean up", async () => {
  const script = `trap 'sleep 0.3; touch cleaned; exit 1' TERM; echo '{"step": 1, "loss": 4}'; while :; do sleep 0.05; done`;
  const entry = 'command: [sh, -c, "sh s.sh; echo never"], steps: 3, inPlace: true';
  const { user, statuses, curves } = await attemptsOf(script, entry, [{ lastStep: 1 }]);
  expect([statuses, curves]).toEqual([["pruned"], [[[1, 4]]]]);
  expect(existsSync(user.path("cleaned"))).toBe(true);
});

const WAITING = `for step in 1 2 3; do
  printf '\\r50%%{"step": %s, "loss": %s, "wait": true}\\n' $step $$; read reply
  case $reply in *true*) break;; esac
done`;

test("a command that waits is told to stop, and its last step is its answer", async () => {
  const { statuses, curves, attempts } = await attemptsOf(WAITING, "command: [sh, s.sh], steps: 3", [
    { lastStep: 2 },
    undefined,
  ]);
  expect([statuses, curves.map((curve) => curve.length)]).toEqual([
    ["pruned", "ok"],
    [2, 3],
  ]);
  expect(attempts[1].value).toBe(curves[1][2][1]);
});

const serving = (work: string): string => `while read -r request; do
  id=\${request#*:}; id=\${id%%,*}
  ${work}
  printf '\\r99%%{"id": %s, "asked": %s, "loss": 1}\\n' $id "$request"
done`;
const PERSISTENT = "command: [sh, s.sh], steps: 3, persistent: true";

test("a persistent command that waits lives on after a stop", async () => {
  const { statuses, curves, attempts } = await attemptsOf(serving(WAITING), PERSISTENT, [{ lastStep: 1 }, undefined]);
  expect(statuses).toEqual(["pruned", "ok"]);
  // Each reports its process id.
  expect(curves[1][0]).toEqual(curves[0][0]);
  expect(JSON.parse(attempts[1].reported).asked).toMatchObject({ firstStep: 1, folder: expect.any(String) });
});

test("one that does not is ended, and started again", async () => {
  // Its first trial would outlast the timeout.
  const work = `test -e begun; again=$?; touch begun; printf '{"step": 1, "loss": %s}\\n' $$; [ $again = 0 ] || sleep 1000`;
  const entry = `${PERSISTENT}, inPlace: true`;
  const { statuses, curves } = await attemptsOf(serving(work), entry, [{ lastStep: 1 }, undefined]);
  expect(statuses).toEqual(["pruned", "ok"]);
  expect(curves[1][0]).not.toEqual(curves[0][0]);
});

test("a malformed step ends the command and fails the trial", async () => {
  const script = `echo '{"step": 4, "loss": 1}'; sleep 1000`;
  const { statuses } = await attemptsOf(script, "command: [sh, s.sh], steps: 3", [undefined]);
  expect(statuses[0]).toMatch(/^the solver reported step 4, but its entry has steps: 3/);
});

const TRAIN = `import argparse, os, sys
parser = argparse.ArgumentParser()
for option in ["--leaves", "--start", "--cutoff"]:
    parser.add_argument(option, type=int)
parser.add_argument("--out")
args = parser.parse_args()
assert sys.prefix != sys.base_prefix and os.path.isdir(args.out) and args.cutoff == 7
for epoch in range(args.start, 3):
    print(f"\\rval_loss=9\\r\\x1b[1mval_loss={args.leaves / epoch}\\x1b[0m", file=sys.stderr)
print("done")`;

test("a training script runs as it is, from its virtual environment", async () => {
  const user = project({
    "train.py": TRAIN,
    "sweep.yaml": `search: { strategy: random, trials: 3 }\nconfirm: false\n${sweepOf(`
      command: [.venv/bin/python, train.py, --leaves, "{leaves}", --out, "{folder}", --start, "{firstStep}", --cutoff, "{cutoff}"],
      params: { leaves: { min: 4, max: 128 }, cutoff: 7 }, pattern: "val_loss={loss}", steps: 2`)}`,
  });
  expect((await user.sweeplab("run", "sweep.yaml")).stderr).toContain("runs .venv/bin/python, which is not in");
  execFileSync("python3", ["-m", "venv", "--without-pip", user.path(".venv")]);
  await user.run("sweep.yaml");
  const rows = await user.query("SELECT error, steps, value * 2 = params->>'leaves' AS isLast FROM results");
  expect(rows).toEqual(Array(3).fill({ error: null, steps: 2, isLast: 1 }));
});

test("a job with one task hears nothing of instances or scheduling", async () => {
  const user = project({ "sweep.yaml": `confirm: true\n${sweepOf('command: [echo, "{x}"], params: { x: [1, 2] }')}` });
  const { stdout, stderr } = await user.sweeplab("run", "sweep.yaml");
  const report = (await user.sweeplab("report", "sweep")).stdout;
  expect(stdout + stderr + report).not.toMatch(/instance|budget|evaluation|gap/);
  const exported = (await user.sweeplab("export", "sweep")).stdout;
  expect(exported.split("\n")[0]).toBe(
    "trial,sweep,stage,configuration,solver,x,instance,held_out,seed,status,stopped,value,loss,seconds,worker,error,objective_direction",
  );
  user.write("e.csv", exported);
  expect((await user.sweeplab("compare", "e.csv")).stdout).toContain("s(x=1)");
});
