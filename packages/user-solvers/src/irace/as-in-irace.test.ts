// Every answer here is irace 4.4's. With R and irace installed, they are checked against it too.
import { Random } from "@sweeplab/core";
import { describe, expect, test } from "vitest";
import { askIrace, askSweeplab, hasIrace, type ProjectFiles, type Question } from "./testing/answers.ts";
import { randomParameters } from "./testing/random-parameters.ts";

/** A pattern stands for a refusal, and is what our message has to say. */
type Answer = string[] | RegExp;

function agreeOn<Input>(question: Question, filesOf: (input: Input) => ProjectFiles, cases: [Input, Answer][]): void {
  describe(question, () => {
    test.each(cases)("%j", async (input, answer) => {
      const expected = answer instanceof RegExp ? expect.stringMatching(answer) : answer.toSorted();
      expect(await askSweeplab(question, filesOf(input))).toEqual(expected);
    });

    test.skipIf(!hasIrace)("are those of irace itself", () => {
      const answers = askIrace(
        question,
        cases.map(([input]) => filesOf(input)),
      );
      expect(answers.map((answer, at) => [cases[at]![0], answer])).toEqual(
        cases.map(([input, answer]) => [input, answer instanceof RegExp ? ["refused"] : answer.toSorted()]),
      );
    });
  });
}

const parameterFile = (text: string): ProjectFiles => ({ "parameters.txt": text });

/** `on` marks the configurations in which `condition` holds. */
const marking = (values: string, condition: string): string => `a "" ${values}\nb "" c (on) | ${condition}`;

agreeOn("configurations", parameterFile, [
  ['a "" c (1.0, "a, b", 1e-3, 007,, "x" "y",) # comment', ["1.0", "a, b", "1e-3", "007", "x", "y"]],
  ['größe "-g" o (1, 2)\r\nb "--b= " c (x) | größe == 2\r', ["-g1", "-g2 --b= x"]],
  ['a "" i ("2^10", 2^10 + 1)', ["1024", "1025"]],
  ['a "" i (round(2.5), "trunc(3.9) %% 4")', ["2", "3"]],
  ['a "" i (0xF, 16L)', ["15", "16"]],
  ['a "" i (99999, 1e5)', ["99999", "100000"]],
  ['a "" r (0.9999, 1)', ["0.9999", "1"]],
  ['a "" r,log (1e-8, 2e-8)\n[global]\ndigits = 8', ["0.00000001", "0.00000002"]],
  ['c "" i ("b", "b + 1")\nb "" i (a, a * 1)\na "" i (1, 2)', ["1 1 1", "2 1 1", "2 2 2", "3 2 2"]],
  ['a "" i (3, 4)\nb "" i ("a / 2", "min(a %% 4 + 2, 2)")', ["3 1", "3 2", "4 2"]],
  ['m "" c (x, y)\na "" i (1, 2) | m == "x"\nb "" i (1, "a")', ["x 1 1", "x 2 1", "x 2 2", "y"]],
  [marking("o (2, 5, 10)", "a > 3"), ["2", "5 on", "10"]],
  [marking("o (2, 5, 10)", "as.numeric(a) > 3"), ["2", "5 on", "10 on"]],
  [marking("c (1, 1.0)", "a == 1"), ["1 on", "1.0"]],
  [marking("c (1, 1.0)", 'a %in% c("1.0")'), ["1", "1.0 on"]],
  [marking("c (100000, 120000)", "a %in% c(100000, 120000)"), ["100000", "120000 on"]],
  [marking("c (TRUE, true, 1)", "a == TRUE"), ["TRUE on", "true", "1"]],
  [marking("c (TRUE, 1)", "a %in% c(TRUE, 2)"), ["TRUE", "1 on"]],
  [marking("c (a, B, c)", 'a < "b"'), ["a on", "B", "c"]],
  [marking("i (9, 10)", 'a < "2"'), ["9", "10 on"]],
  [marking("i (1, 3)", "!a %in% 1:2"), ["1", "2", "3 on"]],
  [marking("i (1, 2)", "(-a)^2 == 4"), ["1", "2 on"]],
  ['true "" c (x, y)\nb "" c (on) | true == "x"', ["x on", "y"]],
  [`${marking("c (x, y)", 'a == "x"')}\n[forbidden]\nb != "off"`, ["y"]],
  [`${marking("c (x, y)", 'a == "x"')}\n[forbidden]\n!(b %in% "on")`, ["x on"]],
  ['a "" r,log (0.00000001, 0.0001)', /:1: a is rounded to 4 decimals.*digits = 8/],
  ['a "" r (0, 0.999)\n[global]\ndigits = 2', /digits = 3/],
  ['a "" r (0,5, 1,5)', /:1: .*point for decimals/],
  ['a "" r,log (0, 1)', /:1: .*log scale/],
  ['a "" i (1, 1)', /for a fixed value write c \(1\)/],
  ['a "" i (1, 2.5)', /whole numbers/],
  ['a "" i (1, Inf)', /no finite number/],
  ['a "" i (1, "a")', /:1: cannot read the bound "a"/],
  ['a "" i (1, "b")\nb "" i (1, "a")', /depend on each other/],
  ['a "" c (1, 2)\nb "" i (1, "a")', /:2: .*only other i and r parameters/],
  ['a "" c (x, "x")', /"x" twice/],
  ['a "" x (1, 2)', /:1: .*expected name "switch" type/],
  [marking("c (true, false)", "a == true"), /:2: .*"true", which is no parameter.*text needs quotes/],
  [marking("i (1, 2)", "a <> 1"), /:2: cannot read/],
  ['a "" i (1, 2)\n[forbidden]\nlaunch("ls")', /:3: .*unknown function launch/],
]);

const LIST = 'trainInstancesFile = "list.txt"';
const TABLE = 'instances = "i"; configurationsFile = "start.txt"';

const project = ([scenario, files]: [string, ProjectFiles?]): ProjectFiles => ({
  "scenario.txt": `maxExperiments = 1000\n${scenario}`,
  "parameters.txt": 'x "-x " c (1)',
  ...files,
});

const table = (rows: string): [string, ProjectFiles] => [
  TABLE,
  {
    "parameters.txt":
      'm "--" c (a, "b c")\nr "-r=" r (0, 1000) | m == "a"\nn "" i (1, 1e6)\nf "" c (f) | n > 1\n[forbidden]\nn == 13',
    "start.txt": rows,
  },
];

agreeOn("calls", project, [
  [
    ['trainInstancesDir = "d/"', { "d/b": "", "d/a/c": "", "d/.hidden": "" }],
    ["1|./d/a/c|-x|1", "2|./d/b|-x|1"],
  ],
  [
    [`${LIST}\ntrainInstancesDir = "d"`, { "list.txt": "# all\n a --best 7 # 1\r\n\n\"b c\" ''" }],
    ["1|./d/a|--best|7|-x|1", "2|./d/b c||-x|1"],
  ],
  [
    [LIST, { "list.txt": "$DATA/a\n~/b\n'$DATA'\nd/*.tsp\nc\\ d", "d/e.tsp": "" }],
    ["1|/data/a|-x|1", "2|/home/ada/b|-x|1", "3|$DATA|-x|1", "4|d/e.tsp|-x|1", "5|c d|-x|1"],
  ],
  [[LIST, { "list.txt": "Instances/a", "Instances/a": "" }], ["1|Instances/a|-x|1"]],
  [
    ['instances = rep("a", 2); testInstances = "b"; boundMax = 1e5'],
    ["1|a|100000|-x|1", "2|a|100000|-x|1", "1t|b|100000|-x|1"],
  ],
  [["instances = 10^(4:5)"], ["1|10000|-x|1", "2|1e+05|-x|1"]],
  [[".n <- 99999:100000\ninstances <-\n  paste('n', .n, sep = '=')"], ["1|n=99999|-x|1", "2|n=100000|-x|1"]],
  [['instances = file.path(getwd(), Sys.getenv("SWEEPLAB_UNSET", "a"))'], ["1|./a|-x|1"]],
  [['source("base/s.txt", local = TRUE)', { "base/s.txt": 'instances = "a"; boundMax = 2' }], ["1|a|2|-x|1"]],
  [
    ['instances = "a"\ntargetCmdline = "1 {instanceID} {seed} \\"#{instance} b\\" $DATA {targetRunnerArgs}"'],
    ["1|#a b|/data|-x|1"],
  ],
  [['instances = "a"; targetRunnerLauncher = "sh"; execDir = "d"', { "d/a": "" }], ["1|a|-x|1"]],
  [
    [
      'instances = "a"',
      { "parameters.txt": 'z "-z " c ("\'a b\'")\ne "-e " c ("")\nl "" c ("[8,8]")\nd "-d=" c ($DATA)' },
    ],
    ["1|a|-z|a b|-e|[8,8]|-d=/data"],
  ],
  [
    table('n m r\n1 1e5 a 0.123456\n2 1 "b c" <NA>\n3 13 a 1\n4 2 a 1.0 # last'),
    ["1|i|--a|-r=0.1235|100000|f", "1|i|--b|c|1", "1|i|--a|-r=1|2|f"],
  ],
  [table("n m r\n13 a 1\n1 a 0.00015"), ["1|i|--a|-r=0.0001|1"]],
  [table("n m\n1 a"), /start.txt:1: add a column for r/],
  [table("n m r\n1 a 1\n1 a NA"), /start.txt:3: r is NA/],
  [table('n m r\n1 "b c" 1'), /start.txt:2: r is not used/],
  [table("n m r\n1.5 a 1"), /start.txt:2: n: .*whole numbers/],
  [table("n m r\n1 a 1001"), /start.txt:2: r: .*from 0 to 1000/],
  [table("n m r\n1 c NA"), /start.txt:2: m: .*not among the choices/],
  [table("n m r\n1 a 1\n1 a 1.00001"), /start.txt:3: this repeats line 2/],
  [['instances = "a"; targetCmdline = "{seed} {instance}"'], /lacks \{targetRunnerArgs\}/],
  [['instances = "a"; deterministic = 2'], /deterministic: received 2/],
  [['instances = "a"; maxExperiments = 1000 / 3'], /whole number/],
  [['instances = "a"\nmaxExperiment = 5'], /scenario.txt:3: .*did you mean maxExperiments/],
  [['source("scenario.txt")'], /already being read/],
  [["instances = a"], /text needs quotes/],
]);

agreeOn("costs", (script: string) => ({ "target-runner": `#!/bin/sh\n${script}` }), [
  ["echo ' -1.5e2 '", ["-150"]],
  ["printf '\\n+.5\\r\\n\\t2.\\n\\n'", ["0.5 2"]],
  ["echo 0x1A", ["26"]],
  ["echo 3 >&2; echo 4", ["3 4"]],
  ...[
    "true",
    "echo 1,5",
    "echo best 5",
    "echo 1; echo 2; echo 3",
    "echo bc: error >&2; echo 0",
    "echo 1 -1",
    "echo 1 Inf",
  ].map((script): [string, Answer] => [script, ["refused"]]),
]);

test.skipIf(!hasIrace)("generated parameter files allow the configurations that irace draws", async () => {
  const projects = Array.from({ length: 100 }, (_, seed) => parameterFile(randomParameters(Random.of(seed))));
  for (const [index, answer] of askIrace("configurations", projects).entries()) {
    const ours = await askSweeplab("configurations", projects[index]!);
    expect.soft(typeof ours === "string" ? ["refused"] : ours, projects[index]!["parameters.txt"]).toEqual(answer);
  }
});
