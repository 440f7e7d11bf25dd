import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { readProject } from "./project.ts";
import { commandOf } from "./runner.ts";
import { translateScenario } from "./sweep.ts";
import { type ProjectFiles, writeProject } from "./testing/answers.ts";

const scenarioWith = (lines: string, files: ProjectFiles = {}): string =>
  join(
    writeProject({ "scenario.txt": `maxExperiments = 500\n${lines}`, "parameters.txt": 'x "" i (1, 9)', ...files }),
    "scenario.txt",
  );

describe("a scenario that the first release read rightly", () => {
  const files = {
    "parameters.txt": `mode "--" c (1, 1.5, "a, b", "[8]")
      rate "--rate=" r,log (1e-3, 2) | mode %in% c(1, "a, b") || (n > 2 & mode != "[8]")
      n "-n " i (1, "3 * 3")
      [global]
      digits = 3
      [forbidden]
      n == 3 & mode == 1.5`,
    "start.txt": 'n mode rate\n1 2 "a, b" 1',
    "list.txt": "a --best 7\n'b c'",
  };
  const lines = 'trainInstancesFile = "list.txt"\ntestInstances = "t"\nconfigurationsFile = "start.txt"\nboundMax = 5';

  // Its stored results are reused only while both stay the same.
  test("keeps its space", async () => {
    const { params, forbid, start } = parse((await translateScenario(scenarioWith(lines, files))).text).solvers[0];
    const when = 'mode %in% c(1, "a, b") || (n > 2 & mode != "[8]")';
    expect([params, forbid, start]).toEqual([
      {
        mode: { choices: [1, 1.5, "a, b", "[8]"], ordered: false, default: "a, b" },
        rate: { min: 0.001, max: 2, log: true, digits: 3, when, default: 1 },
        n: { min: 1, max: 9, type: "integer", default: 2 },
      },
      ["n == 3 & mode == 1.5"],
      undefined,
    ]);
  });

  test("keeps its runner", async () => {
    const { runner } = await readProject(scenarioWith(lines, files));
    expect(JSON.stringify(runner).replaceAll(runner.folder, ".")).toBe(
      `{"folder":".","path":"./target-runner","program":"./target-runner","cmdline":"{configurationID} {instanceID} {seed} {instance} {bound} {targetRunnerArgs}","bound":5,"retries":0,"switches":[["mode","--"],["rate","--rate="],["n","-n "]],"instances":[{"name":"a --best 7","id":"1","words":["a","--best","7"]},{"name":"'b c'","id":"2","words":["b c"]},{"name":"t","id":"1t","words":["t"]}]}`,
    );
  });
});

test("notes name what is passed over, and comparisons of text that look like those of numbers", async () => {
  const scenario = scenarioWith('instances = "a"\nfirstTest = 3\nmu = sample(5)\ntargetEvaluator = ""', {
    "parameters.txt": 'a "" o (2, 5, 10)\nb "" c (on) | a > 3',
  });
  expect((await translateScenario(scenario)).notes.slice(0, 2)).toEqual([
    expect.stringMatching(/scenario.txt: not honoured: firstTest, mu /),
    expect.stringMatching(/parameters.txt:2: as in irace, "a > 3" compares text/),
  ]);
});

test("the budget is the larger of maxExperiments and minExperiments", async () => {
  const { text } = await translateScenario(scenarioWith('instances = "a"; minExperiments = 700'));
  expect(parse(text).search.trials).toBe(700);
});

test("a repeated instance gets seeds of its own", async () => {
  const { runner } = await readProject(scenarioWith('instances = rep("a", 3)'));
  const seeds = [1, 2].flatMap((seed) =>
    runner.instances.map((one) => commandOf(runner, one, { params: {}, seed })[3]),
  );
  expect(new Set(seeds).size).toBe(6);
});

test("a scenario for irace 3 has its instances in ./Instances", async () => {
  const files = { "list.txt": "a", "Instances/a": "" };
  const { train } = await readProject(scenarioWith('trainInstancesFile = "list.txt"; digits = 2', files));
  expect(train).toEqual(["Instances/a"]);
});

test.each<[string, ProjectFiles, RegExp]>([
  ['targetEvaluator = "./e"', {}, /targetEvaluator cannot be honoured/],
  ["initConfigurations = data.frame(x = 1)", {}, /write them in a configurationsFile/],
  ["targetRunner = function(experiment, scenario) {\n1; 2\n}", {}, /scenario.txt:2: cannot read targetRunner/],
  ['trainInstancesFile = "list.txt"', { "list.txt": "a\0.\0t\0" }, /list.txt:1: .*UTF-8/],
  ['execDir = system("ls")', {}, /no R is run/],
  ['trainInstancesFile = "list.txt"', { "list.txt": "a", "Instances/a": "" }, /irace 3 puts .* irace 4 does not/],
  ["", { "parameters.txt": 'a "" c (x , y)\nb "" c (on) | a == "x"' }, /parameters.txt:2: irace compares "x " here/],
])("what irace would run, but we cannot be sure of, is refused: %j %j", async (lines, files, message) => {
  await expect(translateScenario(scenarioWith(lines, files))).rejects.toThrow(message);
});
