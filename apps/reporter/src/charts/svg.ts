import { escapeMarkup, printable } from "../documents/escape.ts";
import type { Chart } from "../figures/figure.ts";
import { FONT_SIZE, type Picture } from "./canvas.ts";
import { heatMap, heatMaps } from "./heat-map.ts";
import { effects, shares } from "./parameters.ts";
import { bands, boxes, rankDiagram, scatter } from "./results.ts";
import { gantt, loads } from "./timelines.ts";

function pictureOf(chart: Chart): Picture {
  switch (chart.kind) {
    case "heat-map":
      return heatMap(chart);
    case "heat-maps":
      return heatMaps(chart);
    case "effects":
      return effects(chart);
    case "shares":
      return shares(chart);
    case "bands":
      return bands(chart);
    case "boxes":
      return boxes(chart);
    case "scatter":
      return scatter(chart);
    case "ranks":
      return rankDiagram(chart);
    case "loads":
      return loads(chart);
    case "gantt":
      return gantt(chart);
  }
}

export const INK = "#1b1f24";

/** Works as a file and inside a page, which can set the colours `--paper` and `--ink`. */
export function svgOf(chart: Chart & { title: string }): string {
  const { markup, ...size } = pictureOf(chart);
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
