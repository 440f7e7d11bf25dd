import { escapeMarkdown as escaped, printable } from "./escape.ts";
import type { Document, Piece, Table } from "./pieces.ts";

function table({ caption, columns, rows }: Table): string {
  const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  return [
    `${escaped(caption)}\n`,
    line(columns.map(({ title }) => escaped(title))),
    line(columns.map(({ numeric }) => (numeric ? "---:" : "---"))),
    ...rows.map(({ cells, strong, best }) =>
      line(cells.map((cell, at) => (strong || best.includes(at) ? `**${escaped(cell).trimEnd()}**` : escaped(cell)))),
    ),
  ].join("\n");
}

function pieceText(piece: Piece, figureFolder: string): string {
  switch (piece.kind) {
    case "heading":
      return `## ${escaped(piece.text)}`;
    case "paragraph":
      return escaped(piece.text);
    case "list":
      return piece.items.map((item) => `${piece.role === "caveats" ? "> " : ""}- ${escaped(item)}`).join("\n");
    case "code": {
      // Longer than any run of backticks inside.
      const fence = "`".repeat(
        (piece.text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3),
      );
      return `${fence}yaml\n${printable(piece.text).trimEnd()}\n${fence}`;
    }
    case "figure": {
      const { id, title, caption } = piece.figure;
      return `![${escaped(title)}](<${encodeURI(figureFolder)}/${id}.svg>)\n\n${escaped(`${title}. ${caption}`)}`;
    }
    case "table":
      return table(piece);
  }
}

/** Figures are linked as SVG files in `figureFolder`. */
export function markdownOf({ title, pieces }: Document, figureFolder: string): string {
  return `${[`# ${escaped(title)}`, ...pieces.map((piece) => pieceText(piece, figureFolder))].join("\n\n")}\n`;
}
