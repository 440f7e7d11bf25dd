import { describe, expect, test } from "vitest";
import { renderReport } from "./render.ts";
import { type CompareOptions, sheetFindings } from "./sheet-findings.ts";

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
  const means = async (rows: string[], options = {}) =>
    (await findingsOf(rows, options)).ranking.map(({ name, mean, instances }) => [name, mean, instances]);

  test.each([
    ["wide", ["instance,a,b", "x,1.5,3", "y,2.5,5"]],
    ["as a German spreadsheet saves it", ["\uFEFFErgebnisse;;", ";;", "Instanz;a;b", "x;1,5;3", "", "y;2,5;5"]],
    ["with pandas' index", [",dataset,a,b", "0,x,1.5,3", "1,y,2.5,5"]],
    ["with R's row names", ["a,b", "x,1.5,3", "y,2.5,5"]],
    ["with a row per run", ["instance,run,a,b", "x,1,1,3", "x,2,2,3", "y,1,2.5,5"]],
    ["with repeated instances and notes", ["instance,a,b,note", "x,1,3,slow", "x,2,3", "y,2.5,5"]],
    ["without names", ["a,b", "1.5,3", "2.5,5"]],
    ["long, in other words and cases", ["Makespan,Algorithm,Problem", "1.5,a,x", "2.5,Ａ.,y", "3,b,X", "5,b,y"]],
    ["with spreads", ["instance,a,b", "x,1.5(0.4),3 ± 1", "y,2.5 (1e-2) +,5+/-0.25"]],
    ["with spreads and decimal commas", ["Title", "instance;a;b", "x;1,500 ± 0,4;3 ± 1", "y;2,5(0,1);5 ± 2"]],
    ["with spreads between spaces", ["instance a b", "x  1.5 ± 0.4  3 (1)", "y  2.5 ± 0.1  5 (2)"]],
    ["with spreads and no names", ["a,b", "1.5 ± 1e-3,3 ± 1", "2.5 ± 1e-3,5 ± 1"]],
    ["from Markdown", ["| instance | a | b |", "|:---|---:|---:|", "| x | 1.5 | 3 |", "| y | 2.5 | 5 |"]],
    ["with rows that sum up", ["instance,a,b", "x,1.5,3", "Average,1.5,3", "y,2.5,5", "Median,2,4", "Wins,2,0"]],
    ["with row numbers", ["id,dataset,a,b", "1,x,1,3", "2,x,2,3", "3,y,2.5,5"]],
    ["with repeats and folds", ["dataset,repeat,fold,a,b", "x,1,1,1,3", "x,2,1,2,3", "y,1,1,2.5,5"]],
    ["with other measurements", [`${LONG},nodes`, "a,x,1,1,7", "a,x,2,2,8", "a,y,1,2.5,7", "b,x,1,3,7", "b,y,1,5,8"]],
    [
      "with semicolons in its cells",
      [`${LONG},note`, "a,x,1,1.5,p; q", "a,y,1,2.5,p; q", "b,x,1,3,p; q", "b,y,1,5,p; q"],
    ],
    ["joined from two files", [LONG, "a,x,1,1.5", "a,y,1,2.5", LONG, "b,x,1,3", "b,y,1,5"]],
  ])("%s", async (_, rows) =>
    expect(await means(rows)).toEqual([
      ["a", 2, 2],
      ["b", 4, 2],
    ]),
  );

  test.each<[string, string[], CompareOptions, string]>([
    [
      "two indicators",
      ["solver,instance,kind,value", "a,x,p,1.5", "a,x,q,90", "a,y,p,2.5", "b,x,p,3", "b,y,p,5", "b,y,q,0"],
      { where: "kind=p" },
      "--where kind=p",
    ],
    [
      "two budgets",
      [`${LONG},limit`, "a,x,1,9,10", "a,x,1,1.5,20", "a,y,1,2.5,20", "b,x,1,3,20", "b,y,1,5,20"],
      { where: "limit!=10" },
      'they differ in "limit"',
    ],
    ["a row per solver", ["method,x,y", "a,1.5,2.5", "b,3,5"], { columns: ["x", "y"] }, "--columns x,y"],
    [
      "a column per run",
      ["solver,instance,r1,r2", "a,x,1,2", "a,y,2,3", "b,x,3,3", "b,y,4,6"],
      { columns: ["r1", "r2"] },
      "--columns r1,r2",
    ],
    ["an optimum", ["instance,optimum,a,b", "x,1,1.5,3", "y,1,2.5,5"], { ignore: "optimum" }, "--columns a,b"],
    ["deviations", ["instance,a,a_sd,b", "x,1.5,0.1,3", "y,2.5,0.1,5"], { columns: ["a", "b"] }, '"a_sd" may not be'],
    [
      "scmamp's descriptors",
      ["Size,Reach,a,b", "10,0.1,1.5,3", "10,0.2,2.5,5"],
      { instance: ["size", "reach"] },
      'several rows have the same "Size"',
    ],
    [
      "headings of its own",
      ["tool,graph,span", "a,x,1.5", "a,y,2.5", "b,x,3", "b,y,5"],
      { solver: "tool", instance: "2", minimize: true },
      "with --solver",
    ],
  ])("a table with %s is refused until options settle it", async (_, rows, options, message) => {
    await expect(findingsOf(rows)).rejects.toThrow(message);
    expect(await means(rows, options)).toEqual([
      ["a", 2, 2],
      ["b", 4, 2],
    ]);
  });

  test("jMetal's indicators are compared one at a time, each in its direction", async () => {
    const rows = [
      "Algorithm,Problem,IndicatorName,ExecutionId,IndicatorValue",
      ...times(6, (run) => [
        `good,ZDT1,EP,${run},0.0${run + 1}`,
        `good,ZDT1,HV,${run},0.9${run}`,
        `poor,ZDT1,EP,${run},0.1${run}`,
        `poor,ZDT1,HV,${run},0.3${run}`,
      ]).flat(),
    ];
    await expect(findingsOf(rows)).rejects.toThrow("--where IndicatorName=EP");
    for (const name of ["EP", "HV"]) {
      expect(await findingsOf(rows, { where: `IndicatorName=${name}` })).toMatchObject({
        winner: "good",
        metric: { name },
      });
    }
    await expect(findingsOf(rows, { where: "IndicatorName=IGD" })).rejects.toThrow('only "EP" and "HV"');
    await expect(findingsOf(rows, { where: ["IndicatorName=EP", "IndicatorName=HV"] })).rejects.toThrow(
      "IndicatorName",
    );
  });

  test("Optuna's parameters are not solvers, and its pruned trials have no result", async () => {
    const rows = [
      ",number,value,params_rate,params_depth,state",
      "0,0,0.5,0.01,3,COMPLETE",
      "1,1,0.4,0.02,3,COMPLETE",
      "2,2,0.1,0.02,4,PRUNED",
      "3,3,,0.03,5,FAIL",
    ];
    await expect(findingsOf(rows)).rejects.toThrow("write --solver params_rate,params_depth");
    await expect(findingsOf(rows, { solver: "params_rate" })).rejects.toThrow('"params_depth" is "4" here');
    const { ranking } = await findingsOf(rows, { solver: ["params_rate", "params_depth"] });
    expect(ranking.map(({ name, failed }) => [name, failed])).toEqual([
      ["params_rate=0.02, params_depth=3", 0],
      ["params_rate=0.01, params_depth=3", 0],
      ["params_rate=0.03, params_depth=5", 1],
    ]);
  });

  test("scikit-learn's folds are runs, and higher is better", async () => {
    const rows = [
      ",mean_fit_time,param_C,params,split0_test_score,split1_test_score,mean_test_score,std_test_score,rank_test_score",
      "0,0.1,1,{'C': 1},0.5,0.75,0.625,0.125,2",
      "1,0.2,9,{'C': 9},0.75,1,0.875,0.125,1",
    ];
    expect((await findingsOf(rows)).ranking[0]).toMatchObject({ name: "{'C': 9}", mean: 0.875, trials: 2 });
  });

  test("irace's matrix has a column per configuration", async () => {
    expect((await findingsOf(['"","1","2"', '"1",5,4', '"2",7,6', '"3",NA,2'])).best?.name).toBe("2");
  });

  test("names that only resemble measures are solvers", async () => {
    expect(await means(["instance,LR,Least-Cost,Min-Time,heuristic,mean shift", "x,1,2,3,4,5"])).toHaveLength(5);
  });

  test("an id that differs in every row is no instance", async () => {
    expect(await means(["id,solver,value", "1,a,1", "2,a,2", "3,b,3", "4,b,4"])).toContainEqual(["a", 1.5, 1]);
  });

  test("a solver may be called mean or benchmark", async () => {
    expect(await means(["instance,a,benchmark", "x,1,3", "y,1,5"])).toContainEqual(["benchmark", 4, 2]);
    expect(await means([LONG, "a,x,1,1", "a,y,1,1", "mean,x,1,3", "mean,y,1,5"])).toContainEqual(["mean", 4, 2]);
  });

  test("every format says which columns were taken as what", async () => {
    const findings = await findingsOf(["Method,Problem,Run,Gap,Host", "a,x,1,1,h", "b,x,1,2,h"]);
    expect(findings.reading).toMatchObject({
      columns: { solver: ["Method"], instance: ["Problem"], seed: ["Run"], value: ["Gap"] },
      ignored: ["Host"],
    });
    for (const format of ["text", "html", "markdown", "latex", "json"] as const) {
      expect(await renderReport(findings, format)).toMatch(/Gap\S* as the results.*Method\S* as solver.*Not\sused/s);
    }
  });

  test.each([
    [["number,values_0,values_1,state", "0,1.5,2,COMPLETE", "1,2.5,3,COMPLETE"], "write --instance number"],
    [["name,batch_size,val_acc", "p,32,0.5", "q,64,0.4"], '"batch_size" and "val_acc" may not be'],
    [["instance,algorithm,hv", "x,1,5.5", "x,2,6.5", "y,1,3.5", "y,2,4.5"], '"algorithm" may not be'],
    [["instance,a,a_time,b,b_time", "x,1,2,3,4"], "--columns a,b"],
    [["dataset,metric,a,b", "x,auc,1,2", "y,loss,3,4"], "holds several metrics"],
    [["x,10,20", "y,15,35"], "add a header"],
    [["instance,time,cost", "x,1,2"], '"time" and "cost" may not be'],
    [["instance,a_time,a_cost,b_time,b_cost", "x,1,2,3,4"], "--columns a_time,b_time"],
    [["instance,a,b,c", "x,1,2,3*", "y,1,2,4*"], 'received "3*" under "c"'],
    [["dataset,kind,a,b", "x,p,1,2", "x,q,3,4"], "--where kind=p"],
    [["solver,instance,evaluations,value", "a,x,10,2", "a,x,20,1", "b,x,10,3", "b,x,20,2"], "--where evaluations=10"],
    [["solver,instance,value,score", "a,x,1,1", "b,x,1,2"], "choose it with --metric"],
    [[`${LONG},status`, "a,x,1,1,ok", "b,x,1,,lost"], 'the unknown status "lost"'],
    [["instance,a,b", "x,1,2", "y,fast,3"], 'r.csv:3: received "fast" under "a"'],
    [["instance,a,a", "x,1,2"], 'two columns are named "a"'],
    [["instance,a,b", "x,1,2", "y,1,5,3", "z,1,2", "w,1,2"], "r.csv:3: 4 cells under 3 headings"],
    [["x,1.5,2.5", "y,1.5,3.5"], "add a header"],
    [["nodes,a,b", "10,1,2", "20,1,3"], "could be a solver or the instances' numbers"],
    [[LONG, "a,x,1,1", "b,x,1,2", "a,x,1,3"], 'r.csv:4: "a" on "x" with seed "1" is also on line 2'],
    [["solver,instance,time,cost", "a,x,1,1", "b,x,1,2"], "choose it with --metric"],
    [["solver,graph,value", "a,x,1", "b,y,2"], "write --instance graph"],
    [["instance,a,b"], "has no results"],
  ])("refuses %j", (rows, message) => expect(findingsOf(rows)).rejects.toThrow(message));
});

describe("which way is better", () => {
  const measuring = (name: string, options = {}) =>
    findingsOf([`solver,instance,${name}`, "low,x,1", "high,x,2"], { metric: name, ...options });

  test.each([
    ...["fit_time", "Time (s)", "cpuTime", "error_rate", "val_loss", "makespan", "Gap %", "IGD+"].map((name) => [
      name,
      "low",
    ]),
    ...["accuracy", "top1_acc", "F1-score", "roc_auc", "HV", "mean reward"].map((name) => [name, "high"]),
  ])("%s is best when %s", async (name, best) => {
    expect((await measuring(name)).answer[0]).toMatch(new RegExp(`^${best} ranks first`));
  });

  test.each(["score", "fitness", "neg_log_loss", "cost saving", "survival time", "accuracy loss", "güte"])(
    "%s is not guessed at",
    async (name) => {
      await expect(measuring(name)).rejects.toThrow("add --maximize or --minimize");
      expect(await measuring(name, { maximize: true })).toMatchObject({ best: { name: "high" } });
    },
  );

  test("an option outweighs the name, and columns may share one", async () => {
    expect(await measuring("error", { maximize: true })).toMatchObject({ best: { name: "high" } });
    const columns = ["a_accuracy", "b_accuracy"];
    expect(await findingsOf([`instance,${columns}`, "x,1,2"], { columns })).toMatchObject({
      best: { name: "b_accuracy" },
    });
  });

  test("without a measure, the first sentence says what is assumed", async () => {
    for (const { answer } of [await measuring("value"), await findingsOf(wide(6, () => "1,2"))])
      expect(answer[0]).toMatch(/^The table names no measure, so lower is assumed/);
    expect((await measuring("value", { minimize: true })).answer[0]).toMatch(/^low ranks first/);
  });
});
