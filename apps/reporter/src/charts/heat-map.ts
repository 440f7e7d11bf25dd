import * as Plot from "@observablehq/plot";
import type { HeatMap } from "../figures/figure.ts";
import { significant } from "../wording/numbers.ts";
import { arrange, draw, labelText, type Picture, WIDTH, widthOf } from "./canvas.ts";
import { extentOf, fitLabels, labelScale, numberScale, wantsLog } from "./scales.ts";

type Cell = HeatMap["cells"][number];

const KEY_WIDTH = 96;
const KEY_STEPS = 48;
const MARGIN_TOP = 10;

export function heatMap({ cells, x, y, measure, direction }: HeatMap): Picture {
  const sound = cells.filter(({ value }) => value !== null);
  const extent = extentOf(sound.map(({ value }) => value!));
  const type = wantsLog(extent) ? "log" : "linear";
  const color = { type, domain: extent, scheme: "viridis", reverse: direction === "minimize" } as const;
  const share = Plot.scale({ x: { type, domain: extent, range: direction === "minimize" ? [1, 0] : [0, 1] } });

  const [columns, rows] = [x, y].map(({ labels }) => labels.map((label) => labelText(label, 20))) as [
    string[],
    string[],
  ];
  const marginLeft = widthOf(rows) + 38;
  const width = Math.min(WIDTH - KEY_WIDTH, marginLeft + 110 * columns.length);
  const { tickRotate, marginBottom } = fitLabels(columns, width - marginLeft);
  const rowHeight = Math.max(14, Math.min(Math.max(46, 190 / rows.length), 420 / rows.length));
  const frame = { height: MARGIN_TOP + rowHeight * rows.length + marginBottom, marginTop: MARGIN_TOP, marginBottom };

  // Enough digits to tell the best cell from the worst.
  const digits = Math.min(
    7,
    3 + Math.max(0, Math.floor(Math.log10(Math.abs(extent[1]) / (extent[1] - extent[0])) || 0)),
  );
  const written = (value: number): string =>
    Math.abs(value) < 100 && Math.abs(value) >= 1e-4 ? value.toPrecision(digits) : significant(value, digits);
  const text = ({ value, failed }: Cell): string =>
    value === null ? "failed" : `${written(value)}${failed > 0 ? "*" : ""}`;
  const hasRoom = widthOf(cells.map(text)) + 4 < (width - marginLeft) / columns.length;
  const place = { x: "x", y: "y" };
  const title = (cell: Cell): string => `${x.name}=${x.labels[cell.x]}, ${y.name}=${y.labels[cell.y]}: ${text(cell)}`;
  const failed = cells.filter(({ value }) => value === null);
  const best = cells.filter((cell) => cell.best);
  const labels = (isBright: boolean): Plot.Markish =>
    Plot.text(
      sound.filter(({ value }) => share.apply(value) > 0.55 === isBright),
      { ...place, text, fill: isBright ? "#111" : "#fff" },
    );

  const map = draw({
    ...frame,
    width,
    marginLeft,
    marginRight: 4,
    color,
    x: { ...labelScale(columns, labelText(x.name)), type: "band", padding: 0, tickRotate },
    y: { ...labelScale(rows, labelText(y.name)), type: "band", padding: 0, reverse: true },
    marks: [
      Plot.cell(sound, { ...place, fill: "value", inset: 0.5, title, href: "href" }),
      Plot.cell(failed, { ...place, fill: "currentColor", fillOpacity: 0.12, inset: 0.5, title, href: "href" }),
      hasRoom ? [labels(true), labels(false), Plot.text(failed, { ...place, text })] : null,
      Plot.cell(best, { ...place, fill: "none", stroke: "#d7191c", strokeWidth: 2.5, inset: 1.75 }),
    ],
  });
  if (!(extent[1] > extent[0])) return map;

  const along = Plot.scale({ x: { type, domain: extent, range: [0, KEY_STEPS] } });
  const steps = Array.from({ length: KEY_STEPS }, (_, step) => [
    along.invert!(step),
    along.invert!(Math.min(KEY_STEPS, step + 1.5)),
  ]);
  const key = draw({
    ...frame,
    width: KEY_WIDTH,
    marginLeft: 14,
    marginRight: KEY_WIDTH - 28,
    color,
    y: {
      ...numberScale(extent, null),
      label: labelText(measure, frame.height / 7.5),
      axis: "right",
      nice: false,
      inset: 0,
      tickSize: 3,
    },
    marks: [Plot.rect(steps, { y1: "0", y2: "1", fill: "0" })],
  });
  return arrange([[map, key]]);
}
