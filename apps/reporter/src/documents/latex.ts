import type { Block, Document, Table } from "./blocks.ts";
import { escapeLatex as escaped, printable } from "./escape.ts";

// Only packages of a basic TeX installation.
const PREAMBLE = String.raw`\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs}
\usepackage{graphicx}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\sloppy
\begin{document}`;

/** A float cannot break across pages. */
const ROWS_PER_TABLE = 45;

function table({ caption, columns, rows }: Table): string {
  const cell = (text: string, column: number): string =>
    columns[column]!.numeric ? escaped(text).replace(/(?<![\w-])-(?=\d)/g, "$$-$$") : escaped(text);
  const line = (cells: readonly string[]): string => `${cells.join(" & ")} \\\\`;
  const body = rows.map(({ cells, strong }) =>
    line(cells.map(cell).map((text) => (strong ? `\\textbf{${text}}` : text))),
  );
  const parts = Array.from({ length: Math.ceil(body.length / ROWS_PER_TABLE) }, (_, part) => [
    "\\begin{table}[!htbp]",
    "\\centering\\small",
    `\\caption{${part === 0 ? escaped(caption) : "Continued."}}\\smallskip`,
    "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%",
    `\\begin{tabular}{${columns.map(({ numeric }) => (numeric ? "r" : "l")).join("")}}`,
    "\\toprule",
    line(columns.map(({ title }) => escaped(title))),
    "\\midrule",
    ...body.slice(part * ROWS_PER_TABLE, (part + 1) * ROWS_PER_TABLE),
    "\\bottomrule",
    "\\end{tabular}}",
    "\\end{table}",
  ]);
  return parts.flat().join("\n");
}

function blockText(block: Block): string {
  switch (block.kind) {
    case "heading":
      return `\\section*{${escaped(block.text)}}`;
    case "paragraph":
      return escaped(block.text);
    case "list":
      return ["\\begin{itemize}", ...block.items.map((item) => `\\item ${escaped(item)}`), "\\end{itemize}"].join("\n");
    case "code": {
      // Not verbatim, which the text itself could end.
      const lines = printable(block.text).trimEnd().split("\n");
      // The typewriter font has a straight double quote, which the text font lacks.
      const typed = (line: string): string => line.split('"').map(escaped).join("\\symbol{34}");
      const indented = lines.map((line) => `\\mbox{}${"~".repeat(line.search(/\S|$/))}${typed(line.trimStart())}\\par`);
      return ["{\\ttfamily\\small\\raggedright\\setlength{\\parskip}{0pt}", ...indented, "}"].join("\n");
    }
    case "figure":
      return escaped(`${block.figure.title}. ${block.figure.caption}`);
    case "table":
      return table(block);
  }
}

/** A whole document, whose tables can also be pasted into another. */
export function latexOf({ title, blocks }: Document): string {
  return `${[PREAMBLE, `{\\LARGE ${escaped(title)}\\par}`, ...blocks.map(blockText), "\\end{document}"].join("\n\n")}\n`;
}
