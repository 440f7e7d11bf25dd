import { hashBytes, spellNumerals, type Timeline } from "@sweeplab/core";
import { latexOf } from "./documents/latex.ts";
import { markdownOf } from "./documents/markdown.ts";
import { outlineOf, summaryOf } from "./documents/outline.ts";
import { textOf } from "./documents/text.ts";
import type { Chart } from "./figures/figure.ts";
import type { Findings } from "./findings/findings.ts";

export type ReportFormat = "text" | "html" | "markdown" | "latex" | "json";

export interface RenderOptions {
  /** How many of the best configurations the ranking lists, besides each solver's best. JSON has them all. */
  top?: number | undefined;
  /** Where Markdown finds the figures' SVG files, relative to itself. Without it, it has no figures. */
  figureFolder?: string | undefined;
}

const SUMMARY_ROWS = 10;
const REPORT_ROWS = 20;

// The chart library is loaded only when something is drawn, which keeps every other command quick to start.

export async function renderReport(
  findings: Findings,
  format: ReportFormat,
  options: RenderOptions = {},
): Promise<string> {
  const { top = REPORT_ROWS, figureFolder } = options;
  const hasFigures = format === "html" || (format === "markdown" && figureFolder !== undefined);
  const document = outlineOf(hasFigures ? findings : { ...findings, figures: [] }, top);
  switch (format) {
    case "text":
      return textOf([{ kind: "heading", text: document.title }, ...document.pieces]);
    case "html":
      return (await import("./documents/html.ts")).htmlOf(document);
    case "markdown":
      return markdownOf(document, figureFolder ?? "");
    case "latex":
      return latexOf(document, "");
    case "json":
      return `${spellNumerals(JSON.stringify(findings, null, 2))}\n`;
  }
}

export interface LatexFiles {
  /** The document. */
  text: string;
  /** Where it looks for its figures, relative to itself. */
  folder: string;
  /** A PDF by file name, for that folder. */
  figures: Map<string, Uint8Array>;
}

/** A LaTeX document with its figures. `name` is that of its file, without the ending. */
export async function renderLatex(
  findings: Findings,
  { name = "report", top = REPORT_ROWS }: { name?: string; top?: number | undefined } = {},
): Promise<LatexFiles> {
  // TeX cannot read every path. The hash keeps apart two names that differ only in what was replaced.
  const plain = name.replace(/[^\w.-]+/g, "-");
  const folder = `${plain === name ? name : `${plain}-${hashBytes(name).slice(0, 6)}`.replace(/^-+/, "")}-figures`;
  const { pdfOf } = await import("./charts/pdf.ts");
  const figures = new Map<string, Uint8Array>();
  for (const figure of findings.figures) figures.set(`${figure.id}.pdf`, await pdfOf(figure));
  return { text: latexOf(outlineOf(findings, top), folder), folder, figures };
}

/** The ranking and the answer, as a run ends with them. */
export const renderSummary = (findings: Findings): string => textOf(summaryOf(findings, SUMMARY_ROWS));

/** An SVG document that also works inside a page. */
export async function renderFigure(figure: Chart & { title: string }): Promise<string> {
  return (await import("./charts/svg.ts")).svgOf(figure);
}

export async function renderGantt(timeline: Timeline, title: string, isNarrow = false): Promise<string> {
  const [{ svgOf }, { NARROW_WIDTH }] = await Promise.all([import("./charts/svg.ts"), import("./charts/canvas.ts")]);
  return svgOf({ kind: "gantt", timeline, title }, isNarrow ? NARROW_WIDTH : undefined);
}
