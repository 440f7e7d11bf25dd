import * as Plot from "@observablehq/plot";
import type { Coloured } from "../figures/figure.ts";
import { shortened } from "../wording/numbers.ts";
import { document } from "./document.ts";

export const WIDTH = 720;
/** What a phone has between the page's margins. */
export const NARROW_WIDTH = 350;
export const FONT_SIZE = 12;

/** For what has no result, or lies in the background. */
export const GREY = "#8c8c8c";

/** Okabe and Ito's colours for readers with any colour vision, adapted so that none vanishes on white or black. */
const COLOURS = ["#1380c4", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", GREY, "#8f6fd0"];
const SYMBOLS = ["circle", "square", "triangle", "diamond2", "cross", "star", "wye"] as const;

/** Below this width, figures set their parts one above another. */
export const isNarrow = (width: number): boolean => width < 540;

export const colourOf = ({ colour }: Pick<Coloured, "colour">): string => COLOURS[colour % COLOURS.length]!;

/** Shapes repeat what colours say, for print in grey. */
export const symbolOf = ({ colour }: Pick<Coloured, "colour">): (typeof SYMBOLS)[number] =>
  SYMBOLS[colour % SYMBOLS.length]!;

/** A drawing and its size in pixels. */
export interface Picture {
  markup: string;
  width: number;
  height: number;
}

export function draw(options: Plot.PlotOptions & { height: number }): Picture {
  const width = options.width ?? WIDTH;
  const svg = Plot.plot({
    document: document as Plot.PlotOptions["document"],
    width,
    figure: false,
    color: { type: "identity" },
    ...options,
  });
  // Plot's style sheet and font would override those of the figure around it.
  svg.querySelector("style")?.remove();
  for (const name of ["class", "font-family", "font-size"]) svg.removeAttribute(name);
  svg.setAttribute("overflow", "visible");
  return { markup: svg.outerHTML, width, height: options.height };
}

/** Without axes: the marks' x and y are pixels from the top left corner. */
export function drawInPixels(width: number, height: number, marks: Plot.Markish[]): Picture {
  const unscaled = { type: "identity", axis: null } as const;
  return draw({ width, height, margin: 0, x: unscaled, y: unscaled, marks });
}

/** Pictures side by side in rows, from the top. */
export function arrange(rows: readonly (readonly Picture[])[]): Picture {
  const parts: string[] = [];
  let [width, height] = [0, 0];
  for (const row of rows) {
    let left = 0;
    for (const picture of row) {
      parts.push(`<g transform="translate(${left},${height})">${picture.markup}</g>`);
      left += picture.width;
    }
    width = Math.max(width, left);
    height += Math.max(...row.map((picture) => picture.height));
  }
  return { markup: parts.join(""), width, height };
}

/** The fewest columns, up to `fitting`, that give the fewest rows. The rows are then about equally long. */
export const evenColumns = (items: number, fitting: number): number => Math.ceil(items / Math.ceil(items / fitting));

const MAX_LABEL_LETTERS = 56;

export const labelText = (text: string, letters = MAX_LABEL_LETTERS): string =>
  shortened(text.replace(/\s+/g, " "), letters);

/** An estimate, since no font is at hand. */
export function widthOf(texts: readonly string[]): number {
  const letterWidth = (letter: string): number =>
    /[ilt.,:()f ]/.test(letter) ? 0.32 : /[mwA-Z\u2e80-\uffff]/.test(letter) ? 0.85 : 0.58;
  const ems = texts.map((text) => [...text].reduce((total, letter) => total + letterWidth(letter), 0));
  return Math.ceil(FONT_SIZE * ems.reduce((a, b) => Math.max(a, b), 0));
}

/** The share of its room that a text may fill by `widthOf`, which leaves a margin for wider fonts. */
const FILL = 0.85;

/** Breaks at spaces where it can. */
export function linesOf(text: string, width: number): string[] {
  let end = text.length;
  while (end > 1 && widthOf([text.slice(0, end)]) > FILL * width) end--;
  if (end === text.length) return [text];
  const space = text.lastIndexOf(" ", end);
  if (space > 0) end = space;
  return [text.slice(0, end), ...linesOf(text.slice(end).trimStart(), width)];
}

export function legend(items: readonly Coloured[], left: number, width = WIDTH): Picture {
  let [x, y] = [left + 6, 12];
  const placed = items.slice(0, 2 * COLOURS.length).map((item) => {
    const text = labelText(item.name, Math.floor((width - left - 16) / 6.2));
    const length = Math.ceil(widthOf([text]) / FILL) + 24;
    if (x + length > width && x > left + 6) [x, y] = [left + 6, y + 18];
    x += length;
    return { ...item, text, x: x - length, y };
  });
  return drawInPixels(width, y + 10, [
    Plot.dot(placed, { x: "x", y: "y", fill: colourOf, symbol: symbolOf, r: 4 }),
    Plot.text(placed, { x: "x", y: "y", text: "text", dx: 10, textAnchor: "start" }),
  ]);
}

export const axes = (): Plot.Markish[] => [
  Plot.frame({ anchor: "left", strokeOpacity: 0.6 }),
  Plot.frame({ anchor: "bottom", strokeOpacity: 0.6 }),
];

/** From -0.5 to 0.5. Successive multiples of the golden ratio spread dots evenly, and the same way every time. */
export const jitterOf = (index: number): number => ((index * 0.618033988749895 + 0.5) % 1) - 0.5;
