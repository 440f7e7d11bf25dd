import { spellNumerals, type Timeline } from "@sweeplab/core";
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
      return textOf([{ kind: "heading", text: document.title }, ...document.blocks]);
    case "html":
      return (await import("./documents/html.ts")).htmlOf(document);
    case "markdown":
      return markdownOf(document, figureFolder ?? "");
    case "latex":
      return latexOf(document);
    case "json":
      return `${spellNumerals(JSON.stringify(findings, null, 2))}\n`;
  }
}

/** The ranking and the answer, as a run ends with them. */
export const renderSummary = (findings: Findings): string => textOf(summaryOf(findings, SUMMARY_ROWS));

/** An SVG document that also works inside a page. */
export async function renderFigure(figure: Chart & { title: string }): Promise<string> {
  return (await import("./charts/svg.ts")).svgOf(figure);
}

export const renderGantt = (timeline: Timeline, title: string): Promise<string> =>
  renderFigure({ kind: "gantt", timeline, title });
