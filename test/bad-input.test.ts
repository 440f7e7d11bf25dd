import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { project } from "./support/product.ts";

const GOOD = `seeds: 2
instances:
  - generate: cloud
    tasks: 10
    mips: [1000, 2000]
    length: { min: 1000, max: 4000 }
solvers:
  - solver: mqhoa
    params:
      lambda: [1.1, 2]
`;

describe("a bad sweep file stops before anything is written", () => {
  it.each([
    ["a misspelt parameter", GOOD.replace("lambda", "lamda"), /s\.yaml:10: .*"lamda"; did you mean lambda\?/],
    ["λ at 1", GOOD.replace("1.1, 2", "1.1, 1"), /s\.yaml:10: .*received 1; lambda must be a number above 1/],
    ["a misspelt key", GOOD.replace("seeds", "seed"), /s\.yaml:1: .*"seed"; did you mean seeds\?/],
    ["a misspelt inner key", GOOD.replace("mips", "mps"), /s\.yaml:5: .*"mps"; did you mean mips\?/],
    ["a misspelt solver", GOOD.replace("mqhoa", "mqoha"), /s\.yaml:8: .*did you mean mqhoa\?/],
    ["a misspelt objective", `${GOOD}objective: makespn`, /s\.yaml:11: .*did you mean makespan\?/],
    ["a misspelt strategy", `${GOOD}search: {strategy: rase, trials: 9}`, /s\.yaml:11: .*did you mean race\?/],
    ["text for a number", GOOD.replace("seeds: 2", "seeds: many"), /s\.yaml:1: seeds: received "many"; expected a/],
    ["no seeds", GOOD.replace("seeds: 2", "seeds: 0"), /s\.yaml:1: seeds: received 0; expected at least 1/],
    ["an empty budget", `${GOOD}budget: {}`, /s\.yaml:11: .*give evaluations or seconds/],
    [
      "a glob without matches",
      GOOD.replace("instances:", "instances:\n  - file: data/*.0"),
      /s\.yaml:3: .*"data\/\*\.0" matches no file/,
    ],
    ["an instance twice", GOOD.replace(/ {2}- generate.*}\n/s, "$&$&"), /s\.yaml:7: .*listed twice/],
    ["two entries of one name", `${GOOD}  - solver: mqhoa`, /s\.yaml:11: .*two entries are called "mqhoa"/],
    ["a range without a step", GOOD.replace("[1.1, 2]", "{min: 1.1, max: 2}"), /s\.yaml:10: .*step/],
    ["broken YAML", GOOD.replace("  - solver", "\t- solver"), /s\.yaml:8: not valid YAML/],
    ["a key twice", `${GOOD}seeds: 3`, /s\.yaml:11: .*unique/],
    ["nothing", "", /s\.yaml:1: the file is empty/],
    ["a list", "- 1", /s\.yaml:1: received \[1\]; expected keys with values/],
    ["a quoted number", GOOD.replace("1.1,", '"1.1",'), /s\.yaml:10: .*leave out the quotation marks/],
    ["a number with a separator", `${GOOD}timeout: 20_000`, /s\.yaml:11: .*write a plain number/],
    ["a solver's bare name", `${GOOD}  - pso`, /s\.yaml:11: .*such as { solver: "pso" }/],
    ["one entry for a list", GOOD.replace("- generate", "  generate"), /s\.yaml:2: .*start each item with "- "/],
    ["an instance from nowhere", GOOD.replace("generate: cloud", "group: a"), /s\.yaml:3: .*file: .* or generate:/],
    ["a Windows path", `${GOOD}test: [{ file: data\\a.csv }]`, /s\.yaml:11: .*write paths with \//],
  ])("%s", async (_, text, message) => {
    const { sweeplab, folder } = project({ "s.yaml": text });
    const { exitCode, stdout, stderr } = await sweeplab("run", "s.yaml");
    expect({ exitCode, stdout, stderr }).toEqual({ exitCode: 2, stdout: "", stderr: expect.stringMatching(message) });
    expect(stderr).toMatch(/^error: /);
    expect(readdirSync(folder)).toEqual(["s.yaml"]);
  });
});

it("reads a sweep file as Windows saves it", async () => {
  const { run } = project({ "s.yaml": GOOD, "windows/s.yaml": `\ufeff${GOOD.replaceAll("\n", "\r\n")}` });
  await run("s.yaml");
  expect(await run("windows/s.yaml")).toMatchObject({ reused: 4, ran: 0 });
});

it("takes an empty params: for none", async () => {
  const { run } = project({ "s.yaml": GOOD.replace("lambda", "# lambda") });
  expect(await run("s.yaml")).toMatchObject({ ran: 2, failed: 0 });
});

it.each([
  [["run", "missing.yaml"], "cannot read missing.yaml"],
  [["run", "s.yaml", "--cores", "0"], "--redis"],
  [["run", "s.yaml", "--cores", "two"], "a whole number from 0"],
  [["run", "s.yaml", "--db", "no/folder.db"], "does not exist"],
  [["run", "s.yaml", "--db", "s.yaml"], "not a sweeplab database"],
  [["run", "s.yaml", "--ssh", "lab1", "lab2"], "Join hosts with commas"],
  [["status"], "no database at sweeplab.db"],
  [["worker"], "--redis"],
  [["rnu"], "Did you mean run?"],
])("sweeplab %s says what is wrong", async (args, message) => {
  const { sweeplab, folder, path } = project({ "s.yaml": GOOD });
  expect(await sweeplab(...args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  expect([readdirSync(folder), readFileSync(path("s.yaml"), "utf8")]).toEqual([["s.yaml"], GOOD]);
});

it("suggests the sweep that was meant", async () => {
  const { run, sweeplab } = project({ "lambda.yaml": GOOD });
  await run("lambda.yaml");
  expect((await sweeplab("status", "lamda")).stderr).toContain("did you mean lambda?");
  expect((await sweeplab("export", "lambda@2")).stderr).toContain("its revisions are 1 to 1");
});
