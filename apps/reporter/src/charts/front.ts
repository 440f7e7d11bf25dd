import * as Plot from "@observablehq/plot";
import type { NamedObjective } from "@sweeplab/core";
import type { FrontPlot } from "../figures/figure.ts";
import { significant } from "../wording/numbers.ts";
import { arrange, axes, colourOf, draw, labelText, type Picture, symbolOf } from "./canvas.ts";
import type { Links } from "./links.ts";
import { frameOf, legendOf } from "./results.ts";
import { numberScale, ticksAcross } from "./scales.ts";

type Place = Record<"x" | "y", number>;

const XY = { x: "x", y: "y" };

const labelOf = ({ name, direction }: NamedObjective): string =>
  `${labelText(name, 24)} (${direction === "maximize" ? "higher" : "lower"} is better)`;

/** The outline of what the front dominates within the reference. The front runs from its best x to its worst. */
function dominatedArea({ front, x, y }: FrontPlot, reference: Place): Place[] {
  const isBetter = (value: number, limit: number, { direction }: NamedObjective): boolean =>
    direction === "maximize" ? value > limit : value < limit;
  const inside = front.filter((point) => isBetter(point.x, reference.x, x) && isBetter(point.y, reference.y, y));
  if (inside.length === 0) return [];
  const steps = inside.flatMap((point, index) => [{ x: point.x, y: (inside[index - 1] ?? reference).y }, point]);
  return [...steps, { x: reference.x, y: inside.at(-1)!.y }, reference];
}

export function frontPlot(plot: FrontPlot, width: number, links: Links): Picture {
  const { front, others, solvers, reference } = plot;
  const reruns = front.flatMap((point) => (point.rerun ? { ...point, x2: point.rerun.x, y2: point.rerun.y } : []));
  const places = [...front, ...others, ...reruns.map(({ rerun }) => rerun!), ...(reference ? [reference] : [])];
  const colour = ({ solver }: { solver: number }): string => colourOf(solvers[solver]!);
  const style = {
    ...XY,
    fill: colour,
    symbol: ({ solver }: { solver: number }) => symbolOf(solvers[solver]!),
    title: "name",
    ...links.toConfiguration<(typeof others)[number]>(
      ({ name, x, y }) => `${name}: ${significant(x)}, ${significant(y)}`,
    ),
  };
  const scaleOf = (axis: "x" | "y", ticks?: number): Plot.ScaleOptions =>
    numberScale(
      places.map((place) => place[axis]),
      labelOf(plot[axis]),
      ticks === undefined ? {} : { ticks },
    );
  const area = reference ? dominatedArea(plot, reference) : [];
  const chart = draw({
    ...frameOf(width),
    x: scaleOf("x", ticksAcross(width)),
    y: { ...scaleOf("y"), grid: true },
    marks: [
      axes(),
      Plot.line(area, { ...XY, fill: "currentColor", fillOpacity: 0.07, stroke: "none" }),
      Plot.line(area.slice(0, -1), { ...XY, strokeWidth: 1, strokeOpacity: 0.5 }),
      Plot.dot(reference ? [reference] : [], { ...XY, symbol: "plus", r: 5 }),
      Plot.dot(others, { ...style, r: others.length > 300 ? 2 : 3, fillOpacity: 0.45 }),
      Plot.link(reruns, { x1: "x", y1: "y", x2: "x2", y2: "y2", stroke: colour, strokeWidth: 1 }),
      Plot.dot(reruns, {
        x: "x2",
        y: "y2",
        stroke: colour,
        r: 3,
        strokeWidth: 1.2,
        ...links
          .within({ behind: { stage: "confirm" } })
          .toConfiguration<(typeof others)[number]>(({ name }) => `${name}, rerun`),
      }),
      Plot.dot(front, { ...style, r: front.length > 100 ? 2.5 : 4, stroke: "currentColor", strokeWidth: 0.8 }),
      Plot.dot(
        front.filter(({ isLost }) => isLost),
        { ...XY, symbol: "times", r: 7, strokeWidth: 1.2 },
      ),
    ],
  });
  return arrange([[legendOf(solvers, width)], [chart]]);
}
