import * as Plot from "@observablehq/plot";
import type { Effects, Shares, Slices } from "../figures/figure.ts";
import { significant } from "../wording/numbers.ts";
import {
  arrange,
  axes,
  colourOf,
  draw,
  evenColumns,
  GREY,
  isNarrow,
  jitterOf,
  labelText,
  type Picture,
  widthOf,
} from "./canvas.ts";
import type { Links } from "./links.ts";
import { fitLabels, labelScale, numberScale, ticksAcross } from "./scales.ts";

const MIN_PANEL_WIDTH = 220;
const AXIS_WIDTH = 60;

/** What is particular to one panel of several. */
type Panel = Pick<Plot.PlotOptions, "x" | "marks"> & { marginBottom: number };

/** Panels in rows, with one vertical scale. `panelOf` gets the width inside the panel's axes. */
function panelRows<Item>(
  items: readonly Item[],
  y: Plot.ScaleOptions,
  total: number,
  panelOf: (item: Item, width: number) => Panel,
): Picture {
  const fitting = Math.max(1, Math.floor((total - AXIS_WIDTH) / MIN_PANEL_WIDTH));
  const perRow = evenColumns(items.length, fitting);
  const width = Math.min(480, Math.floor((total - AXIS_WIDTH) / perRow));
  const rows = Array.from({ length: Math.ceil(items.length / perRow) }, (_, row) => {
    const panels = items.slice(row * perRow, (row + 1) * perRow).map((item) => panelOf(item, width - 20));
    const marginBottom = Math.max(...panels.map((panel) => panel.marginBottom));
    return panels.map((panel, column) => {
      const axisWidth = column === 0 ? AXIS_WIDTH : 0;
      return draw({
        ...panel,
        width: width + axisWidth,
        height: (isNarrow(total) ? 198 : 228) + marginBottom,
        marginTop: 24,
        marginLeft: 10 + axisWidth,
        marginRight: 10,
        marginBottom,
        y: { ...y, grid: true, axis: column === 0 ? "left" : null },
      });
    });
  });
  return arrange(rows);
}

function choicesAxis(name: string, written: readonly string[], width: number): Omit<Panel, "marks"> {
  const labels = written.map((label) => labelText(label, 16));
  const { tickRotate, marginBottom } = fitLabels(labels, width);
  const domain = [-0.5, labels.length - 0.5];
  return {
    marginBottom,
    x: {
      ...labelScale(labels, labelText(name, 30), width / 18),
      type: "linear",
      domain,
      labelArrow: false,
      tickRotate,
    },
  };
}

/** All panels share one scale, so that steeper means more important. */
export function effects(chart: Effects, width: number, links: Links): Picture {
  const ends = chart.panels.flatMap(({ points }) => points.flatMap(({ low, high }) => [low, high]));
  const stroke = colourOf(chart);
  // On a log scale, equal effects would not be equally steep.
  const y = numberScale(ends, labelText(chart.measure, 30), { log: false });
  return panelRows(chart.panels, y, width, ({ name, labels, ordered, points }, inner) => ({
    ...choicesAxis(name, labels, inner),
    marks: [
      axes(),
      ordered
        ? Plot.line(
            points.filter(({ inactive }) => !inactive),
            { x: "level", y: "mean", stroke },
          )
        : null,
      Plot.ruleX(points, { x: "level", y1: "low", y2: "high", stroke, strokeWidth: 1.5 }),
      Plot.dot(points, {
        x: "level",
        y: "mean",
        fill: stroke,
        r: 3.5,
        ...links.toOwn<(typeof points)[number]>(({ level, mean }) => `${name}=${labels[level]}: ${significant(mean)}`),
      }),
    ],
  }));
}

const resultText = ({ y, isPruned }: Slices["panels"][number]["points"][number]): string =>
  y === null ? "failed" : isPruned ? "pruned" : significant(y);

export function slices(chart: Slices, width: number, links: Links): Picture {
  const results = chart.panels.flatMap(({ points }) => points.flatMap(({ y }) => y ?? []));
  const scale = numberScale(results, labelText(chart.measure, 22), chart.isLinear ? { log: false } : {});
  return panelRows(chart.panels, scale, width, ({ name, labels, ends, log, points }, inner) => {
    const placed = points.map((point) => ({
      ...point,
      x: labels ? point.x + 0.6 * jitterOf(point.configuration) : point.x,
      label: `${name}=${labels?.[point.x] ?? significant(point.x)}: ${resultText(point)}`,
    }));
    const linked = links.toConfiguration<(typeof placed)[number]>(({ label }) => label);
    const sound = placed.filter(({ y }) => y !== null);
    const wishes = { ticks: ticksAcross(inner + 80), log: ends.length > 0 ? log : undefined };
    const numbers = {
      marginBottom: 44,
      x: numberScale([...ends, ...points.map(({ x }) => x)], labelText(name, 20), wishes),
    };
    return {
      ...(labels ? choicesAxis(name, labels, inner) : numbers),
      marks: [
        axes(),
        Plot.dot(
          sound.filter(({ isPruned }) => isPruned),
          { x: "x", y: "y", r: 2, stroke: GREY, strokeWidth: 0.8, ...linked },
        ),
        Plot.dot(
          sound.filter(({ isPruned }) => !isPruned),
          {
            x: "x",
            y: "y",
            r: 2.2,
            fill: colourOf(chart),
            fillOpacity: ({ lateness }) => 0.35 + 0.6 * lateness,
            ...linked,
          },
        ),
        Plot.dot(
          placed.filter(({ y }) => y === null),
          { x: "x", frameAnchor: "top", dy: -7, symbol: "times", r: 2.5, strokeWidth: 1, ...linked },
        ),
        Plot.dot(
          sound.filter(({ best }) => best),
          { x: "x", y: "y", r: 5.5, strokeWidth: 1.6 },
        ),
      ],
    };
  });
}

export function shares(chart: Shares, width: number, links: Links): Picture {
  const bars = chart.bars.map((bar, y) => ({ ...bar, y, x: 100 * bar.share }));
  const labels = bars.map(({ label }) => labelText(label, isNarrow(width) ? 34 : 40));
  return draw({
    width,
    height: 52 + 24 * bars.length,
    marginTop: 6,
    marginLeft: widthOf(labels) + 16,
    marginRight: 40,
    marginBottom: 44,
    x: {
      label: "share of variance (%)",
      labelAnchor: "center",
      labelArrow: false,
      grid: true,
      nice: true,
      ticks: ticksAcross(width),
    },
    y: { ...labelScale(labels, null), padding: 0.3 },
    marks: [
      axes(),
      Plot.barX(bars, {
        x: "x",
        y: "y",
        fill: ({ muted }) => (muted ? GREY : colourOf(chart)),
        ...links.toOwn<(typeof bars)[number]>(({ label, x }) => `${label}: ${x.toFixed(1)}% of the variance`),
      }),
      Plot.text(bars, { x: "x", y: "y", text: ({ x }) => x.toFixed(1), dx: 5, textAnchor: "start" }),
    ],
  });
}
