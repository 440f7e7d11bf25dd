import { type Budget, type GroupValues, groupBy, type Parameter, plainValue, positionOf } from "@sweeplab/core";
import { areTied, mean, meanInterval, sorted } from "@sweeplab/stats";
import { type Series, signOf } from "../results/results.ts";
import { MIN_HELD_OUT_FIT } from "./importance.ts";
import type { Measure } from "./measure.ts";
import type { Surface } from "./surface.ts";

/** A best value at an end of its swept range, towards which the results clearly improve. */
export interface Edge {
  parameter: string;
  value: number;
  side: "lowest" | "highest";
}

/** The edges of a solver's best in one group of instances, under one budget. */
export interface GroupEdges {
  solver: string;
  group: GroupValues;
  budget: Budget;
  edges: Edge[];
}

/** A sampled value is near an end within this share of the range. The end is compared with values up to twice as far. */
const EDGE_SHARE = 0.1;
/** In standard errors. The best value was picked for looking good, so the usual two would be too few. */
const CLEAR = 3;
/** A gain below this share of the differences between configurations is not worth another search. */
const MATERIAL = 0.02;
const CONFIDENCE = 0.98;
/** Single noisy trials show a trend only if this many lie in order, up or down, which chance does once in 60. */
const MIN_IN_ORDER = 5;

const MAX_PAIRS = 2000;

const numberIn = ({ configuration }: Series, parameter: string): unknown => plainValue(configuration.params[parameter]);

/** `series` are one solver's configurations, best first. */
export function gridEdge(parameter: string, series: readonly Series[], measure: Measure): Edge[] {
  const best = series[0]!;
  const value = numberIn(best, parameter);
  const tried = [
    ...sorted([...new Set(series.map((one) => numberIn(one, parameter)))].filter((one) => typeof one === "number")),
  ];
  // With two values, either is an edge.
  if (typeof value !== "number" || tried.length < 3 || (value !== tried[0] && value !== tried.at(-1))) return [];
  const side = value === tried[0] ? "lowest" : "highest";
  if (isLimit(best, parameter, side, value)) return [];

  const inwards = (side === "lowest" ? tried : tried.toReversed()).slice(0, MIN_IN_ORDER);
  const names = Object.keys(best.configuration.params).filter((name) => name !== parameter);
  const lines = groupBy(
    series.filter((one) => inwards.includes(numberIn(one, parameter) as number)).slice(0, 10 * MAX_PAIRS),
    ({ configuration }) => names.map((name) => String(configuration.params[name])).join("\0"),
  );
  const gainsAt = (line: readonly Series[], step: number): number[] => {
    const [outer, inner] = [step, step + 1].map((at) => line.find((one) => numberIn(one, parameter) === inwards[at]));
    return outer && inner ? gainsOf(outer, inner, measure) : [];
  };
  const [own] = lines.values();
  const gains = gainsAt(own!, 0);
  if (!(mean(gains) > 0)) return [];
  const isClear = (values: number[]): boolean => (meanInterval(values, CONFIDENCE)?.low ?? 0) > 0;
  const isInOrder =
    inwards.length === MIN_IN_ORDER && inwards.slice(1).every((_, step) => mean(gainsAt(own!, step)) > 0);
  const isShown =
    (best.configuration.deterministic && gains.every((gain) => gain >= 0)) ||
    isInOrder ||
    isClear(gains) ||
    isClear([...lines.values()].slice(0, MAX_PAIRS).flatMap((line) => gainsAt(line, 0)));
  return isShown ? [{ parameter, value, side }] : [];
}

/** How much better `outer` did than `inner`, trial by trial, where both succeeded. */
function gainsOf(outer: Series, inner: Series, measure: Measure): number[] {
  const sign = signOf(measure);
  return [...outer.costs].slice(0, MAX_PAIRS).flatMap(([instance, costs]) =>
    costs.slice(0, MAX_PAIRS).flatMap((cost, seed) => {
      const other = inner.costs.get(instance)?.[seed] ?? Number.NaN;
      const gain = areTied(cost, other) ? 0 : sign * (measure.of(other, instance) - measure.of(cost, instance));
      return Number.isFinite(gain) ? gain : [];
    }),
  );
}

/** An edge of the range that the sweep file gives, whatever part of it was tried. `sign` turns the measure into a cost. */
export function sampledEdge(
  parameter: string,
  best: Series,
  sign: number,
  surfaceOf: () => Surface | undefined,
): Edge[] {
  const { params, space } = best.configuration;
  const dimension = space?.dimensions.find(({ name }) => name === parameter);
  const value = numberIn(best, parameter);
  if (!dimension || dimension.type === "dependent" || typeof value !== "number") return [];
  const numbers =
    dimension.type === "range"
      ? [dimension.min, dimension.max]
      : dimension.choices.map(plainValue).filter((one) => typeof one === "number");
  const ends = { lowest: Math.min(...numbers), highest: Math.max(...numbers) };
  const position = dimension.type === "range" ? positionOf(dimension, params[parameter]!) : 0.5;
  const side = value === ends.lowest || position < EDGE_SHARE ? "lowest" : "highest";
  if (
    (side === "highest" && value !== ends.highest && position < 1 - EDGE_SHARE) ||
    isLimit(best, parameter, side, ends[side])
  )
    return [];

  const surface = surfaceOf();
  if (!surface || !(surface.heldOutFit >= MIN_HELD_OUT_FIT)) return [];
  const axis = surface.axes.findIndex(({ name }) => name === parameter);
  const { used, ordered } = surface.axes[axis]!;
  if (!ordered || used.length < 3) return [];
  const point = surface.pointOf(params);
  const inwards = side === "lowest" ? used : used.toReversed();
  const at = (share: number): number[] => point.with(axis, inwards[Math.ceil(share * used.length)]!);
  const gainTo = (outer: number[], inner: number[]): number => sign * (surface.trend(inner) - surface.trend(outer));
  // A best value just inside the range is better than those further in, too, but the gains end before the range does.
  const [end, near, far] = [at(0), at(EDGE_SHARE), at(2 * EDGE_SHARE)];
  const isShown =
    gainTo(end, far) > CLEAR * surface.error(end, far) + MATERIAL * surface.spread &&
    gainTo(end, near) > surface.error(end, near) &&
    gainTo(end, at(EDGE_SHARE / 2)) > 0;
  return isShown ? [{ parameter, value, side }] : [];
}

/** Whether the solver allows nothing beyond `end`. */
function isLimit({ configuration }: Series, parameter: string, side: Edge["side"], end: number): boolean {
  const limit = legalRange(configuration.declared?.[parameter])[side];
  return side === "lowest" ? end <= limit : end >= limit;
}

function legalRange(declared: Parameter | undefined): Record<Edge["side"], number> {
  if (!declared) return { lowest: -Infinity, highest: Infinity };
  if (declared.type === "choice") {
    const numbers = declared.choices.filter((choice) => typeof choice === "number");
    return { lowest: Math.min(...numbers), highest: Math.max(...numbers) };
  }
  const { type, min = -Infinity, above = -Infinity, max = Infinity } = declared;
  return { lowest: Math.max(min, type === "integer" ? Math.floor(above) + 1 : above), highest: max };
}
