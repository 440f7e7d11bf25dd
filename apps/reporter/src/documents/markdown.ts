import type { Block, Document, Table } from "./blocks.ts";
import { escapeMarkdown as escaped, printable } from "./escape.ts";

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

function blockText(block: Block, figureFolder: string): string {
  switch (block.kind) {
    case "heading":
      return `## ${escaped(block.text)}`;
    case "paragraph":
      return escaped(block.text);
    case "list":
      return block.items.map((item) => `${block.role === "caveats" ? "> " : ""}- ${escaped(item)}`).join("\n");
    case "code": {
      // Longer than any run of backticks inside.
      const fence = "`".repeat(
        (block.text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3),
      );
      return `${fence}yaml\n${printable(block.text).trimEnd()}\n${fence}`;
    }
    case "figure": {
      const { id, title, caption } = block.figure;
      return `![${escaped(title)}](<${encodeURI(figureFolder)}/${id}.svg>)\n\n${escaped(`${title}. ${caption}`)}`;
    }
    case "table":
      return table(block);
  }
}

/** Figures are linked as SVG files in `figureFolder`. */
export function markdownOf({ title, blocks }: Document, figureFolder: string): string {
  return `${[`# ${escaped(title)}`, ...blocks.map((block) => blockText(block, figureFolder))].join("\n\n")}\n`;
}
