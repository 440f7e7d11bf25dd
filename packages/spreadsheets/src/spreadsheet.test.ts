import { InputError } from "@sweeplab/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { MAX_LINES, readSpreadsheet } from "./spreadsheet.ts";

async function tableOf(text: string): Promise<(string | number)[][]> {
  const { rows, numberAt } = await readSpreadsheet("t.csv", text);
  return rows.map((row) =>
    row.cells.map((cell, column) => (Number.isNaN(numberAt(row, column)) ? cell : numberAt(row, column))),
  );
}

describe("readSpreadsheet", () => {
  it.each([
    ["commas", "id,a,b\nx,1.5,2000\ny,-3,0.25\n"],
    ["semicolons and decimal commas", "id;a;b\r\nx;1,5;2.000\r\ny;-3;0,25"],
    ["tabs", "id\ta\tb\nx\t1,5\t2 000\ny\t−3\t25%\n"],
    ["aligned spaces", "id   a    b\n x  1.5  2000 \n y  -3   0.25\n"],
    ["spaces and decimal commas", "id a b\nx 1,5 2000\ny -3 0,25\n"],
    ["a byte-order mark and a hint", "\uFEFFsep=|\nid|a|b\nx|1.5|2e3\ny|-3|.25\n"],
    ["quotes and spaces", '"id", "a", "b"\n"x", 1.5,"2,000"\ny, -3, 0.25\n'],
    ["quoted decimal commas", 'id,a,b\nx,"1,5",2000\ny,-3,"0,25"\n'],
    ["titles", "Results, final\nExported,2024\n\nid,a,b\nx,1.5,2000\ny,-3,0.25\n"],
    ["a padded title and a total", "Results;;\n;;\nid;a;b\nx;1,5;2000\n;;\ny;-3;0,25\nTotal;-1,5;2000,25\n"],
    ["a comment and a Markdown fence", "```csv\nid,a,b\n# so far\nx,1.5,2000\ny,-3,0.25\n```\n"],
    ["empty columns and old line ends", ",id,a,,b,\r,x,1.5,,2000,\r,y,-3,,0.25,\r"],
  ])("reads %s", async (_, text) => {
    expect(await tableOf(text)).toEqual([
      ["id", "a", "b"],
      ["x", 1.5, 2000],
      ["y", -3, 0.25],
    ]);
  });

  it("tells one column with decimal commas from two columns", async () => {
    expect(await tableOf("length\n1,5\n2,25\n")).toEqual([["length"], [1.5], [2.25]]);
    expect((await tableOf("a,b\n1,5\n2,25\n"))[2]).toEqual([2, 25]);
  });

  it("keeps a short first row of numbers, for the caller to refuse", async () => {
    expect(await tableOf("1,2\n3,4,5\n6,7,8\n")).toHaveLength(3);
  });

  it("numbers lines as an editor does, and says what it left out", async () => {
    const { rows, notes } = await readSpreadsheet("t.csv", 'Title\n\nid,a\n"two\nlines",1\ny,2\nSum,3\n');
    expect(rows.map(({ line }) => line)).toEqual([3, 4, 6]);
    expect(notes).toEqual(["line 1 is ignored as a title", "line 7 is ignored as a summary of the rows above"]);
  });

  it("refuses what could be read in two ways, or not at all", async () => {
    await expect(tableOf('id,a\nx,"1,234"\n')).rejects.toThrow('t.csv:2: "1,234" could be 1234 or 1.234');
    await expect(tableOf("id;a\nx;1.234\n")).rejects.toThrow("could be 1.234 or 1234");
    await expect(tableOf('id,a\nx,"1\ny,2\n')).rejects.toThrow("t.csv:2: a quotation mark is not closed");
    await expect(tableOf("i\0d\0")).rejects.toThrow("not UTF-8");
    await expect(tableOf("1\n".repeat(MAX_LINES + 1))).rejects.toThrow("t.csv is too large");
  });

  it("gives a table or an input error for any text", async () => {
    const text = fc.string({ unit: fc.constantFrom(...'019.,;\t "\n\r-ea#|%'), maxLength: 60, size: "max" });
    const survives = (written: string): Promise<boolean> =>
      tableOf(written).then(
        (rows) => rows.every((cells) => cells.length > 0),
        (error) => error instanceof InputError,
      );
    await fc.assert(fc.asyncProperty(text, survives), { seed: 1, numRuns: 2000 });
  });
});
