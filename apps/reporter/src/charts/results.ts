import * as Plot from "@observablehq/plot";
import { extentOf } from "../figures/extent.ts";
import type { Bands, Boxes, Coloured, RankDiagram, Scatter } from "../figures/figure.ts";
import { significant, whole } from "../wording/numbers.ts";
import {
  arrange,
  axes,
  colourOf,
  draw,
  FONT_SIZE,
  GREY,
  isNarrow,
  jitterOf,
  labelText,
  legend,
  linesOf,
  type Picture,
  symbolOf,
  widthOf,
} from "./canvas.ts";
import type { Links } from "./links.ts";
import { labelScale, numberScale, ticksAcross } from "./scales.ts";

const MARGIN_LEFT = 68;

export const frameOf = (width: number) => ({
  width,
  height: isNarrow(width) ? 280 : 340,
  marginTop: 8,
  marginLeft: MARGIN_LEFT,
  marginRight: 18,
  marginBottom: 44,
});

export const legendOf = (items: readonly Coloured[], width: number): Picture =>
  legend(items, isNarrow(width) ? 0 : MARGIN_LEFT, width);

const nameOf = ({ name }: { name: string }): string => name;

export function bands(
  { lines, dots = [], x, linear, measure, range, steps, isDense }: Bands,
  width: number,
  links: Links,
): Picture {
  const points = lines.flatMap((line) => line.points);
  const values = points
    .flatMap(({ low, middle, high }) => [low ?? middle, high ?? middle])
    .concat(dots.map(({ y }) => y));
  const placeText = (along: number, value: number): string => `${significant(value)} at ${x} ${significant(along)}`;
  const places = [...points, ...dots].map((point) => point.x);
  const [first, last] = extentOf(places);
  // Nothing lies between two steps or trials, so no tick does.
  const isFew = linear && last - first < ticksAcross(width) && places.every(Number.isInteger);
  const ticks = isFew ? Math.max(1, last - first) : ticksAcross(width);
  const curve = steps ? "step-after" : "linear";
  const chart = draw({
    ...frameOf(width),
    x: { ...numberScale(places, x, { ticks, log: linear ? false : undefined }), ...(isFew && { tickFormat: ",d" }) },
    y: { ...numberScale(range ?? values, labelText(measure)), grid: true },
    marks: [
      axes(),
      lines.map((line) =>
        Plot.areaY(line.points, {
          x: "x",
          y1: ({ low, middle }) => low ?? middle,
          y2: ({ high, middle }) => high ?? middle,
          curve,
          fill: colourOf(line),
          fillOpacity: 0.18,
        }),
      ),
      Plot.dot(dots, {
        x: "x",
        y: "y",
        r: 2.2,
        fill: GREY,
        fillOpacity: 0.55,
        ...links.toConfiguration<(typeof dots)[number]>((dot) => placeText(dot.x, dot.y)),
      }),
      lines.map((line) => [
        Plot.line(line.points, {
          x: "x",
          y: "middle",
          curve,
          stroke: colourOf(line),
          strokeWidth: 1.8,
          ...links.to(
            () => line.behind,
            () => line.name,
          ),
        }),
        Plot.dot(
          line.points.filter((point) => !(steps || isDense) || point.behind || point === line.points.at(-1)),
          {
            x: "x",
            y: "middle",
            fill: colourOf(line),
            symbol: symbolOf(line),
            r: 3.5,
            ...links
              .within(line)
              .toOwn<(typeof points)[number]>((point) => `${line.name}: ${placeText(point.x, point.middle)}`),
          },
        ),
      ]),
    ],
  });
  return arrange([[legendOf(lines, width)], [chart]]);
}

export function boxes(chart: Boxes, width: number, links: Links): Picture {
  const rows = chart.boxes.map((box, y) => ({ ...box, y }));
  const sound = rows.filter(({ sample }) => sample.length > 0);
  const labels = rows.map(({ name }) => labelText(name));
  const notes = rows.map(({ failed, trials }) =>
    failed > 0 ? `${whole(failed)} of ${whole(trials)} failed` : `n = ${whole(trials)}`,
  );
  // Where names leave no room beside the boxes, each goes above its own.
  const isStacked = widthOf(labels) + widthOf(notes) > 0.4 * width;
  const reach = isStacked ? 0.22 : 0.3;
  const dots = sound.flatMap(({ sample, y, colour }) =>
    sample.map((x, index) => ({ x, colour, y: y + 1.5 * reach * jitterOf(index) })),
  );
  const at = (index: number) => (box: (typeof rows)[number]) => box.quantiles[index];
  const height = { y1: ({ y }: { y: number }) => y - reach, y2: ({ y }: { y: number }) => y + reach };
  const captions = labels.map((label, row) => linesOf(`${label}, ${notes[row]}`, width - 12));
  const captionHeight = FONT_SIZE * Math.max(...captions.map((lines) => lines.length));
  return draw({
    width,
    height: 52 + (isStacked ? 38 + 1.5 * captionHeight : 44) * rows.length,
    marginTop: 6,
    marginLeft: isStacked ? 12 : widthOf(labels) + 18,
    marginRight: isStacked ? 18 : widthOf(notes) + 22,
    marginBottom: 44,
    x: {
      ...numberScale([...dots.map(({ x }) => x), ...sound.flatMap((box) => box.quantiles)], labelText(chart.measure), {
        ticks: ticksAcross(width),
      }),
      grid: true,
    },
    y: {
      ...labelScale(labels, null),
      type: "linear",
      domain: [rows.length - 0.5, isStacked ? -0.65 : -0.5],
      axis: isStacked ? null : "left",
    },
    marks: [
      axes(),
      // A box may be too thin to point at, so its whole row is the link.
      Plot.rect(rows, { ...height, fill: "currentColor", fillOpacity: 0, ...links.toOwn<Coloured>(nameOf) }),
      Plot.dot(dots, { x: "x", y: "y", fill: colourOf, fillOpacity: 0.7, r: 1.8 }),
      Plot.rect(sound, { x1: at(1), x2: at(3), ...height, fill: colourOf, fillOpacity: 0.16, stroke: colourOf }),
      [0, 3].map((end) => Plot.ruleY(sound, { y: "y", x1: at(end), x2: at(end + 1), stroke: colourOf })),
      Plot.ruleX(sound, {
        x: at(2),
        ...height,
        strokeWidth: 2,
        stroke: ({ trials, colour }) => (trials === 1 ? colourOf({ colour }) : "currentColor"),
      }),
      isStacked
        ? Plot.text(rows, {
            y: height.y1,
            text: captions.map((lines) => lines.join("\n")),
            frameAnchor: "left",
            textAnchor: "start",
            lineAnchor: "bottom",
            dx: 5,
            dy: -6,
          })
        : Plot.text(rows, {
            y: "y",
            text: notes,
            frameAnchor: "right",
            textAnchor: "start",
            dx: 14,
            fillOpacity: 0.75,
          }),
    ],
  });
}

export function scatter({ points, solvers, x, y, isLeftBetter }: Scatter, width: number, links: Links): Picture {
  const front = points.filter(({ onFront }) => onFront).sort((a, b) => a.x - b.x);
  const style = {
    x: "x",
    y: "y",
    fill: ({ solver }: { solver: number }) => colourOf(solvers[solver]!),
    symbol: ({ solver }: { solver: number }) => symbolOf(solvers[solver]!),
    title: "name",
    ...links.toConfiguration<(typeof points)[number]>(nameOf),
  };
  const chart = draw({
    ...frameOf(width),
    x: numberScale(
      points.map((point) => point.x),
      labelText(x),
      { ticks: ticksAcross(width) },
    ),
    y: {
      ...numberScale(
        points.map((point) => point.y),
        labelText(y),
      ),
      grid: true,
    },
    marks: [
      axes(),
      Plot.line(front, {
        x: "x",
        y: "y",
        curve: isLeftBetter ? "step-after" : "step-before",
        strokeWidth: 1,
        strokeOpacity: 0.6,
        strokeDasharray: "4 3",
      }),
      Plot.dot(
        points.filter(({ onFront }) => !onFront),
        { ...style, r: points.length > 300 ? 2.2 : 3.5, fillOpacity: 0.8 },
      ),
      Plot.dot(front, { ...style, r: 4, stroke: "currentColor", strokeWidth: 0.8 }),
      Plot.text(
        front.filter(({ number }) => number !== undefined),
        { x: "x", y: "y", text: "number", dx: -10 },
      ),
    ],
  });
  return arrange([[legendOf(solvers, width)], [chart]]);
}

/** Demšar's diagram, with bars from the pairwise tests in place of a critical difference. */
export function rankDiagram({ ranks, unresolved }: RankDiagram, width: number, links: Links): Picture {
  const top = 50 + 9 * unresolved.length;
  // On a phone, long names go above their lines.
  const isStacked = widthOf(ranks.map(({ name }) => labelText(name))) + 60 > 0.6 * width;
  let bottom = top;
  const rows = ranks.map((rank) => {
    const text = `${labelText(rank.name)}\u2002\u2002${rank.meanRank.toFixed(2)}`;
    const lines = isStacked ? linesOf(text, width) : [text];
    bottom += isStacked ? 14 + FONT_SIZE * lines.length : 21;
    return { ...rank, text: lines.join("\n"), y: bottom - (isStacked ? 5 : 11) };
  });
  const bars = unresolved.map(([first, last], index) => ({
    x1: ranks[first]!.meanRank,
    x2: ranks[last]!.meanRank,
    y: 53 + 9 * index,
  }));
  return draw({
    width,
    height: bottom + 6,
    marginTop: 42,
    marginLeft: isStacked ? 12 : widthOf(rows.map(({ text }) => text)) + 20,
    marginRight: 24,
    x: {
      domain: [1, ranks.length],
      ticks: ranks
        .map((_, index) => index + 1)
        .filter((rank) => !isNarrow(width) || (rank - 1) % Math.ceil(ranks.length / 10) === 0),
      tickFormat: "d",
      axis: "top",
      line: true,
      label: "mean rank",
      labelAnchor: "center",
      labelArrow: false,
    },
    y: { type: "identity", axis: null },
    marks: [
      Plot.ruleX(rows, { x: "meanRank", y1: 42, y2: "y", stroke: colourOf, strokeWidth: 1.3 }),
      Plot.ruleY(rows, { y: "y", x1: 1, x2: "meanRank", stroke: colourOf, strokeWidth: 1.3, insetLeft: -8 }),
      Plot.dot(rows, {
        x: "meanRank",
        y: "y",
        fill: colourOf,
        symbol: symbolOf,
        r: 3.5,
        ...links.toOwn<Coloured>(nameOf),
      }),
      Plot.ruleY(bars, {
        y: "y",
        x1: "x1",
        x2: "x2",
        strokeWidth: 4,
        strokeLinecap: "round",
        insetLeft: -3,
        insetRight: -3,
      }),
      Plot.text(rows, {
        x: 1,
        y: "y",
        text: "text",
        ...(isStacked
          ? {
              dx: -8,
              dy: -6,
              lineAnchor: "bottom",
              textAnchor: "start",
              stroke: "var(--paper,#fff)",
              fill: "currentColor",
            }
          : { dx: -13, textAnchor: "end" }),
      }),
    ],
  });
}
