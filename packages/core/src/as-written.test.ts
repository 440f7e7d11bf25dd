import { describe, expect, it } from "vitest";
import * as z from "zod";
import { asWritten } from "./as-written.ts";
import { SourceDocument } from "./document.ts";
import { paramsToJson } from "./parameters.ts";
import type { Problem } from "./problem.ts";
import { buildSpace, fits, gridPoints, type Space, type SpaceMode, SpaceRules, valueAt } from "./space/index.ts";
import { sweepSchema } from "./sweep-schema.ts";

const schema = sweepSchema(
  { name: "custom", entrySchema: z.unknown(), defaultEntries: [] } as unknown as Problem,
  true,
);

function spaceOf(text: string, mode: SpaceMode = "grid"): Space {
  const document = new SourceDocument("sweep", text);
  return buildSpace(asWritten(document.parse(schema), document).solvers.at(-1)!, undefined, mode);
}

const WORD = 'command: [run, "{x}"]';
const JSON_ONLY = 'command: [run, "{params}"]';
const MODULE = "module: m.js";

const sweepOf = (solver: string, x: string, rest = ""): string =>
  `solvers: [{ ${solver}, params: { x: ${x} }, ${rest} }]`;
const valuesOf = (text: string): string =>
  Array.from(gridPoints(spaceOf(text)), (params) => paramsToJson({ x: params.x! }).slice(5, -1)).join(" ");

it.each([
  [WORD, "[1, 1.0, '1.0', 3.1, 3.10, 1e3, 0.0000001]", '1 1.0 "1.0" 3.1 3.10 1e3 0.0000001'],
  [WORD, "[010, 0x10, .5, 5., +6, -.50, True, false]", '"010" "0x10" 0.5 5.0 6 -0.50 "True" false'],
  [JSON_ONLY, "[010, 0x10, 0o10, True]", '"010" 16 8 true'],
  [MODULE, "[1, 1.0, 3.10, 1e3, 010, 0x10, True]", "1 3.1 1000 10 16 true"],
  ["irace: scenario.txt", "[1, 1.0]", '1 "1.0"'],
  [WORD, "{ min: 10, max: 30, step: 10 }", "10 20 30"],
  [WORD, "{ min: 1e3, max: 2e3, step: 1e3 }", "1000 2000"],
  [WORD, "{ min: 1, max: 100, points: 3, log: true }", "1 10 100"],
  [WORD, "{ min: 1.0, max: 2.0, step: 1, type: integer }", "1 2"],
  [WORD, "{ min: 10, max: 30, step: 10, type: real }", "10.0 20.0 30.0"],
  [WORD, "{ min: 1.0, max: 2, step: 1 }", "1.0 2.0"],
  [WORD, "{ min: -1, max: 0, step: 0.5 }", "-1.0 -0.5 0.0"],
  [WORD, "{ min: 0, max: 1, points: 3 }", "0.0 0.5 1.0"],
  [WORD, "{ min: 2.0, max: 2.0 }", "2.0"],
  [WORD, "{ min: 0, max: a, step: 0.5 }, a: 1.0", "0.0 0.5 1.0"],
  [WORD, "{ min: a, max: a + 1, step: 1 }, a: 1", "1 2"],
  [WORD, "{ min: b, max: b, step: 1 }, b: { min: a, max: a, step: 1 }, a: [0.5, 1]", "0.5 1.0"],
  [MODULE, "{ min: 0, max: 1, step: 0.5 }", "0 0.5 1"],
])("%s with %s gets %s", (solver, written, expected) => {
  expect(valuesOf(sweepOf(solver, written))).toBe(expected);
});

it.each([
  [MODULE, "9007199254740993", /JavaScript would round 9007199254740993/],
  [MODULE, "[3.1, 3.10]", /3.1 and 3.10 are the same number/],
  [WORD, "{ min: 9007199254740993, max: 9007199254740993 }", /cannot count from 9007199254740993/],
  [WORD, "12e456", /received 12e456.*quotation marks/],
  [`${WORD}, name: 1.10`, "1", /received 1.10; expected text/],
])("%s refuses %s", (solver, written, message) => {
  expect(() => spaceOf(sweepOf(solver, written))).toThrow(message);
});

it("follows aliases and merge keys", () => {
  expect(valuesOf(`solvers: [&a { ${WORD}, params: { y: &y [1.0], x: *y } }, { <<: *a, name: b }]`)).toBe("1.0");
});

it.each([0, 200_000])("reads JSON with %d spaces", (spaces) => {
  const text = '{"solvers": [{"command": ["run"], "params": {"x": [1.0, 9007199254740993, "a\\"1.0"]}}]}';
  expect(valuesOf(text + " ".repeat(spaces))).toBe('1.0 9007199254740993 "a\\"1.0"');
});

it("compares by value in conditions, and matches defaults and starts to choices", () => {
  expect(valuesOf(sweepOf(WORD, "[0.5, 1.0, 2.0]", "forbid: [x == 2], start: [{ x: 1 }, { x: 0.50 }]"))).toBe(
    "1.0 0.50 0.5",
  );
  expect(valuesOf(sweepOf(WORD, "{ min: 0, max: 0.5, step: 0.5 }", "start: [{ x: 2 }, { x: 0.50 }]"))).toBe(
    "2.0 0.5 0.0",
  );
  const { dimensions } = spaceOf(sweepOf(WORD, "{ choices: [0.5, 1.0], default: 1 }"));
  expect(paramsToJson({ x: dimensions[0]!.default! })).toBe('{"x":1.0}');
  expect(dimensions[0]).toMatchObject({ ordered: true });
});

it("compares the written text through as.character", () => {
  expect(valuesOf(sweepOf(WORD, "[3.1, 3.10]", `forbid: ["as.character(x) == '3.10'"]`))).toBe("3.1");
});

describe("a sampled real range", () => {
  it("is real at its ends, where the whole number no longer fits", () => {
    const space = spaceOf(sweepOf(WORD, "{ min: 0, max: 1 }"), "sampled");
    const rules = new SpaceRules(space);
    const end = rules.assemble((dimension) => valueAt(dimension, 1))!;
    expect([paramsToJson(end), ...rules.pointOf(end)]).toEqual(['{"x":1.0}', 1]);
    expect([fits(space, end), fits(space, { x: 1 })]).toEqual([true, false]);
  });

  it.each(["{ min: 0.10, max: 0.9 }", "{ min: 1e-5, max: 1e-1, log: true }", "{ min: 0.5, max: 3.5, step: 1 }"])(
    "is the same as a module's, and so keeps its plan's hash, without a whole value: %s",
    (range) => {
      expect(spaceOf(sweepOf(WORD, range), "sampled")).toStrictEqual(spaceOf(sweepOf(MODULE, range), "sampled"));
    },
  );
});

describe("a range with whole ends and no type", () => {
  const searched = (solver: string, x: string, rest = ""): string =>
    `search: { trials: 9 }\n${sweepOf(solver, x, rest)}`;

  it.each([
    [WORD, "{ min: 4, max: 128 }", "", "whole"],
    ["python: a:b", "{ min: 1, max: 10, log: true }", "", "whole"],
    [WORD, "{ min: 0, max: 1 }", "", "real"],
    [WORD, "{ min: 1, max: 2 }", "", "real"],
    [WORD, "{ min: 4.0, max: 128 }", "", "real"],
    [WORD, "{ min: 1, max: 1e3 }", "", "real"],
    [WORD, "{ min: 2, max: 8, type: real }", "", "real"],
    [WORD, "{ min: 4, max: 128 }", "start: [{ x: 4.5 }]", "real"],
    [MODULE, "{ min: 4, max: 128 }", "", "real"],
    [WORD, "{ min: -5, max: 5 }", "", "real, and says so"],
    [WORD, "{ min: 4, max: 128, points: 7 }", "", "real, and says so"],
  ])("with %s, %s %s is %s", (solver, x, rest, expected) => {
    const document = new SourceDocument("sweep", searched(solver, x, rest));
    const notes: string[] = [];
    const [dimension] = buildSpace(
      asWritten(document.parse(schema), document, notes).solvers[0]!,
      undefined,
      "sampled",
    ).dimensions;
    const isWhole = dimension?.type === "range" && dimension.step === 1;
    expect((isWhole ? "whole" : "real") + (notes.length > 0 ? ", and says so" : "")).toBe(expected);
  });

  it("is refused where it has only a few whole values", () => {
    expect(() => spaceOf(searched(WORD, "{ min: 2, max: 8 }"), "sampled")).toThrow(/7 whole numbers, or all between/);
  });
});
