import * as Plot from "@observablehq/plot";
import type { Bands, Boxes, RankDiagram, Scatter } from "../figures/figure.ts";
import { whole } from "../wording/numbers.ts";
import { arrange, axes, colourOf, draw, labelText, legend, type Picture, symbolOf, widthOf } from "./canvas.ts";
import { labelScale, numberScale } from "./scales.ts";

const FRAME = { height: 340, marginTop: 8, marginLeft: 68, marginRight: 24, marginBottom: 44 };

export function bands({ lines, x, measure, range, steps }: Bands): Picture {
  const points = lines.flatMap((line) => line.points);
  const values = points.flatMap(({ low, middle, high }) => [low ?? middle, high ?? middle]);
  const curve = steps ? "step-after" : "linear";
  const chart = draw({
    ...FRAME,
    x: numberScale(
      points.map((point) => point.x),
      x,
    ),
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
      lines.map((line) => [
        Plot.line(line.points, { x: "x", y: "middle", curve, stroke: colourOf(line), strokeWidth: 1.8 }),
        Plot.dot(steps ? line.points.slice(-1) : line.points, {
          x: "x",
          y: "middle",
          fill: colourOf(line),
          symbol: symbolOf(line),
          r: 3.5,
        }),
      ]),
    ],
  });
  return arrange([[legend(lines, FRAME.marginLeft)], [chart]]);
}

/** Successive multiples of the golden ratio spread dots evenly, and the same way every time. */
const GOLDEN = 0.618033988749895;

export function boxes(chart: Boxes): Picture {
  const rows = chart.boxes.map((box, y) => ({ ...box, y }));
  const sound = rows.filter(({ sample }) => sample.length > 0);
  const labels = rows.map(({ name }) => labelText(name));
  const notes = rows.map(({ failed, trials }) =>
    failed > 0 ? `${whole(failed)} of ${whole(trials)} failed` : `n = ${whole(trials)}`,
  );
  const dots = sound.flatMap(({ sample, y, colour }) =>
    sample.map((x, index) => ({ x, colour, y: y + 0.44 * (((index * GOLDEN + 0.5) % 1) - 0.5) })),
  );
  const at = (index: number) => (box: (typeof rows)[number]) => box.quantiles[index];
  const height = { y1: ({ y }: { y: number }) => y - 0.3, y2: ({ y }: { y: number }) => y + 0.3 };
  return draw({
    height: 52 + 44 * rows.length,
    marginTop: 6,
    marginLeft: widthOf(labels) + 18,
    marginRight: widthOf(notes) + 22,
    marginBottom: 44,
    x: {
      ...numberScale([...dots.map(({ x }) => x), ...sound.flatMap((box) => box.quantiles)], labelText(chart.measure)),
      grid: true,
    },
    y: { ...labelScale(labels, null), type: "linear", domain: [rows.length - 0.5, -0.5] },
    marks: [
      axes(),
      Plot.dot(dots, { x: "x", y: "y", fill: colourOf, fillOpacity: 0.7, r: 1.8 }),
      Plot.rect(sound, { x1: at(1), x2: at(3), ...height, fill: colourOf, fillOpacity: 0.16, stroke: colourOf }),
      [0, 3].map((end) => Plot.ruleY(sound, { y: "y", x1: at(end), x2: at(end + 1), stroke: colourOf })),
      Plot.ruleX(sound, {
        x: at(2),
        ...height,
        strokeWidth: 2,
        stroke: ({ trials, colour }) => (trials === 1 ? colourOf({ colour }) : "currentColor"),
      }),
      Plot.text(rows, { y: "y", text: notes, frameAnchor: "right", textAnchor: "start", dx: 14, fillOpacity: 0.75 }),
    ],
  });
}

export function scatter({ points, solvers, x, y, isLeftBetter }: Scatter): Picture {
  const front = points.filter(({ onFront }) => onFront).sort((a, b) => a.x - b.x);
  const style = {
    x: "x",
    y: "y",
    fill: ({ solver }: { solver: number }) => colourOf(solvers[solver]!),
    symbol: ({ solver }: { solver: number }) => symbolOf(solvers[solver]!),
    title: "name",
  };
  const chart = draw({
    ...FRAME,
    x: numberScale(
      points.map((point) => point.x),
      labelText(x),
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
    ],
  });
  return arrange([[legend(solvers, FRAME.marginLeft)], [chart]]);
}

/** Demšar's diagram, with bars from the pairwise tests in place of a critical difference. */
export function rankDiagram({ ranks, unresolved }: RankDiagram): Picture {
  const top = 50 + 9 * unresolved.length;
  const rows = ranks.map((rank, index) => ({
    ...rank,
    text: `${labelText(rank.name)}\u2002\u2002${rank.meanRank.toFixed(2)}`,
    y: top + 10 + 21 * index,
  }));
  const bars = unresolved.map(([first, last], index) => ({
    x1: ranks[first]!.meanRank,
    x2: ranks[last]!.meanRank,
    y: 53 + 9 * index,
  }));
  return draw({
    height: top + 21 * rows.length + 6,
    marginTop: 42,
    marginLeft: widthOf(rows.map(({ text }) => text)) + 20,
    marginRight: 24,
    x: {
      domain: [1, ranks.length],
      ticks: ranks.map((_, index) => index + 1),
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
      Plot.dot(rows, { x: "meanRank", y: "y", fill: colourOf, symbol: symbolOf, r: 3.5 }),
      Plot.ruleY(bars, {
        y: "y",
        x1: "x1",
        x2: "x2",
        strokeWidth: 4,
        strokeLinecap: "round",
        insetLeft: -3,
        insetRight: -3,
      }),
      Plot.text(rows, { x: 1, y: "y", text: "text", dx: -13, textAnchor: "end" }),
    ],
  });
}
