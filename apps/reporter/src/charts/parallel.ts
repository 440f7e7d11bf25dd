import * as Plot from "@observablehq/plot";
import type { Parallel } from "../figures/figure.ts";
import { drawInPixels, labelText, type Picture } from "./canvas.ts";
import { ParallelLayout } from "./parallel-layout.ts";

const XY = { x: "x", y: "y" };

/** Keeps text legible over the lines. */
const HALO = { fill: "currentColor", stroke: "var(--paper,#fff)", strokeWidth: 3.5 };

export function parallel(chart: Parallel, width: number): Picture {
  const layout = new ParallelLayout(chart, width);
  const { axes, ends, isUpright, spacing, height } = layout;
  // The best are drawn last, and so lie on top.
  const lines = [...chart.configurations.keys()].reverse().map((line) => {
    const { stroke, width, opacity, dashes } = layout.styleOf(line);
    return Plot.line(layout.pointsOf(line), {
      ...XY,
      stroke,
      strokeWidth: width,
      strokeOpacity: opacity,
      strokeDasharray: dashes,
    });
  });
  const ticks = axes.flatMap(({ across, ticks }) =>
    ticks.map(({ at, text }) => ({ ...layout.pointAt(across, at), text })),
  );
  const names = axes.map(({ axis, across }) => ({
    ...layout.pointAt(across, ends[isUpright ? 1 : 0]),
    text: labelText(axis.name, isUpright ? Math.floor(spacing / 3.9) : 48),
  }));
  return drawInPixels(width, height, [
    lines,
    axes.map(({ across }) =>
      Plot.line(
        ends.map((end) => layout.pointAt(across, end)),
        { ...XY, strokeWidth: 1, strokeOpacity: 0.7 },
      ),
    ),
    Plot.dot(ticks, { ...XY, r: 1.8, fill: "currentColor" }),
    Plot.text(ticks, {
      ...XY,
      ...HALO,
      text: "text",
      fontSize: 11,
      ...(isUpright ? { textAnchor: "end", dx: -10 } : { dy: 12 }),
    }),
    Plot.text(names, {
      ...XY,
      ...HALO,
      text: "text",
      fontWeight: "bold",
      lineAnchor: "bottom",
      ...(isUpright ? { dy: -13, lineWidth: spacing / 14 } : { textAnchor: "start", dx: -20, dy: -13 }),
    }),
  ]);
}
