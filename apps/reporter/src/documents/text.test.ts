import { expect, it } from "vitest";
import { textTable } from "./text.ts";

it("aligns numbers right and text left, by its width on a terminal", () => {
  const rows = [
    ["中文", "1.5", ""],
    ["é", "", "x"],
  ];
  const table = textTable([{ title: "a" }, { title: "n", numeric: true }, { title: "z" }], rows);
  expect(table.split("\n")).toEqual(["a       n  z", "中文  1.5", "é          x"]);
});
