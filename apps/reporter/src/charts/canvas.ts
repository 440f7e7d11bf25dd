import * as Plot from "@observablehq/plot";
import { DOMParser } from "linkedom";
import type { Coloured } from "../figures/figure.ts";
import { shortened, significant } from "../wording/numbers.ts";

export const WIDTH = 720;
export const FONT_SIZE = 12;

/** Okabe and Ito's colours for readers with any colour vision, adapted so that none vanishes on white or black. */
const COLOURS = ["#1380c4", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c8c8c", "#8f6fd0"];
const SYMBOLS = ["circle", "square", "triangle", "diamond2", "cross", "star", "wye"] as const;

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

const document = new DOMParser().parseFromString("<svg/>", "image/svg+xml");

export function draw(options: Plot.PlotOptions & { height: number }): Picture {
  const width = options.width ?? WIDTH;
  const svg = Plot.plot({ document, width, figure: false, color: { type: "identity" }, ...options });
  // Plot's style sheet and font would override those of the figure around it.
  svg.querySelector("style").remove();
  for (const name of ["class", "font-family", "font-size"]) svg.removeAttribute(name);
  svg.setAttribute("overflow", "visible");
  return { markup: svg.toString(), width, height: options.height };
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

export function legend(items: readonly Coloured[], left: number): Picture {
  let [x, y] = [left + 6, 12];
  const placed = items.slice(0, 2 * COLOURS.length).map((item) => {
    const text = labelText(item.name);
    const width = widthOf([text]) + 32;
    if (x + width > WIDTH && x > left + 6) [x, y] = [left + 6, y + 18];
    x += width;
    return { ...item, text, x: x - width, y };
  });
  return draw({
    height: y + 10,
    margin: 0,
    x: { type: "identity", axis: null },
    y: { type: "identity", axis: null },
    marks: [
      Plot.dot(placed, { x: "x", y: "y", fill: colourOf, symbol: symbolOf, r: 4 }),
      Plot.text(placed, { x: "x", y: "y", text: "text", dx: 10, textAnchor: "start" }),
    ],
  });
}

/** Values that span more than this factor get a log scale. */
const LOG_SPAN = 30;

export function extentOf(values: readonly number[]): [number, number] {
  return [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)];
}

export const wantsLog = ([low, high]: readonly [number, number]): boolean => low > 0 && high > LOG_SPAN * low;

/** "20k", "0.015" */
function tickText(value: number): string {
  const [unit, suffix] = Math.abs(value) >= 1e6 ? [1e6, "M"] : Math.abs(value) >= 1e3 ? [1e3, "k"] : [1, ""];
  return Math.abs(value) >= 1e10
    ? Number(value.toPrecision(6)).toExponential()
    : `${significant(value / unit, 7)}${suffix}`;
}

/** Abbreviates the ticks of a linear axis where they would be long. */
export const shortTicks = (low: number, high: number): Plot.ScaleOptions =>
  Math.max(-low, high) >= 1e4 && high - low >= 1e3 ? { tickFormat: tickText } : {};

/** With zeros among them, values get a log scale only if a quarter would otherwise lie within this share of the axis. */
const CROWDED_SHARE = 0.01;

/** A scale for `values`: linear, or logarithmic with round ticks and, if need be, a place for zero. */
export function numberScale(values: readonly number[], label: string | null): Plot.ScaleOptions {
  const [low, high] = extentOf(values);
  const common = { domain: [low, high], label, labelAnchor: "center", labelArrow: false, inset: 8 } as const;
  const positive = values.filter((value) => value > 0);
  const [least] = extentOf(positive);
  const isCrowded = 4 * positive.filter((value) => value < CROWDED_SHARE * high).length > positive.length;
  if (low < 0 || !wantsLog([least, high]) || (low === 0 && !isCrowded)) {
    return { ...common, ticks: 6, nice: true, ...shortTicks(low, high) };
  }
  const [first, last] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(high))];
  const steps = last - first > 4 ? [1] : [1, 2, 5];
  const stride = Math.ceil((last - first) / 8);
  const ticks = Array.from({ length: last - first + 1 }, (_, decade) => first + decade)
    .filter((exponent) => exponent % stride === 0)
    .flatMap((exponent) => steps.map((step) => Number(`${step}e${exponent}`)))
    .filter((tick) => tick >= least && tick <= high);
  // Far above its constant a symlog scale is a log scale, and unlike one it labels every tick.
  const scale = low === 0 ? { constant: least / 2, ticks: [0, ...ticks] } : { constant: least / 1e6, ticks };
  return { ...common, type: "symlog", ...scale, tickFormat: tickText, label: label && `${label}, log scale` };
}

/** A scale whose domain is the positions of `labels`, so that no label is taken for a number or a date. */
export function labelScale(labels: readonly string[], label: string | null, maxTicks = Infinity): Plot.ScaleOptions {
  const domain = [...labels.keys()];
  const ticks = domain.filter((index) => index % Math.max(1, Math.ceil(labels.length / maxTicks)) === 0);
  return {
    domain,
    ticks,
    label,
    labelAnchor: "center",
    tickSize: 0,
    tickPadding: 7,
    tickFormat: (index: number) => labels[index],
  };
}

/** Turns the labels of a horizontal axis when they would collide, and says how much room they need. */
export function fitLabels(labels: readonly string[], width: number): { tickRotate: number; marginBottom: number } {
  const longest = widthOf(labels);
  return longest + 6 < width / labels.length
    ? { tickRotate: 0, marginBottom: 44 }
    : { tickRotate: -40, marginBottom: 38 + 0.64 * longest };
}

export const axes = (): Plot.Markish[] => [
  Plot.frame({ anchor: "left", strokeOpacity: 0.6 }),
  Plot.frame({ anchor: "bottom", strokeOpacity: 0.6 }),
];
