import { createRequire } from "node:module";
import { buffer } from "node:stream/consumers";
import { type Font, openSync } from "fontkit";
import PdfDocument from "pdfkit";
import drawSvg from "svg-to-pdfkit";
import { codePointOf, oneLine } from "../documents/escape.ts";
import type { Chart } from "../figures/figure.ts";
import { INK, svgOf } from "./svg.ts";

// Publishers require embedded fonts. This one has Greek and Cyrillic, and about the widths that the charts assume.
const fontPath = (style: string): string =>
  createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/DejaVuSansCondensed${style}.ttf`);
const [REGULAR, BOLD] = [fontPath(""), fontPath("-Bold")];
const font = openSync(REGULAR) as Font;

const POINTS_PER_PIXEL = 0.75;

/** Letters that the font lacks would all be the same empty box. */
const drawable = (text: string): string =>
  oneLine(text).replace(/[^ -~]/gu, (letter) =>
    font.hasGlyphForCodePoint(letter.codePointAt(0)!) ? letter : codePointOf(letter),
  );

/** One page of the figure's size, in vectors. The same figure always gives the same bytes. */
export function pdfOf(chart: Chart & { title: string }): Promise<Uint8Array> {
  const text = JSON.stringify(chart, (_, value: unknown) => (typeof value === "string" ? drawable(value) : value));
  // The converter knows no CSS variables.
  const svg = svgOf(JSON.parse(text)).replace(/ style="[^"]*"/, ` color="${INK}"`);
  const [width, height] = /viewBox="0 0 (\d+) (\d+)"/
    .exec(svg)!
    .slice(1)
    .map((pixels) => POINTS_PER_PIXEL * Number(pixels)) as [number, number];
  const info = { Title: chart.title, Creator: "sweeplab", CreationDate: new Date(0) };
  // Version 1.4 is the first with transparency.
  const document = new PdfDocument({ size: [width, height], margin: 0, font: REGULAR, pdfVersion: "1.4", info });
  drawSvg(document, svg, 0, 0, { width, height, fontCallback: (_, isBold) => (isBold ? BOLD : REGULAR) });
  document.end();
  return buffer(document);
}
