import { markedParams } from "@sweeplab/core";
import { expect, test } from "vitest";
import { checkTemplate, compileTemplate } from "./template.ts";

test.each([
  ["p --off {off} --on {on}", "p --on 1"],
  ["p -v --off={off} {on}", "p -v 1"],
  ["p --set off={off} --on={on} {off}", "p --on=1"],
  ['p {"a":{on}} {{on}} $\u007bon}', 'p {"a":1} {on} $\u007bon}'],
])("fills %s", (command, filled) => {
  expect(compileTemplate(command.split(" "))({ on: 1 }).join(" ")).toBe(filled);
});

test("an inactive parameter may not take an active one with it", () => {
  const params = { on: [1, 2], off: { choices: [1], when: "on == 2" } };
  expect(() => checkTemplate(["p", "{on},{off}"], params)).toThrow(/give \{off\} its own argument/);
});

test.each([
  ["p --none {none} --none={none} -n{none} x", "p x"],
  ["p {none} --set none={none}", "p null --set none=null"],
  ["p --sizes {sizes} --sizes {sizes*} --none {none*}", 'p --sizes [64,"a"] --sizes 64 a'],
  ["p -v {yes?--yes} -v {no?--no} -v {off?--off} {none?--none}", "p -v --yes -v -v"],
  ["p -v {absent} -v {present}", "p -v -v --amp"],
])("fills %s with null, lists and flags", (command, filled) => {
  const values = markedParams({ none: null, sizes: [64, "a"], yes: true, no: false, absent: null, present: "--amp" });
  expect(compileTemplate(command.split(" "), ["absent", "present"])(values).join(" ")).toBe(filled);
});

test("a flag needs a parameter that is true or false", () => {
  expect(() => checkTemplate(["p", "{amp?--amp}"], { amp: ["yes", "no"] })).toThrow(/write amp: \[true, false\]/);
});
