import * as Plot from "@observablehq/plot";
import type { Timeline } from "@sweeplab/core";
import { extentOf } from "../figures/extent.ts";
import type { Gantt, Loads } from "../figures/figure.ts";
import { mergeThinBars } from "../figures/timeline-figures.ts";
import { significant } from "../wording/numbers.ts";
import { arrange, axes, colourOf, draw, isNarrow, labelText, type Picture, widthOf } from "./canvas.ts";
import type { Links } from "./links.ts";
import { legendOf } from "./results.ts";
import { fitLabels, labelScale, shortTicks, ticksAcross } from "./scales.ts";

type Bar = Timeline["bars"][number];

/** Up to this many bars each get an element of their own, with a tooltip. */
const MAX_LABELLED_BARS = 1000;

const SHADES = ["#0072b2", "#56b4e9"];

export function gantt({ timeline }: Gantt, width: number, links: Links): Picture {
  const { bars, lanes } = mergeThinBars(timeline);
  const labels = lanes.map((lane) => labelText(lane, isNarrow(width) ? 10 : 24));
  const end = bars.reduce((latest, bar) => Math.max(latest, bar.end), 0);
  const laneHeight = Math.min(30, 720 / Math.max(1, lanes.length));
  const marginLeft = widthOf(labels) + 38;
  const pixels = (bar: Bar): number => ((bar.end - bar.start) / end) * (width - marginLeft - 24);
  // Neighbours alternate in shade, which separates them without a gap that would read as idle time.
  const shades = SHADES.map((_, shade) => bars.filter((_, index) => index % SHADES.length === shade));
  const title = (bar: Bar): string => `${bar.label}: ${significant(bar.start, 6)} to ${significant(bar.end, 6)}`;
  const hasRoom = (bar: Bar): boolean => laneHeight >= 16 && widthOf([bar.label]) + 4 < pixels(bar);
  const box = { x1: "start", x2: "end", y1: ({ lane }: Bar) => lane - 0.38, y2: ({ lane }: Bar) => lane + 0.38 };
  return draw({
    width,
    height: 68 + laneHeight * lanes.length,
    marginTop: 24,
    marginLeft,
    marginRight: 24,
    marginBottom: 44,
    x: {
      domain: [0, end || 1],
      label: "time (s)",
      labelAnchor: "center",
      labelArrow: false,
      ...shortTicks(0, end),
      ticks: ticksAcross(width),
      grid: true,
    },
    y: {
      labelArrow: false,
      ...labelScale(labels, "machine", (laneHeight * lanes.length) / 15),
      type: "linear",
      domain: [lanes.length - 0.5, -0.5],
    },
    marks: [
      axes(),
      // All bars are of one trial, so one link lies behind them.
      Plot.rect([end], {
        x1: 0,
        x2: end,
        fill: "currentColor",
        fillOpacity: 0,
        ...links.toOwn(() => "The trial with this schedule"),
      }),
      shades.map((own, shade) =>
        bars.length > MAX_LABELLED_BARS
          ? asOnePath(own, SHADES[shade]!, laneHeight)
          : [
              Plot.rect(own, { ...box, fill: SHADES[shade], title }),
              Plot.text(own.filter(hasRoom), {
                x: (bar) => (bar.start + bar.end) / 2,
                y: "lane",
                text: "label",
                fill: shade ? "#111" : "#fff",
              }),
            ],
      ),
      Plot.ruleX([end], { strokeDasharray: "4 3" }),
      Plot.text([`ends at ${significant(end, 6)} s`], { frameAnchor: "top-right", dy: -17 }),
    ],
  });
}

/** A few bytes per bar, where an element takes a hundred and slows the browser. */
function asOnePath(bars: readonly Bar[], colour: string, laneHeight: number): Plot.RenderFunction {
  return (_, { x, y }, __, ___, { document }) => {
    const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
    const strokes = bars.map(
      ({ lane, start, end }) => `M${x!(start).toFixed(1)} ${y!(lane).toFixed(2)}H${x!(end).toFixed(1)}`,
    );
    path.setAttribute("d", strokes.join(""));
    path.setAttribute("stroke", colour);
    path.setAttribute("stroke-width", String(laneHeight * (laneHeight < 3 ? 1 : 0.76)));
    return path;
  };
}

/** Bars with less of the picture's width than this become lines. */
const MIN_BAR_PIXELS = 7;

export function loads({ lanes, solvers }: Loads, width: number, links: Links): Picture {
  const labels = lanes.map((lane) => labelText(lane, 16));
  const maxTicks = Math.floor(width / 22);
  const thickness = 0.8 / solvers.length;
  const shown = labels.filter((_, lane) => lane % Math.ceil(labels.length / maxTicks) === 0);
  const { tickRotate, marginBottom } = fitLabels(shown, width - 92);
  const chart = draw({
    width,
    height: 250 + marginBottom,
    marginTop: 8,
    marginLeft: 68,
    marginRight: 24,
    marginBottom,
    x: {
      ...labelScale(labels, "machine", maxTicks),
      type: "linear",
      domain: [-0.5, lanes.length - 0.5],
      labelArrow: false,
      tickRotate,
    },
    y: {
      label: "busy time (s)",
      labelAnchor: "center",
      labelArrow: false,
      ...shortTicks(...extentOf([0, ...solvers.flatMap(({ busy }) => busy)])),
      ticks: 6,
      zero: true,
      nice: true,
      grid: true,
    },
    marks: [
      solvers.map((solver, place) =>
        lanes.length * solvers.length > width / MIN_BAR_PIXELS
          ? Plot.lineY(solver.busy, {
              stroke: colourOf(solver),
              curve: "step",
              ...links.to(
                () => solver.behind,
                () => solver.name,
              ),
            })
          : Plot.rectY(solver.busy, {
              x1: (_, lane) => lane - 0.4 + place * thickness,
              x2: (_, lane) => lane - 0.4 + (place + 0.9) * thickness,
              y1: 0,
              y2: Plot.identity,
              fill: colourOf(solver),
              ...links.to<number>(
                () => solver.behind,
                (busy) => `${solver.name}: ${significant(busy)} s`,
              ),
            }),
      ),
      axes(),
    ],
  });
  return arrange([[legendOf(solvers, width)], [chart]]);
}
