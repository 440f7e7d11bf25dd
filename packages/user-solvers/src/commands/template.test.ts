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
