import { expect, it } from "vitest";
import { project } from "../support/product.ts";

/** Of a gain of 100: 60 from `big`, 25 from `mode`, 15 from `depth`, which only that mode uses, and none from `idle`. */
const PLANTED = `export default ({ params: { big, mode, depth, idle }, instance, seed }) => {
  const noise = Math.sin(1e3 * (seed % 997) + 17 * instance + 5 * big + 3 * idle + (depth ?? 0.5));
  return 200 + 10 * instance - 60 * big - (mode === "deep" ? 25 + (depth === 9 ? 15 : 0) : 0) + noise;
};`;

const params = {
  idle: { choices: [0, 1], default: 0 },
  mode: ["flat", "deep"],
  depth: { choices: [3, 9], default: 3, when: "mode == 'deep'" },
  big: { choices: [0, 1], default: 0 },
};

const sweep = (solver = {}, rest = {}) => ({
  problem: "custom",
  seeds: 2,
  instances: [1, 2, 3, 4, 5, 6],
  solvers: [{ name: "planted", module: "planted.mjs", params, ...solver }],
  ...rest,
});

async function ablate(user, ...flags) {
  const { exitCode, stdout, stderr } = await user.sweeplab("ablate", "s", "--json", ...flags);
  expect(stdout, stderr).not.toBe("");
  return { exitCode, ...JSON.parse(stdout) };
}

const orderOf = ({ steps }) => steps.slice(1).map(({ changes }) => changes[0].parameter);

it("finds planted shares on fresh seeds, leaves the sweep alone, and reuses its trials", async () => {
  const user = project({ "planted.mjs": PLANTED, "s.yaml": sweep({}, { confirm: true, aggregate: "mean" }) });
  await user.run("s.yaml");
  const own = async () => [
    await user.query("SELECT * FROM results WHERE sweep = 's' ORDER BY trial, stage"),
    (await user.sweeplab("report", "s")).stdout,
  ];
  const before = await own();

  const ablation = await ablate(user);
  expect(ablation).toMatchObject({ exitCode: 0, storedAs: "s-ablation", intervalsOver: "instances" });
  expect(orderOf(ablation).slice(0, 3)).toEqual(["big", "mode", "depth"]);
  for (const [index, share] of [0.6, 0.25, 0.15].entries()) {
    const { estimate, interval } = ablation.steps[index + 1].share;
    expect(estimate).toBeCloseTo(share, 1);
    expect(interval.high - interval.low).toBeLessThan(0.05);
  }
  expect(await own()).toEqual(before);
  const shared =
    "SELECT seed FROM history WHERE sweep = 's' INTERSECT SELECT seed FROM history WHERE sweep = 's-ablation'";
  expect(await user.query(shared)).toEqual([]);

  const revisions = () => user.query("SELECT max(revision) AS count FROM history");
  const stored = await revisions();
  expect(await ablate(user)).toMatchObject({ ran: 0, steps: ablation.steps });
  expect(await revisions()).toEqual(stored);
  expect((await user.sweeplab("ablate", "s")).stdout).toMatch(/1 +big 0 → 1 .* (59|60|61)% /);
  expect(await user.run("s.yaml")).toMatchObject({ ran: 0 });
});

it("goes round a forbidden combination, and follows a maximised objective", async () => {
  const user = project({
    "planted.mjs": PLANTED.replace("return 200", "return -(200").replace("+ noise;", "+ noise);"),
    "s.yaml": sweep({ forbid: ["big == 1 && mode == 'flat'"] }, { objective: { maximize: "score" }, instances: [1] }),
  });
  await user.run("s.yaml");
  const ablation = await ablate(user, "--aggregate", "mean");
  expect(orderOf(ablation).slice(0, 3)).toEqual(["mode", "big", "depth"]);
  expect(ablation.intervalsOver).toBe("seeds");
  expect(ablation.gain.estimate).toBeCloseTo(100, -1);
  expect(await user.query(`SELECT 1 FROM history WHERE params ->> 'big' = 1 AND params ->> 'mode' = 'flat'`)).toEqual(
    [],
  );
});

it("refuses changed data, a name that is taken and a service, and shares out no gain from a default that fails", async () => {
  const user = project({ "n.txt": "5" });
  const command = ["sh", "-c", `[ {a}{b} != 00 ] && echo $(( $(cat ${user.path("n.txt")}) - {a} - {b} ))`];
  const solvers = [
    {
      name: "mine",
      command,
      params: { a: { choices: [0, 1], default: 0 }, b: { choices: [0, 2], default: 0 } },
      deterministic: true,
    },
  ];
  user.write("s.yaml", { problem: "custom", solvers });
  user.write("s-ablation.yaml", { problem: "custom", solvers });
  for (const file of ["s.yaml", "s-ablation.yaml"]) await user.run(file);
  const refusal = (text) => ({ exitCode: 2, stderr: expect.stringContaining(text) });
  expect(await user.sweeplab("ablate", "s")).toMatchObject(refusal("another sweep of that name"));
  await user.sweeplab("remove", "s-ablation", "--yes");
  expect(await user.sweeplab("ablate", "s", "--server", "URL")).toMatchObject(refusal("a service cannot ablate"));
  expect(await user.sweeplab("ablate", "s", "--solver", "mien")).toMatchObject(refusal("mine"));
  user.write("n.txt", "6");
  expect(await user.sweeplab("ablate", "s")).toMatchObject(refusal("n.txt changed since"));
  user.write("n.txt", "5");
  expect(await ablate(user)).toMatchObject({
    exitCode: 1,
    gain: null,
    steps: [
      { value: null, failed: 1 },
      { value: expect.closeTo(3, 9), gain: null },
      { value: expect.closeTo(2, 9), gain: { estimate: expect.closeTo(1.5, 9) }, share: null },
    ],
  });
});

it("weighs instances of unlike scale alike, agrees with the report, and takes the overall best after groups", async () => {
  // `a` divides the error by 1,000 and `b` by 10. `c` halves it in one group, and multiplies it by 8 in the other.
  const module = `export default ({ params: { a, b, c }, instance }) =>
    10 ** (2 * instance - 3 * a - b) * (c ? (instance <= 4 ? 0.5 : 8) : 1);`;
  const flag = { choices: [0, 1], default: 0 };
  const instances = Array.from({ length: 12 }, (_, at) => at + 1);
  const user = project({
    "planted.mjs": module,
    "s.yaml": sweep(
      { params: { a: flag, b: flag, c: flag } },
      { instances, seeds: 1, confirm: { by: "instance", finalists: 1, seeds: 2 } },
    ),
  });
  await user.run("s.yaml");
  const ablation = await ablate(user);
  expect(ablation).toMatchObject({ average: "geometric mean", verdict: { isBetter: true, wins: 12 } });
  expect(ablation.steps.at(-1).params).toEqual({ a: 1, b: 1, c: 0 });
  expect(ablation.steps.slice(1).map(({ share }) => share.estimate)).toEqual(
    [0.75, 0.25].map((one) => expect.closeTo(one, 9)),
  );
  const { pairs } = JSON.parse((await user.sweeplab("report", "s-ablation", "--format", "json")).stdout).comparison;
  expect(pairs[1].adjustedP).toBe(ablation.verdict.adjustedP);
  expect((await user.sweeplab("ablate", "s")).stdout).toMatch(/a 0 → 1 .* ×1,000 .* 75% /);
  expect(await ablate(user, "--aggregate", "rank")).toMatchObject({ average: "mean rank", gain: { estimate: 2 } });
});

it("says where the sweep's default is not a built-in solver's own", async () => {
  const params = { population: [8, 32], lambda: { choices: [1.1, 1.5], default: 1.5 } };
  const instances = [{ generate: "cloud", tasks: 10 }];
  const user = project({
    "s.yaml": { seeds: 1, budget: { evaluations: 100 }, instances, solvers: [{ solver: "mqhoa", params }] },
  });
  await user.run("s.yaml");
  const said = (await user.sweeplab("ablate", "s", "--seeds", 1)).stdout.replace(/\s+/g, " ");
  expect(said).toContain("population=32 is the nearest value that the sweep allows; the solver's own default is 30.");
  expect(said).toContain("lambda=1.5 is set by the sweep file; the solver's own default is 1.1.");
  expect(said).not.toContain("minScale");
});
