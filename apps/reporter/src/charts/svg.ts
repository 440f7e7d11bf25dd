import { escapeMarkup, printable } from "../documents/escape.ts";
import type { Chart } from "../figures/figure.ts";
import { FONT_SIZE, isNarrow, type Picture, WIDTH } from "./canvas.ts";
import { curves } from "./curves.ts";
import { frontPlot } from "./front.ts";
import { heatMap, heatMaps } from "./heat-map.ts";
import { effects, shares, slices } from "./parameters.ts";
import { bands, boxes, rankDiagram, scatter } from "./results.ts";
import { gantt, loads } from "./timelines.ts";

function pictureOf(chart: Chart, width: number): Picture {
  switch (chart.kind) {
    case "heat-map":
      return heatMap(chart, width);
    case "heat-maps":
      return heatMaps(isNarrow(width) ? { ...chart, columns: 1 } : chart);
    case "effects":
      return effects(chart, width);
    case "shares":
      return shares(chart, width);
    case "slices":
      return slices(chart, width);
    case "bands":
      return bands(chart, width);
    case "curves":
      return curves(chart, width);
    case "boxes":
      return boxes(chart, width);
    case "scatter":
      return scatter(chart, width);
    case "front":
      return frontPlot(chart, width);
    case "ranks":
      return rankDiagram(chart, width);
    case "loads":
      return loads(chart, width);
    case "gantt":
      return gantt(chart, width);
  }
}

export const INK = "#1b1f24";

/** Works as a file and inside a page, which can set the colours `--paper` and `--ink`. `room` is in pixels. */
export function svgOf(chart: Chart & { title: string }, room = WIDTH): string {
  const { markup, ...size } = pictureOf(chart, room);
  const [width, height] = [size.width, size.height].map(Math.ceil);
  const attributes = [
    `xmlns="http://www.w3.org/2000/svg" role="img" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`,
    `font-family="Helvetica, Arial, sans-serif" font-size="${FONT_SIZE}"`,
    `style="background:var(--paper,#fff);color:var(--ink,${INK})"`,
  ];
  // Coordinates need no more than a hundredth of a pixel. Links and the text between tags are left alone.
  const rounded = markup.replace(/<(?!a )[^>]*>/g, (tag) => tag.replace(/(\.\d\d)\d{3,}/g, "$1"));
  return printable(`<svg ${attributes.join(" ")}><title>${escapeMarkup(chart.title)}</title>${rounded}</svg>\n`);
}
