import * as Plot from "@observablehq/plot";
import type { Curves } from "../figures/figure.ts";
import { significant } from "../wording/numbers.ts";
import { arrange, axes, colourOf, draw, drawInPixels, GREY, labelText, type Picture, widthOf } from "./canvas.ts";
import type { Links } from "./links.ts";
import { frameOf } from "./results.ts";
import { numberScale, ticksAcross } from "./scales.ts";

type Curve = Curves["curves"][number];
type Kind = Curve["kind"];

/** In the order of drawing. The marks at their ends tell the kinds apart in print too. */
function stylesOf(colour: string) {
  return {
    pruned: { label: "pruned", stroke: GREY, strokeWidth: 0.8, strokeOpacity: 0.55, end: "circle" },
    full: { label: "ran to the end", stroke: colour, strokeWidth: 1, strokeOpacity: 0.45, end: undefined },
    failed: { label: "failed", stroke: "currentColor", strokeWidth: 0.8, strokeOpacity: 0.55, end: "times" },
    best: { label: "best", stroke: "currentColor", strokeWidth: 2.4, strokeOpacity: 1, end: "diamond2" },
  } as const;
}

type Style = ReturnType<typeof stylesOf>[Kind];

function marksOf({ label, end, ...stroke }: Style, lines: Omit<Curve, "kind">[], links?: Links): Plot.Markish {
  const points = lines.flatMap((line, z) => line.points.map((point) => ({ ...point, z })));
  const linked = links?.to<{ z: number }>(
    ({ z }) => ({ trial: lines[z]!.trial }),
    ({ z }) => {
      const { step, value } = lines[z]!.points.at(-1)!;
      return `Trial ${lines[z]!.trial}, ${label}: ${significant(value)} at step ${step}`;
    },
  );
  // A line of one point would not show without a mark.
  const ends = lines.flatMap((line, z) => (end || line.points.length === 1 ? { ...line.points.at(-1), z } : []));
  return [
    Plot.line(points, { x: "step", y: "value", z: "z", ...stroke, ...linked }),
    Plot.dot(ends, {
      x: "step",
      y: "value",
      symbol: end,
      r: 2.4,
      ...stroke,
      strokeWidth: Math.max(1.1, stroke.strokeWidth),
      strokeOpacity: 1,
      ...linked,
    }),
  ];
}

export function curves(chart: Curves, width: number, links: Links): Picture {
  const styles = stylesOf(colourOf(chart));
  const kinds = (Object.keys(styles) as Kind[]).filter((kind) => chart.curves.some((curve) => curve.kind === kind));
  const steps = chart.curves.flatMap(({ points }) => [points[0]!.step, points.at(-1)!.step]);
  const ticks = Math.max(1, Math.min(ticksAcross(width), Math.max(...steps) - Math.min(...steps)));
  const frame = frameOf(width);
  const plot = draw({
    ...frame,
    x: { ...numberScale(steps, "step", { ticks, log: false }), tickFormat: ",d" },
    y: { ...numberScale(chart.range, labelText(chart.measure)), grid: true, clamp: true },
    marks: [
      axes(),
      kinds.map((kind) =>
        marksOf(
          styles[kind],
          chart.curves.filter((curve) => curve.kind === kind),
          links,
        ),
      ),
    ],
  });
  if (chart.curves.length === 1) return plot;
  const shown = kinds.toReversed().map((kind) => styles[kind]);
  return arrange([[legendOf(shown, width)], [plot]]);
}

function legendOf(styles: readonly Style[], width: number): Picture {
  const lengths = styles.map(({ label }) => widthOf([label]) + 38);
  let left = Math.max(2, Math.min(frameOf(width).marginLeft, width - lengths.reduce((a, b) => a + b)));
  const marks = styles.map((style, index) => {
    const start = left;
    left += lengths[index]!;
    const sample = [start, start + 18].map((step) => ({ step, value: 12 }));
    return [
      marksOf(style, [{ points: sample }]),
      Plot.text([style.label], { x: start + 25, y: 12, textAnchor: "start" }),
    ];
  });
  return drawInPixels(width, 22, marks);
}
