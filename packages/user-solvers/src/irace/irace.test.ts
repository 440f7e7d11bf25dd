import { buildSpace, SpaceRules } from "@sweeplab/core";
import { describe, expect, test } from "vitest";
import { withDefaults } from "./configurations.ts";
import { linesOf } from "./lines.ts";
import { readParameters } from "./parameters.ts";
import { callOf } from "./runner.ts";
import { Scenario } from "./scenario.ts";

const parameters = (text) => readParameters("p.txt", linesOf("p.txt", text));
const scenario = (text) => new Scenario("s.txt", linesOf("s.txt", text));

describe("parameter files", () => {
  const text = `mode "--" c (1, 1.0, "a, b", 1e-3) # a comment
    rate\t"--rate="  r,log (1e-3, 2)| mode %in% c(1) | (n > 2)
    n "-n " i (1, 9)
    [global]
    digits = 3
    [forbidden]
    n == 3`;

  test.each(["\n", "\r\n"])("are read with line ends %j", (end) => {
    expect(parameters(text.replaceAll("\n", end))).toEqual({
      params: {
        mode: { choices: [1, "1.0", "a, b", "1e-3"], ordered: false },
        rate: { min: 0.001, max: 2, log: true, digits: 3, when: "mode %in% c(1) | (n > 2)" },
        n: { min: 1, max: 9, type: "integer" },
      },
      forbid: ["n == 3"],
      switches: [
        ["mode", "--"],
        ["rate", "--rate="],
        ["n", "-n "],
      ],
    });
  });

  test("a bound may depend on another parameter", () => {
    const written = parameters('ants "" i (5, 50)\nrank "" i (1, "min(ants * 2, 80)")');
    expect(written.params.rank).toMatchObject({ min: 1, max: 80 });
    const rules = new SpaceRules(buildSpace(written, undefined, "sampled"));
    expect([20, 21].map((rank) => rules.isForbidden({ ants: 10, rank }))).toEqual([false, true]);
  });

  test("a configuration becomes the default", () => {
    const [header, row] = linesOf("c.txt", 'n mode rate\n1 2 "a, b" NA');
    const { params } = withDefaults(parameters(text), header, row);
    expect([params.n.default, params.mode.default, params.rate.default]).toEqual([2, "a, b", undefined]);
  });

  test.each([
    ['a "" r (0,5, 1,5)', /p.txt:1: .*point for decimals/],
    ['a "" x (1, 2)', /p.txt:1: .*expected name "switch" type/],
    ['a "" i (1, 2)\n\nb "" r (0, 1) | c > 1', /p.txt:3: .*"c", which is no parameter/],
    ['a "" r,log (0, 1)', /p.txt:1: .*log scale/],
    ['a "" i (1, 2)\n[forbidden]\nsystem("ls")', /p.txt:3: .*unknown function system/],
    ['a "" i (1, "a")', /p.txt:1: received the bound "a"/],
  ])("refuse %j", (bad, message) => expect(() => parameters(bad)).toThrow(message));
});

describe("scenarios", () => {
  test("take the plain part of R", () => {
    const read = scenario(`.home <- "a#b" # a comment
      execDir = file.path(.home, 'run')
      maxExperiments=2L * 1e3;
      deterministic = TRUE
      instances = paste0("i", c(1,
        2))
      firstTest = 3
      mu = sample(5)
      targetEvaluator = ""`);
    expect([read.text("execDir"), read.count("maxExperiments"), read.count("deterministic")]).toEqual([
      "a#b/run",
      2000,
      1,
    ]);
    expect(read.list("instances")).toEqual(["i1", "i2"]);
    expect(read.notHonoured()).toEqual([expect.stringMatching(/^not honoured: firstTest, mu /)]);
  });

  test.each([
    ["\nmaxExperiment = 5", /s.txt:2: .*did you mean maxExperiments/],
    ['targetEvaluator = "./e"', /targetEvaluator cannot be honoured/],
    ["targetRunner = function(experiment, scenario) {\n1\n}", /cannot read targetRunner/],
    ['execDir = system("ls")', /no R is run/],
  ])("refuse %j", (bad, message) => expect(() => scenario(bad)).toThrow(message));
});

test("a runner is called as irace calls it", () => {
  const { switches } = parameters(
    'on " " c (" ", "--q")\nq "--q= " r (0, 1)\nm "--m=" c ("very low")\nx "-x " i (1, 2)',
  );
  const cmdline = "{instanceID} {seed} {instance} {bound} {targetRunnerArgs}";
  const instance = { id: "2t", words: ["/my data/a.tsp", "--best", "7"] };
  const trial = { params: { m: "very low", on: " ", q: 1e-7 }, seed: 5 };
  expect(callOf({ program: "run", path: "run", cmdline, switches }, instance, trial).join("|")).toBe(
    "run|2t|5|/my data/a.tsp|--best|7|--q=|0.0000001|--m=very|low",
  );
});
