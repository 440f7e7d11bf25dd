import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { draftSweep } from "@sweeplab/coordinator";
import { buildSpace, diskFiles, InputError } from "@sweeplab/core";
import { renderReport, sheetFindings } from "@sweeplab/reporter";
import { afterAll, expect, it } from "vitest";
import { catalog } from "../apps/library/src/catalog.ts";
import { readSheetResults } from "../apps/reporter/src/results/from-spreadsheet.ts";
import { parseCondition } from "../packages/core/src/space/condition.ts";
import { parseAnswer } from "../packages/user-solvers/src/commands/answer.ts";
import { checkTemplate, compileTemplate } from "../packages/user-solvers/src/commands/template.ts";
import { withConfigurations } from "../packages/user-solvers/src/irace/configurations.ts";
import { readLines } from "../packages/user-solvers/src/irace/lines.ts";
import { readParameters } from "../packages/user-solvers/src/irace/parameters.ts";
import { Scenario } from "../packages/user-solvers/src/irace/scenario.ts";
import { damagedCopies } from "./support/damage.ts";

// The instance readers get the same treatment beside their source.

const SWEEP = `objective: { weights: { makespan: 1, imbalance: 2 } }
budget: { evaluations: [10, 20] }
instances: [{ generate: cloud, tasks: [3, 4], mips: [1, 2] }]
solvers:
  - solver: mqhoa
    params:
      lambda: [1.1, 2]
      population: { min: 4, max: 8, step: 2, when: "lambda > 1.5" }
    forbid: ["population == 6"]
`;

const PARAMETERS = `mode "--" c (a, "b, c")
rate "--rate=" r,log (1e-3, 2) | mode %in% c("a")
n "-n " i (1, 9)
m "" i (1, "min(n * 2, 8)")
[forbidden]
n == 3`;

const folder = mkdtempSync(join(tmpdir(), "sweeplab-damaged-"));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(text: string): string {
  const path = join(folder, "file.txt");
  writeFileSync(path, text);
  return path;
}

const spaceOf = async (text: string) => readParameters("p", await readLines(saved(text)), []);
const compare = async (text: string): Promise<string> =>
  renderReport(await sheetFindings("f", text, { figures: false }), "text");

it.each<[string, string, (text: string) => unknown]>([
  ["a sweep file", SWEEP, (text) => draftSweep({ fileName: "s", text, files: diskFiles("test/support") }, catalog)],
  [
    "a condition",
    "!(a %in% c(1, 'x')) | is.na(b) & min(a, -2) * 3 >= 4",
    (text) => parseCondition(text).holds({ a: 1 }),
  ],
  ["results by column", "instance;x;y\na;1,5;2\nb;3;failed\nc;4;6", compare],
  ["results by row", "solver,instance,seed,value\nx,a,1,1.5\nx,a,2,2\ny,a,1,3\ny,a,2,4", compare],
  ["irace parameters", PARAMETERS, async (text) => buildSpace(await spaceOf(text), undefined, "sampled")],
  [
    "irace configurations",
    'mode rate n m\n"a" 0.5 2 1',
    async (text) => {
      const [header, row] = await readLines(saved(text));
      return header && row && withConfigurations(await spaceOf(PARAMETERS), header, [row], []);
    },
  ],
  [
    "an irace scenario",
    'maxExperiments = 2 * 500 # runs\ntargetRunner <- file.path("a", "b")\ndeterministic = TRUE',
    (text) => Scenario.read(saved(text)),
  ],
  [
    "a command",
    "run --rate={rate} {seed} {instance}",
    (text) => {
      checkTemplate(text.split(" "), { rate: 1 });
      return compileTemplate(text.split(" "))({ rate: 1, seed: 1, instance: "a" });
    },
  ],
  ["a command's answer", '{"value": 1.5, "loss": NaN}', parseAnswer],
])("%s is read or refused as bad input, however it is damaged", async (_, sample, read) => {
  await read(sample);
  for (const text of damagedCopies(sample, 250)) {
    try {
      await read(text);
    } catch (error) {
      expect.soft(error, text).toBeInstanceOf(InputError);
    }
  }
});

async function costsIn(text: string): Promise<number[]> {
  const { results } = await readSheetResults("f", text, {}, {});
  return results.search.flatMap(({ costs }) => [...costs.values()].flat());
}

async function startsIn(text: string): Promise<unknown> {
  const space = await spaceOf('x "" r (0, 99)\ny "" r (0, 99)');
  const [header, ...rows] = await readLines(saved(text));
  return withConfigurations(space, header!, rows, []).start;
}

/** What a slip of the hand makes of 12.5. A lax reader finds a number in each, or passes over its row. */
const BROKEN_NUMBERS = ["12.5x", "12.5.1", "12..5", "12.5e", "12.5-", "1x2.5", "x12.5", "12.5 7"];

it.each<[string, string, (text: string) => unknown, object]>([
  ["results by column", "instance,x,y\na,1,2\nb,12.5,4\nc,5,6", costsIn, [1, 12.5, 5, 2, 4, 6]],
  ["the first row of results", "instance,x,y\na,12.5,2\nb,3,4\nc,5,6", costsIn, [12.5, 3, 5, 2, 4, 6]],
  ["results by row", "solver,instance,seed,value\nx,a,1,1\nx,a,2,2\ny,a,1,3\ny,a,2,12.5", costsIn, [1, 2, 3, 12.5]],
  [
    "irace parameters",
    'x "" r (0, 12.5)\ny "" r (1, 2)',
    async (text) => (await spaceOf(text)).params,
    { x: { min: 0, max: 12.5 }, y: { min: 1, max: 2 } },
  ],
  [
    "irace configurations",
    "x y\n1 2\n12.5 4\n5 6",
    startsIn,
    [
      { x: 1, y: 2 },
      { x: 12.5, y: 4 },
      { x: 5, y: 6 },
    ],
  ],
  [
    "an irace scenario",
    "maxTime = 12.5",
    async (text) => [(await Scenario.read(saved(text))).number("maxTime")],
    [12.5],
  ],
])("a broken number in %s is refused", async (_, sample, read, expected) => {
  expect(await read(sample)).toMatchObject(expected);
  for (const broken of BROKEN_NUMBERS) {
    const text = sample.replace("12.5", broken);
    await expect.soft(Promise.resolve(text).then(read), text).rejects.toBeInstanceOf(InputError);
  }
});

it("a broken number is no answer of a command", () => {
  expect([parseAnswer("12.5"), parseAnswer('{"value": 12.5}')]).toEqual([12.5, { value: 12.5 }]);
  for (const line of BROKEN_NUMBERS.flatMap((broken) => [broken, `{"value": ${broken}}`])) {
    expect.soft(parseAnswer(line), line).toBeUndefined();
  }
});
