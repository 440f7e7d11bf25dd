import { describe, expect, it } from "vitest";
import { InputError } from "../errors.ts";
import { paramsFromJson } from "../parameters.ts";
import { parseCondition } from "./condition.ts";

const params = { mode: "tree", depth: 4, rate: 0.1, level: "2", "sp.res.heur": 0, on: true, flag: "TRUE", blank: " " };

describe("conditions", () => {
  it.each([
    ["mode == 'tree'", true],
    ['mode != "tree"', false],
    ["depth > 2 && rate <= 0.1", true],
    ["depth > 5 | rate < .2 & mode == 'tree'", true],
    ["depth == 4 || depth == 5 & mode == 'flat'", true],
    ["level %in% c(1, 2, 3)", true],
    ["mode in ['flat', 'tree']", true],
    ["level == 2 & level < 10", true],
    ["blank == 0", false],
    ["sp.res.heur != 0", false],
    ["!mode %in% c('flat')", true],
    ["!depth == 3", true],
    ["!on & depth == 3", false],
    ["depth == 4 & !depth + 1 == 4", true],
    ["on == TRUE && flag == TRUE && flag", true],
    ["rate + 0.2 == 0.3", true],
    ["depth %% 2 == 0 & depth %/% 3 == 1", true],
    ["-2^depth == -16 & (0 - 2)^3 == -8 & 2^3^2 == 512", true],
    ["max(depth, 7) - abs(-1) == as.numeric(level) * 3", true],
    ["rate > 1e-4", true],
    ["(-2)^2 == 4 & 2^-1 == 0.5 & 2^40 == 1099511627776", true],
    ["(!on) < 2", true],
    ["depth %in% 1:4 & !depth %in% -3:3 & depth %in% seq(0, 8, by = 2)", true],
    ["round(2.5) == 2 & round(rate * 1.25, digits = 2) == 0.12 & trunc(-1.5) == -1 & log(8, 2) == 3", true],
    ["xor(on, depth == 4L)", false],
    ["level < 10", true],
    ["as.character(level) < 10", false],
  ])("%s is %s", (text, expected) => {
    expect(parseCondition(text).holds(params)).toBe(expected);
  });

  it.each([
    ["gone == 1", false],
    ["gone != 1", false],
    ["!(gone > 1)", false],
    ["gone > 1 | depth == 4", true],
    ["!(gone > 1 & depth == 5)", true],
    ["!(gone %in% c(1))", true],
    ["is.na(gone)", true],
    ["constructor == 1", false],
  ])("with an inactive parameter, %s is %s, as in R", (text, expected) => {
    expect(parseCondition(text).holds(params)).toBe(expected);
  });

  it.each([
    "mode = 'tree'",
    "depth >",
    "process.exit(1)",
    "a ? b : c",
    "a[0]",
    "a and b",
    "a >> 1",
    "abs(a, 2)",
    " ",
    "a == c(1, 2)",
    "a == 'b",
    "a in 1:1e9",
    "(".repeat(4000),
  ])("refuses %j", (text) => {
    expect(() => parseCondition(text)).toThrow(InputError);
  });
});

it.each([
  ["none == null && depth != null && none != 0 && none != 'null'", true],
  ["none > 0 || none <= 0 || inactive == null || is.na(none)", false],
  ["sizes == [64, 1] && sizes != [64] && sizes != 64 && one != 64", true],
  ["sizes in [[64], [64, 1]] && none in [null, 3] && !(one in [[64, 64]])", true],
  ["length(sizes) == 2 && max(sizes) == 64 && 1 in sizes && !(2 in sizes)", true],
])("with null and lists, %s is %s", (text, expected) => {
  const values = paramsFromJson('{"none":null,"depth":4,"sizes":[64,1.0],"one":[64]}');
  expect(parseCondition(text).holds(values)).toBe(expected);
});
