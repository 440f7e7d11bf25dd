import type { Figure } from "../figures/figure.ts";
import { escapeLatexWithBreaks as escaped, printable } from "./escape.ts";
import { latexTable, SHRINK_TO_FIT } from "./latex-table.ts";
import type { Document, Piece } from "./pieces.ts";

// Only packages of a basic TeX installation. Tables and figures stay in their sections, however many there are.
const PREAMBLE = String.raw`\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs}
\usepackage{graphicx}
\usepackage{float}
\floatplacement{table}{H}
\floatplacement{figure}{H}
\renewcommand{\labelitemi}{$\bullet$}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\sloppy
\begin{document}`;

/** Sets the figures' text in about 8 points, and fits the widest on the page. */
const FIGURE_SCALE = 0.88;

const SHRINK_TO_PAGE = String.raw`\resizebox{!}{\ifdim\height>0.85\textheight 0.85\textheight\else\height\fi}`;

function figure({ id, title, caption }: Figure, folder: string): string {
  const path = `${folder}/${id}.pdf`;
  return [
    "\\begin{figure}",
    "\\centering\\small",
    `\\IfFileExists{${path}}`,
    `  {${SHRINK_TO_PAGE}{%`,
    `    ${SHRINK_TO_FIT}{\\includegraphics[scale=${FIGURE_SCALE}]{${path}}}}}`,
    `  {\\fbox{\\parbox{0.9\\linewidth}{${escaped(`${path} is missing. Run pdflatex in the folder that holds ${folder}.`)}}}}`,
    `\\caption{${escaped(`${title}. ${caption}`)}}`,
    `\\label{fig:${id}}`,
    "\\end{figure}",
  ].join("\n");
}

function pieceText(piece: Piece, figureFolder: string, labels: ReadonlyMap<Piece, string>): string {
  switch (piece.kind) {
    case "heading":
      return `\\section*{${escaped(piece.text)}}`;
    case "paragraph":
      return escaped(piece.text);
    case "list":
      return ["\\begin{itemize}", ...piece.items.map((item) => `\\item ${escaped(item)}`), "\\end{itemize}"].join("\n");
    case "code": {
      // Not verbatim, which the text itself could end.
      const lines = printable(piece.text).trimEnd().split("\n");
      // The typewriter font has every sign of ASCII in its place, which the text font does not.
      const typed = (line: string): string =>
        line
          .split(/(["{}\\_<>|])/)
          .map((part, at) => (at % 2 === 0 ? escaped(part) : `\\symbol{${part.charCodeAt(0)}}\\allowbreak{}`))
          .join("");
      const indented = lines.map((line) => `\\mbox{}${"~".repeat(line.search(/\S|$/))}${typed(line.trimStart())}\\par`);
      return ["{\\ttfamily\\small\\frenchspacing\\raggedright\\setlength{\\parskip}{0pt}", ...indented, "}"].join("\n");
    }
    case "figure":
      return figure(piece.figure, figureFolder);
    case "table":
      return latexTable(piece, labels.get(piece)!);
  }
}

/** Tables are labelled by their section, so that a table added elsewhere changes no label: tab:ranking, tab:ranking:2. */
function tableLabels(pieces: readonly Piece[]): Map<Piece, string> {
  const labels = new Map<Piece, string>();
  let [section, count] = ["answer", 0];
  for (const piece of pieces) {
    if (piece.kind === "heading") [section, count] = [piece.text.toLowerCase().replace(/[^a-z\d]+/g, "-"), 0];
    if (piece.kind === "table") labels.set(piece, `tab:${section}${++count > 1 ? `:${count}` : ""}`);
  }
  return labels;
}

/** A whole document, whose tables can also be pasted into another. Figures are PDF files in `figureFolder`. */
export function latexOf({ title, pieces }: Document, figureFolder: string): string {
  const labels = tableLabels(pieces);
  const body = pieces.map((piece) => pieceText(piece, figureFolder, labels));
  return `${[PREAMBLE, `{\\LARGE ${escaped(title)}\\par}`, ...body, "\\end{document}"].join("\n\n")}\n`;
}
