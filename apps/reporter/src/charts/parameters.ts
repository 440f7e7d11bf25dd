import * as Plot from "@observablehq/plot";
import type { Effects, Shares } from "../figures/figure.ts";
import { arrange, axes, colourOf, draw, labelText, type Picture, WIDTH, widthOf } from "./canvas.ts";
import { fitLabels, labelScale, numberScale } from "./scales.ts";

const PANELS_PER_ROW = 3;
const AXIS_WIDTH = 60;

/** All panels share one scale, so that steeper means more important. */
export function effects(chart: Effects): Picture {
  const { panels, measure } = chart;
  const ends = panels.flatMap(({ points }) => points.flatMap(({ low, high }) => [low, high]));
  const perRow = panels.length === 4 ? 2 : Math.min(PANELS_PER_ROW, panels.length);
  const width = Math.min(480, Math.floor((WIDTH - AXIS_WIDTH) / perRow));
  const labelsOf = ({ labels }: Effects["panels"][number]): string[] => labels.map((label) => labelText(label, 16));

  const pictures = panels.map((panel, index) => {
    const isFirst = index % perRow === 0;
    const labels = labelsOf(panel);
    const stroke = colourOf(chart);
    const row = panels.slice(index - (index % perRow)).slice(0, perRow);
    const marginBottom = Math.max(...row.map((one) => fitLabels(labelsOf(one), width - 20).marginBottom));
    return draw({
      width: width + (isFirst ? AXIS_WIDTH : 0),
      height: 220 + marginBottom,
      marginTop: 10,
      marginLeft: 10 + (isFirst ? AXIS_WIDTH : 0),
      marginRight: 10,
      marginBottom,
      x: {
        ...labelScale(labels, labelText(panel.name, 30), width / 20),
        type: "point",
        tickRotate: fitLabels(labels, width - 20).tickRotate,
      },
      y: { ...numberScale(ends, labelText(measure, 36)), grid: true, axis: isFirst ? "left" : null },
      marks: [
        axes(),
        panel.ordered ? Plot.line(panel.points, { x: "level", y: "mean", stroke }) : null,
        Plot.ruleX(panel.points, { x: "level", y1: "low", y2: "high", stroke, strokeWidth: 1.5 }),
        Plot.dot(panel.points, { x: "level", y: "mean", fill: stroke, r: 3.5 }),
      ],
    });
  });
  const rows = Array.from({ length: Math.ceil(panels.length / perRow) }, (_, row) =>
    pictures.slice(row * perRow, (row + 1) * perRow),
  );
  return arrange(rows);
}

export function shares(chart: Shares): Picture {
  const bars = chart.bars.map((bar, y) => ({ ...bar, y, x: 100 * bar.share }));
  const labels = bars.map(({ label }) => labelText(label, 40));
  return draw({
    height: 52 + 24 * bars.length,
    marginTop: 6,
    marginLeft: widthOf(labels) + 16,
    marginRight: 48,
    marginBottom: 44,
    x: { label: "share of variance (%)", labelAnchor: "center", labelArrow: false, grid: true, nice: true },
    y: { ...labelScale(labels, null), padding: 0.3 },
    marks: [
      axes(),
      Plot.barX(bars, { x: "x", y: "y", fill: ({ muted }) => (muted ? "#8c8c8c" : colourOf(chart)) }),
      Plot.text(bars, { x: "x", y: "y", text: ({ x }) => x.toFixed(1), dx: 5, textAnchor: "start" }),
    ],
  });
}
