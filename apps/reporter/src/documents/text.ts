import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { oneLine, printable } from "./escape.ts";
import type { Piece, Table } from "./pieces.ts";

const COLUMNS = 100;

export const wrapped = (text: string, indent = ""): string =>
  wrapAnsi(oneLine(text), COLUMNS - indent.length).replaceAll("\n", `\n${indent}`);

/** Telling the width of other scripts and emoji is a hundred times slower. */
const widthOf = (text: string): number => (/^[ -~]*$/.test(text) ? text.length : stringWidth(text));

/** Aligned columns for a terminal, without borders. */
export function textTable(
  columns: { title: string; numeric?: boolean }[],
  rows: readonly (readonly string[])[],
): string {
  const lines = [columns.map(({ title }) => title), ...rows].map((cells) => cells.map(oneLine));
  const widths = columns.map((_, at) => lines.reduce((widest, cells) => Math.max(widest, widthOf(cells[at] ?? "")), 0));
  const aligned = (cell: string, at: number): string => {
    const padding = " ".repeat(widths[at]! - widthOf(cell));
    return columns[at]!.numeric ? padding + cell : cell + padding;
  };
  return lines.map((cells) => cells.map(aligned).join("  ").trimEnd()).join("\n");
}

function table({ caption, columns, rows }: Table): string {
  return `${wrapped(caption)}\n${textTable(
    columns,
    rows.map(({ cells }) => cells),
  )}`;
}

function pieceText(piece: Piece): string {
  switch (piece.kind) {
    case "heading":
      return `${oneLine(piece.text)}\n${"-".repeat(piece.text.length)}`;
    case "paragraph":
      return wrapped(piece.text);
    case "list":
      return piece.items.map((item) => `${piece.role === "caveats" ? "!" : "-"} ${wrapped(item, "  ")}`).join("\n");
    case "code":
      return printable(piece.text)
        .trimEnd()
        .replace(/^(?=.)/gm, "    ");
    case "figure":
      return wrapped(`${piece.figure.title}. ${piece.figure.caption}`);
    case "table":
      return table(piece);
  }
}

export const textOf = (pieces: readonly Piece[]): string => `${pieces.map(pieceText).join("\n\n")}\n`;
