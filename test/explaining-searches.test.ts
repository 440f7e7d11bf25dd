import { expect, test } from "vitest";
import { project } from "./support/product.ts";
import { customSweep } from "./support/sweeps.ts";

const reportOf = async (user) => JSON.parse((await user.sweeplab("report", "s", "--format", "json")).stdout);

test("run, status and report give each cause of failure with its settings", async () => {
  const script = `echo "epoch $2"
    [ "$1" -lt 3 ] || { echo "fatal: cannot allocate $1$2 MB" >&2; exit 1; }
    [ "$2" != 2 ] || no-such-program || exit 1
    echo 1`;
  const entry = { name: "c", command: ["sh", "c.sh", "{size}", "{seed}"], params: { size: [1, 2, 3, 4] } };
  const user = project({ "c.sh": script, "s.yaml": customSweep([entry], { name: "s", seeds: 5 }) });
  const text =
    /10 × c: fatal: cannot allocate N MB .*\n +when size ≥ 3: 100% of trials, against 0% elsewhere\n +2 × c: .*no-such-program: .*not found[^\n]*(\nrun again|\n?$)/;
  expect((await user.sweeplab("run", "s.yaml")).stderr).toMatch(text);
  expect((await user.sweeplab("status", "s")).stdout).toMatch(text);
  expect((await reportOf(user)).failures).toMatchObject([
    { count: 10, predictor: { when: "size ≥ 3" } },
    { count: 2, predictor: null },
  ]);
});

test("a continued search tells one story, and respects the limits that its module declares", async () => {
  const module = `export default {
    parameters: { x: { type: "real", min: 0, default: 0.5 }, y: { type: "real", default: 0.5 } },
    solve: ({ params: { x, y } }) => 1 + x + y,
  };`;
  const range = { min: 0, max: 1 };
  const entry = { name: "m", module: "m.js", deterministic: true, params: { x: range, y: range } };
  const user = project({ "m.js": module });
  for (const trials of [40, 100]) {
    user.write("s.yaml", customSweep([entry], { name: "s", search: { strategy: "tpe", trials } }));
    await user.run("s.yaml");
  }
  const { parameters, figures } = await reportOf(user);
  expect(parameters).toMatchObject([{ edges: [{ parameter: "y", side: "lowest" }], progress: { trials: 100 } }]);
  const rows = await user.query("SELECT value FROM results WHERE stage = 'search' ORDER BY position");
  const { points } = figures.find(({ id }) => id === "m-progress").lines[0];
  expect(points.at(-1).x).toBe(100);
  for (const { x, middle } of points) expect(middle).toBe(Math.min(...rows.slice(0, x).map(({ value }) => value)));
});
