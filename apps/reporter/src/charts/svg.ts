import { escapeMarkup, printable } from "../documents/escape.ts";
import type { Chart, Sourced } from "../figures/figure.ts";
import { FONT_SIZE, type Picture, WIDTH } from "./canvas.ts";
import { curves } from "./curves.ts";
import { frontPlot } from "./front.ts";
import { heatMap, heatMaps } from "./heat-map.ts";
import { type AddressOf, Links } from "./links.ts";
import { parallel } from "./parallel.ts";
import { effects, shares, slices } from "./parameters.ts";
import { bands, boxes, rankDiagram, scatter } from "./results.ts";
import { gantt, loads } from "./timelines.ts";

function pictureOf(chart: Chart, width: number, links: Links): Picture {
  switch (chart.kind) {
    case "heat-map":
      return heatMap(chart, width, links);
    case "heat-maps":
      return heatMaps(chart, width, links);
    case "effects":
      return effects(chart, width, links);
    case "shares":
      return shares(chart, width, links);
    case "slices":
      return slices(chart, width, links);
    case "parallel":
      return parallel(chart, width);
    case "bands":
      return bands(chart, width, links);
    case "curves":
      return curves(chart, width, links);
    case "boxes":
      return boxes(chart, width, links);
    case "scatter":
      return scatter(chart, width, links);
    case "front":
      return frontPlot(chart, width, links);
    case "ranks":
      return rankDiagram(chart, width, links);
    case "loads":
      return loads(chart, width, links);
    case "gantt":
      return gantt(chart, width, links);
  }
}

export const INK = "#1b1f24";

/**
 * Works as a file and inside a page, which can set the colours `--paper` and `--ink`. `room` is in pixels.
 * With `addressOf`, each mark is a link to its trials.
 */
export function svgOf(chart: Chart & Sourced & { title: string }, room = WIDTH, addressOf?: AddressOf): string {
  const { markup, ...size } = pictureOf(chart, room, new Links(addressOf).within(chart));
  const [width, height] = [size.width, size.height].map(Math.ceil);
  // An image hides its parts from screen readers, so one with links is a group.
  const attributes = [
    `xmlns="http://www.w3.org/2000/svg" role="${addressOf ? "group" : "img"}" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}"`,
    `font-family="Helvetica, Arial, sans-serif" font-size="${FONT_SIZE}"`,
    `style="background:var(--paper,#fff);color:var(--ink,${INK})"`,
  ];
  // Coordinates need no more than a hundredth of a pixel. Links and the text between tags are left alone.
  const rounded = markup.replace(/<(?!a )[^>]*>/g, (tag) => tag.replace(/(\.\d\d)\d{3,}/g, "$1"));
  // Plot gives links the attribute of SVG 1.1, which selectors such as a[href] do not find.
  const linked = rounded.replace(/(<a [^>]*)xlink:href=/g, "$1href=");
  return printable(`<svg ${attributes.join(" ")}><title>${escapeMarkup(chart.title)}</title>${linked}</svg>\n`);
}
