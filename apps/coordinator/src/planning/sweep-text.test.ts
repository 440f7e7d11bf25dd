import { expect, test } from "vitest";
import { hasValue, withName, withValue } from "./sweep-text.ts";

test.each([
  ["# mine\nseeds: 5 # few\nrate: 1.0\n", "# mine\nseeds: 20 # few\nrate: 1.0\n"],
  ["name: a\r\nsolvers: []\r\n", "name: a\r\nseeds: 20\r\nsolvers: []\r\n"],
  ["solvers: []", "seeds: 20\nsolvers: []"],
  ['{\n "name": "a",\n "solvers": []\n}', '{\n "name": "a",\n "seeds": 20,\n "solvers": []\n}'],
  ['{"solvers":[]}', '{"seeds": 20, "solvers":[]}'],
  ["seeds: &n 5\nconfirm: { seeds: *n }", "seeds: &n 20\nconfirm: { seeds: 5 }"],
  ["confirm: { seeds: &n 5 }\nseeds: *n", "confirm: { seeds: &n 5 }\nseeds: 20"],
])("only the value changes in %j", (before, after) => {
  expect(withValue(before, ["seeds"], 20)).toBe(after);
});

test("a search's trials change, and no other key of that name", () => {
  const text = (trials: number): string => `solvers: [{ params: { trials: 3 } }]\nsearch: { trials: ${trials} }`;
  expect(withValue(text(3), ["search", "trials"], 9)).toBe(text(9));
});

test("only a name that is written and out of date is changed", () => {
  expect(withName("name: old # mine\n", "new: 1")).toBe('name: "new: 1" # mine\n');
  for (const text of ["name: 3.10\n", "seeds: 1\n", "# nothing\n"]) expect(withName(text, "3.10")).toBe(text);
});

test("lines may end in a lone carriage return", () => {
  const text = (name: string): string => `seeds: 2\rname: ${name}\rconfirm:\r  finalists: 3\r`;
  expect(withName(text("old"), "new")).toBe(text('"new"'));
  expect(hasValue(text("old"), ["confirm", "finalists"])).toBe(true);
  expect(hasValue(text("old"), ["confirm", "seeds"])).toBe(false);
});
