import * as Plot from "@observablehq/plot";
import { extentOf, wantsLog } from "../figures/extent.ts";
import type { HeatMap, HeatMaps } from "../figures/figure.ts";
import { significant } from "../wording/numbers.ts";
import { arrange, draw, drawInPixels, evenColumns, labelText, type Picture, WIDTH, widthOf } from "./canvas.ts";
import type { Links } from "./links.ts";
import { fitLabels, labelScale, numberScale } from "./scales.ts";

type Cells = Omit<HeatMap, "kind">;
type Cell = HeatMap["cells"][number];

const KEY_WIDTH = 96;
const KEY_STEPS = 48;
const MARGIN_TOP = 10;
const OUTLINE = "#d7191c";

/** In pixels. A panel needs `width`, and takes up to `maxWidth`. */
const PANEL = { width: 240, maxWidth: 420, rowHeight: 26, maxHeight: 170, lineHeight: 15, gap: 14 };

/** Panels always prefer a log scale, so that their colours mean the same kind of thing. */
function coloursOf({ cells, direction, isLinear }: Cells, isPanel = false) {
  const extent = extentOf(cells.flatMap(({ value }) => value ?? []));
  const type = !isLinear && (isPanel ? extent[0] > 0 : wantsLog(extent)) ? "log" : "linear";
  return { type, domain: extent, scheme: "viridis", reverse: direction === "minimize" } as const;
}

const labelsOf = ({ labels }: Cells["x"], letters: number): string[] =>
  labels.map((label) => labelText(label, letters));

/** Writes values with enough digits to tell the best cell from the worst. */
function writerOf([low, high]: readonly [number, number], fewest: number): (value: number) => string {
  const digits = Math.min(7, fewest + Math.max(0, Math.floor(Math.log10(Math.abs(high) / (high - low))) || 0));
  const isPlain = (size: number): boolean => size >= 1e-4 && !size.toPrecision(digits).includes("e");
  return (value) => (isPlain(Math.abs(value)) ? value.toPrecision(digits) : significant(value, digits));
}

interface Layout {
  width: number;
  rowHeight: number;
  /** At most, in an axis label. */
  letters: number;
  digits: number;
  isPanel?: boolean;
}

/** The cells and their axes. `hasNumbers` says whether there was room to write each value. */
function drawCells(map: Cells, { width, rowHeight, letters, digits, isPanel }: Layout, links: Links) {
  const { cells, x, y, direction } = map;
  const color = coloursOf(map, isPanel);
  const { type, domain } = color;
  const share = Plot.scale({ x: { type, domain, range: direction === "minimize" ? [1, 0] : [0, 1] } });
  const [columns, rows] = [labelsOf(x, letters), labelsOf(y, letters)];
  const marginLeft = widthOf(rows) + 32;
  const { tickRotate, marginBottom } = fitLabels(columns, width - marginLeft);
  const frame = { height: MARGIN_TOP + rowHeight * rows.length + marginBottom, marginTop: MARGIN_TOP, marginBottom };

  const written = writerOf(domain, digits);
  const text = ({ value, failed }: Cell): string =>
    value === null ? "failed" : `${written(value)}${failed > 0 ? "*" : ""}`;
  const hasNumbers = widthOf(cells.map(text)) + 4 < (width - marginLeft) / columns.length;
  const place = { x: "x", y: "y" };
  const title = (cell: Cell): string => `${x.name}=${x.labels[cell.x]}, ${y.name}=${y.labels[cell.y]}: ${text(cell)}`;
  const linked = { title, ...links.toOwn(title) };
  const sound = cells.filter(({ value }) => value !== null);
  const failed = cells.filter(({ value }) => value === null);
  const labels = (isBright: boolean): Plot.Markish =>
    Plot.text(
      sound.filter(({ value }) => share.apply(value) > 0.55 === isBright),
      { ...place, text, fill: isBright ? "#111" : "#fff" },
    );
  const outline = { ...place, fill: "none", stroke: OUTLINE, inset: 1.75 };
  const corner = { dx: (width - marginLeft) / columns.length / 2 - 7, dy: 6 - rowHeight / 2 };

  const picture = draw({
    ...frame,
    width,
    marginLeft,
    marginRight: isPanel ? PANEL.gap : 4,
    color,
    x: { ...labelScale(columns, labelText(x.name)), type: "band", padding: 0, tickRotate },
    y: { ...labelScale(rows, labelText(y.name)), type: "band", padding: 0, reverse: true },
    marks: [
      Plot.cell(sound, { ...place, fill: "value", inset: 0.5, ...linked }),
      Plot.cell(failed, { ...place, fill: "currentColor", fillOpacity: 0.12, inset: 0.5, ...linked }),
      hasNumbers ? [labels(true), labels(false), Plot.text(failed, { ...place, text })] : null,
      Plot.cell(
        cells.filter(({ isRival }) => isRival),
        { ...outline, strokeWidth: 1.5, strokeDasharray: "4,3" },
      ),
      Plot.dot(
        cells.filter(({ isBeaten }) => isBeaten),
        { ...place, ...corner, symbol: "times", r: 3, stroke: OUTLINE, strokeWidth: 1.5 },
      ),
      Plot.cell(
        cells.filter(({ best }) => best),
        { ...outline, strokeWidth: 2.5 },
      ),
    ],
  });
  return { picture, frame, hasNumbers, range: domain.map(written).join(" to ") };
}

export function heatMap(chart: HeatMap, width: number, links: Links): Picture {
  const { x, y, measure } = chart;
  const rows = y.labels.length;
  const { picture, frame } = drawCells(
    chart,
    {
      width: Math.min(width - KEY_WIDTH, widthOf(labelsOf(y, 20)) + 38 + 110 * x.labels.length),
      rowHeight: Math.max(14, Math.min(Math.max(46, 190 / rows), 420 / rows)),
      letters: 20,
      digits: 3,
    },
    links,
  );
  const color = coloursOf(chart);
  const { type, domain: extent } = color;
  if (!(extent[1] > extent[0])) return picture;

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
      ...numberScale(extent, null, { log: type === "log" }),
      label: labelText(measure, frame.height / 7.5),
      axis: "right",
      nice: false,
      inset: 0,
      tickSize: 3,
    },
    marks: [Plot.rect(steps, { y1: "0", y2: "1", fill: "0" })],
  });
  return arrange([[picture, key]]);
}

/** A row holds one group's budgets. On a wide screen the groups go across instead, so that more is in view. */
function arrangementOf(chart: HeatMaps, room: number): Omit<HeatMaps, "kind"> {
  const { panels, columns } = chart;
  const fitting = Math.floor(room / PANEL.width);
  if (fitting < columns) return { panels, columns: 1 };
  if (room <= WIDTH) return chart;
  const groups = [...new Set(panels.map(({ heading }) => heading[0]))];
  if (groups.length === panels.length) return { panels, columns: evenColumns(panels.length, fitting) };
  if (groups.length > fitting || groups.length * columns !== panels.length) return chart;
  const budgetOf = (panel: HeatMaps["panels"][number]): number => panels.indexOf(panel) % columns;
  return { panels: panels.toSorted((a, b) => budgetOf(a) - budgetOf(b)), columns: groups.length };
}

/** Small maps in rows. In place of a key each has its values written in, or else their range above it. */
export function heatMaps(chart: HeatMaps, room: number, links: Links): Picture {
  const { panels, columns } = arrangementOf(chart, room);
  const width = Math.min(PANEL.maxWidth, Math.floor(room / columns));
  const drawn = panels.map((panel) => {
    const rowHeight = Math.max(14, Math.min(PANEL.rowHeight, PANEL.maxHeight / panel.y.labels.length));
    const { picture, hasNumbers, range } = drawCells(
      panel,
      {
        width,
        rowHeight,
        letters: 8,
        digits: 2,
        isPanel: true,
      },
      links.within(panel),
    );
    return { picture, lines: [...panel.heading, ...(hasNumbers ? [] : [range])] };
  });
  const height = PANEL.gap + PANEL.lineHeight * Math.max(...drawn.map(({ lines }) => lines.length));
  const pictures = drawn.map(({ picture, lines }) => arrange([[heading(lines, width, height)], [picture]]));
  const rows = Array.from({ length: Math.ceil(pictures.length / columns) }, (_, row) =>
    pictures.slice(row * columns, (row + 1) * columns),
  );
  return arrange(rows);
}

function heading(lines: readonly string[], width: number, height: number): Picture {
  const marks = lines.map((line, index) =>
    Plot.text([labelText(line, 36)], {
      x: (width + 40) / 2,
      y: PANEL.gap + PANEL.lineHeight * (index + 1) - 4,
      fontWeight: index === 0 ? "bold" : "normal",
    }),
  );
  return drawInPixels(width, height, marks);
}
