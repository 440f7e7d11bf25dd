import { describe, expect, test } from "vitest";
import { sheetFindings } from "./sheet-findings.ts";

const findingsOf = (rows: string[], options = {}) => sheetFindings("r.csv", rows.join("\n"), options);
const pairOf = async (rows: string[], options = {}) => (await findingsOf(rows, options)).comparison.pairs[0];
const times = <Item>(count: number, make: (index: number) => Item) =>
  Array.from({ length: count }, (_, index) => make(index));
const wide = (count: number, cells: (index: number) => string) => [
  "instance,a,b",
  ...times(count, (i) => `i${i},${cells(i)}`),
];
const runs = (solver: string, values: unknown[], instance = "x") =>
  values.map((value, seed) => `${solver},${instance},${seed},${value}`);
const LONG = "solver,instance,seed,value";

describe("the design picks the test", () => {
  test("five instances cannot show a difference, and six can", async () => {
    const five = await findingsOf(wide(5, (i) => `${10 + i},${20 + i}`));
    expect(five.comparison.pairs[0]).toMatchObject({ wins: 5, p: 0.0625, better: null });
    expect(five.answer.at(-1)).toBe("5 instances cannot show a difference; at least 6 are needed.");
    expect(await findingsOf(wide(6, (i) => `${10 + i},${20 + i}`))).toMatchObject({ winner: "a" });
  });

  test("the effect is a ratio of the metric in either direction", async () => {
    const rows = wide(8, (i) => `${9 * (i + 1)},${10 * (i + 1)}`);
    expect(await pairOf(rows)).toMatchObject({ better: "a", effect: { estimate: expect.closeTo(0.9, 9) } });
    expect(await pairOf(rows, { maximize: true })).toMatchObject({
      better: "b",
      effect: { estimate: expect.closeTo(10 / 9, 9) },
    });
  });

  test("seeds are averaged, and never counted as instances", async () => {
    const rows = times(10, (i) => [
      runs(
        "a",
        times(30, (s) => (i < 6 ? 90 : 110) + s / 100),
        `i${i}`,
      ),
      runs(
        "b",
        times(30, (s) => 100 + s / 100),
        `i${i}`,
      ),
    ]);
    expect(await pairOf([LONG, ...rows.flat(2)])).toMatchObject({
      test: "signed-rank",
      wins: 6,
      losses: 4,
      better: null,
    });
  });

  test("few instances with many seeds give a claim about those instances", async () => {
    const rows = times(3, (i) => [runs("a", [1, 2, 3, 4, 5], `i${i}`), runs("b", [6, 7, 8, 9, 10], `i${i}`)]);
    const { comparison, answer } = await findingsOf([LONG, ...rows.flat(2)]);
    expect(comparison.pairs[0]).toMatchObject({
      test: "rank-sum",
      p: expect.closeTo(2 / 252 / 252 / 252, 15),
      chance: { estimate: 1 },
    });
    expect(answer.join(" ")).toContain("hold on these 3 instances only");
  });

  test.each([1, 30])("a deterministic result, in %i copies, gets the sign test", async (copies) => {
    const rows = [
      LONG,
      ...runs(
        "a",
        times(30, (s) => 74.5 + s),
      ),
      ...runs(
        "b",
        times(copies, () => 100),
      ),
    ];
    expect(await pairOf(rows)).toMatchObject({
      test: "sign",
      unit: "runs",
      wins: 26,
      losses: 4,
      p: expect.closeTo(5.9476e-5, 8),
    });
  });

  test("success rates get Fisher's test", async () => {
    const rows = [
      LONG,
      ...runs(
        "a",
        times(30, (s) => Number(s < 28)),
      ),
      ...runs(
        "b",
        times(30, (s) => Number(s < 19)),
      ),
    ];
    expect(await pairOf(rows, { maximize: true })).toMatchObject({
      test: "fisher",
      better: "a",
      chance: { estimate: expect.closeTo(0.3, 9) },
    });
  });

  test("failures rank worst and switch to the sign test", async () => {
    const findings = await findingsOf(wide(8, (i) => `${i < 3 ? "failed" : 1},2`));
    expect(findings.ranking.map(({ name, failed }) => [name, failed])).toEqual([
      ["b", 0],
      ["a", 3],
    ]);
    expect(findings.comparison.pairs[0]).toMatchObject({ a: "b", test: "sign", wins: 3, losses: 5, effect: null });
  });

  test("missing results narrow the tests to shared instances", async () => {
    const findings = await findingsOf(wide(9, (i) => `${i < 2 ? "" : 1},2`));
    expect(findings.comparison.instances).toBe(7);
    expect(findings.caveats).toEqual([expect.stringContaining("leave out 2 instances")]);
  });

  test("identical results are called so", async () => {
    expect((await findingsOf(wide(8, (i) => `${i},${i}`))).answer[1]).toBe("Against b: identical results.");
  });

  test("a metric that reaches zero is compared by differences", async () => {
    const rows = wide(8, (i) => `${i},${i + 2}`);
    expect(await pairOf(rows)).toMatchObject({ effect: { estimate: -2 } });
    await expect(findingsOf(rows, { scale: "ratio" })).rejects.toThrow("reaches zero");
  });

  test("equivalence needs the interval inside the margin", async () => {
    const rows = wide(12, (i) => `100,${100 + (i - 5.5) / 10}`);
    expect(await pairOf(rows, { margin: { ratio: 0.01 } })).toMatchObject({ better: null, equivalent: true });
    expect(await pairOf(rows, { margin: { ratio: 0.001 } })).toMatchObject({ equivalent: false });
    await expect(findingsOf(rows, { margin: { difference: 1 } })).rejects.toThrow("--scale difference");
  });
});

describe("layouts", () => {
  const means = async (rows: string[]) =>
    (await findingsOf(rows)).ranking.map(({ name, mean, instances }) => [name, mean, instances]);

  test.each([
    ["wide", ["instance,a,b", "x,1.5,3", "y,2.5,5"]],
    ["as a German spreadsheet saves it", ["\uFEFFErgebnisse;;", ";;", "Instanz;a;b", "x;1,5;3", "", "y;2,5;5"]],
    ["with pandas' index", [",dataset,a,b", "0,x,1.5,3", "1,y,2.5,5"]],
    ["with R's row names", ["a,b", "x,1.5,3", "y,2.5,5"]],
    ["with a row per run", ["instance,run,a,b", "x,1,1,3", "x,2,2,3", "y,1,2.5,5"]],
    ["with repeated instances and notes", ["instance,a,b,note", "x,1,3,slow", "x,2,3", "y,2.5,5"]],
    ["without names", ["a,b", "1.5,3", "2.5,5"]],
    ["long, in other words and cases", ["Makespan,Algorithm,Problem", "1.5,a,x", "2.5,Ａ.,y", "3,b,X", "5,b,y"]],
    ["joined from two files", [LONG, "a,x,1,1.5", "a,y,1,2.5", LONG, "b,x,1,3", "b,y,1,5"]],
  ])("%s", async (_, rows) =>
    expect(await means(rows)).toEqual([
      ["a", 2, 2],
      ["b", 4, 2],
    ]),
  );

  test.each([
    [["instance,a,b", "x,1,2", "y,fast,3"], 'r.csv:3: received "fast" under "a"'],
    [["instance,a,a", "x,1,2"], 'two columns are named "a"'],
    [["instance,a,b", "x,1,2", "y,1,5,3", "z,1,2", "w,1,2"], "r.csv:3: 4 cells under 3 headings"],
    [["x,1.5,2.5", "y,1.5,3.5"], "add a header"],
    [["nodes,a,b", "10,1,2", "20,1,3"], "could be a solver or the instances' numbers"],
    [[LONG, "a,x,1,1", "b,x,1,2", "a,x,1,3"], 'r.csv:4: "a" on "x" with seed "1" is also on line 2'],
    [["solver,instance,time,cost", "a,x,1,1", "b,x,1,2"], "choose it with --metric"],
    [["solver,graph,value", "a,x,1", "b,x,2"], "no column is named instance"],
    [["instance,a,b"], "has no results"],
  ])("refuses %j", (rows, message) => expect(findingsOf(rows)).rejects.toThrow(message));
});
