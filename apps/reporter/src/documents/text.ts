import CliTable from "cli-table3";
import wrapAnsi from "wrap-ansi";
import type { Block, Table } from "./blocks.ts";
import { oneLine, printable } from "./escape.ts";

const COLUMNS = 100;

export const wrapped = (text: string, indent = ""): string =>
  wrapAnsi(oneLine(text), COLUMNS - indent.length).replaceAll("\n", `\n${indent}`);

const BORDERS =
  "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid";

/** Aligned columns for a terminal, without borders. */
export function textTable(
  columns: { title: string; numeric?: boolean }[],
  rows: readonly (readonly string[])[],
): string {
  const drawn = new CliTable({
    head: columns.map(({ title }) => oneLine(title)),
    colAligns: columns.map(({ numeric }) => (numeric ? "right" : "left")),
    chars: { ...Object.fromEntries(BORDERS.split(" ").map((part) => [part, ""])), middle: "  " },
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
  });
  drawn.push(...rows.map((cells) => cells.map(oneLine)));
  return drawn.toString().replace(/ +$/gm, "");
}

function table({ caption, columns, rows }: Table): string {
  return `${wrapped(caption)}\n${textTable(
    columns,
    rows.map(({ cells }) => cells),
  )}`;
}

function blockText(block: Block): string {
  switch (block.kind) {
    case "heading":
      return `${oneLine(block.text)}\n${"-".repeat(block.text.length)}`;
    case "paragraph":
      return wrapped(block.text);
    case "list":
      return block.items.map((item) => `${block.role === "caveats" ? "!" : "-"} ${wrapped(item, "  ")}`).join("\n");
    case "code":
      return printable(block.text)
        .trimEnd()
        .replace(/^(?=.)/gm, "    ");
    case "figure":
      return wrapped(`${block.figure.title}. ${block.figure.caption}`);
    case "table":
      return table(block);
  }
}

export const textOf = (blocks: readonly Block[]): string => `${blocks.map(blockText).join("\n\n")}\n`;
