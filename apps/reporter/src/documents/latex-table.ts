import { escapeLatex, escapeLatexWithBreaks } from "./escape.ts";
import { evenParts, type Table } from "./pieces.ts";

// Sizes are in letters and lines of \small type on the report's page.
/** A wider table wraps its headings and text. It shrinks only if that is not enough. */
const PAGE_LETTERS = 116;
const CAPTION_LETTERS = 95;
const PAGE_LINES = 55;
const LETTERS_BETWEEN_COLUMNS = 3;
const LETTER_EMS = 0.5;
/** Text and headings are never wrapped narrower than this, which holds the six Ws that may come between two breaks. */
const MIN_LETTERS = 13;
/** A word may break only if it takes more than this share of its column. */
const WORD_SHARE = 0.8;

export const SHRINK_TO_FIT = String.raw`\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}`;

const countOf = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** In digits' widths. Capitals are wider, and a letter that is written as its code point takes about ten. */
const lengthOf = (text: string): number =>
  [...text].length +
  countOf(text, /[A-Z]/g) / 2 +
  countOf(text, /[MW]/g) / 2 +
  9 * countOf(escapeLatex(text), /\[U\+/g);

/** Each column's width in letters. Headings, and then the widest text, wrap until the table fits. Numbers never do. */
function columnWidths({ columns, rows }: Table): number[] {
  const cells = columns.map((_, at) => rows.reduce((most, row) => Math.max(most, lengthOf(row.cells[at]!)), 0));
  const widthsUnder = (limit: number): number[] =>
    columns.map(({ title, numeric }, at) =>
      Math.max(
        Math.min(lengthOf(title), limit < PAGE_LETTERS ? MIN_LETTERS : limit),
        numeric ? cells[at]! : Math.min(cells[at]!, limit),
      ),
    );
  const total = (widths: number[]): number => widths.reduce((sum, width) => sum + width + LETTERS_BETWEEN_COLUMNS, 0);
  let limit = PAGE_LETTERS;
  while (limit > MIN_LETTERS && total(widthsUnder(limit)) > PAGE_LETTERS) limit--;
  return widthsUnder(limit);
}

/** Needs only booktabs and graphicx, so that it can be pasted into a paper. A long one becomes several. */
export function latexTable(table: Table, label: string): string {
  const { caption, columns, rows } = table;
  const widths = columnWidths(table);
  const cell = (text: string, at: number, look: "heading" | "bold" | "plain"): string => {
    const { numeric } = columns[at]!;
    const isWrapped = lengthOf(text) > widths[at]!;
    const escaped = isWrapped ? escapeLatexWithBreaks(text, WORD_SHARE * widths[at]!) : escapeLatex(text);
    const signed = numeric && look !== "heading" ? escaped.replace(/(?<![\w-])-(?=\d)/g, "$$-$$") : escaped;
    const styled = look === "bold" ? `\\textbf{${signed.includes("$") ? "\\boldmath " : ""}${signed}}` : signed;
    if (!isWrapped) return styled;
    const box = `\\parbox[${look === "heading" ? "b" : "t"}]{${widths[at]! * LETTER_EMS}em}`;
    return `${box}{\\ragged${numeric ? "left" : "right"}\\strut ${styled}\\strut}`;
  };
  const line = (cells: readonly string[]): string => `${cells.join(" & ")} \\\\`;
  const body = rows.map(({ cells, strong, best }) =>
    line(cells.map((text, at) => cell(text, at, strong || best.includes(at) ? "bold" : "plain"))),
  );

  // A float cannot break across pages. Wrapping at words leaves about a fifth of each line empty.
  const linesOf = (cells: readonly string[]): number =>
    Math.max(
      ...cells.map((text, at) => (lengthOf(text) > widths[at]! ? Math.ceil((1.2 * lengthOf(text)) / widths[at]!) : 1)),
    );
  const top = Math.ceil(lengthOf(caption) / CAPTION_LETTERS) + linesOf(columns.map(({ title }) => title));
  const heights = rows.map(({ cells }) => linesOf(cells));
  const partsOf = (most: number): number[][] => evenParts([...heights.keys()], most);
  const isTooTall = (part: number[]): boolean => part.reduce((lines, row) => lines + heights[row]!, top) > PAGE_LINES;
  let most = PAGE_LINES;
  while (most > 1 && partsOf(most).some(isTooTall)) most--;
  const parts = partsOf(most).map((part) => part.map((row) => body[row]!));

  const bold = rows.some(({ best }) => best.length > 0) ? " The best of each row is in bold." : "";
  return parts
    .flatMap((part, index) => [
      "\\begin{table}",
      "\\centering\\small",
      `\\caption{${index === 0 ? escapeLatexWithBreaks(caption + bold) : "Continued."}}${index === 0 ? `\\label{${label}}` : ""}\\smallskip`,
      `${SHRINK_TO_FIT}{%`,
      `\\begin{tabular}{${columns.map(({ numeric }) => (numeric ? "r" : "l")).join("")}}`,
      "\\toprule",
      line(columns.map(({ title }, at) => cell(title, at, "heading"))),
      "\\midrule",
      ...part,
      "\\bottomrule",
      "\\end{tabular}}",
      "\\end{table}",
    ])
    .join("\n");
}
