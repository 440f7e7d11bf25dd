// Where the axes and lines of parallel coordinates lie, for the report's figure and the dashboard's brushes alike.
import { type ScaleContinuousNumeric, scaleLinear, scaleLog } from "d3-scale";
import type { Parallel, ParallelAxis } from "../figures/figure.ts";
import { significant } from "../wording/numbers.ts";
import { GREY, labelText, widthOf } from "./canvas.ts";
import { tickText } from "./scales.ts";

/** In pixels. With less room between them than `spacing`, upright axes give way to horizontal ones. */
const UPRIGHT = { spacing: 84, length: 300, top: 40, bottom: 14, place: 26 };
const HORIZONTAL = { spacing: 62, top: 30, bottom: 26, side: 26, place: 56 };

const [BEST, WORST] = ["#e66100", "#1380c4"];

export interface PlacedAxis {
  axis: ParallelAxis;
  /** Its place among the axes: x if they are upright, and otherwise y. Every other position is along it. */
  across: number;
  scale: ScaleContinuousNumeric<number, number> | null;
  /** Of its labels. */
  places: number[];
  ticks: { at: number; text: string }[];
}

export interface LineStyle {
  stroke: string;
  width: number;
  opacity: number;
  dashes?: string;
}

export class ParallelLayout {
  readonly isUpright: boolean;
  readonly height: number;
  /** Between axes. */
  readonly spacing: number;
  /** Of every axis, from its lowest value to its highest. */
  readonly ends: [number, number];
  readonly axes: PlacedAxis[];
  private readonly colourOf: (value: number) => string;

  constructor(
    private readonly chart: Parallel,
    readonly width: number,
  ) {
    const count = chart.axes.length;
    this.isUpright = width / count >= UPRIGHT.spacing;
    this.spacing = this.isUpright ? width / count : HORIZONTAL.spacing;
    const first = this.isUpright ? this.spacing / 2 : HORIZONTAL.top;
    this.ends = this.isUpright
      ? [UPRIGHT.top + UPRIGHT.length, UPRIGHT.top]
      : [HORIZONTAL.side, width - HORIZONTAL.side];
    this.height = this.isUpright
      ? this.ends[0] + UPRIGHT.bottom
      : first + this.spacing * (count - 1) + HORIZONTAL.bottom;
    this.axes = chart.axes.map((axis, index) => ({ axis, across: first + this.spacing * index, ...this.along(axis) }));
    const { axis, scale } = this.result;
    // The square root spends more of the colours on the results near the best.
    const ramp = scaleLinear<string>([0.15, 0.45, 0.75], [BEST, "#b0689c", WORST]).clamp(true);
    const share = scale!.copy().range(axis.metric!.direction === "maximize" ? [1, 0] : [0, 1]);
    this.colourOf = (value) => ramp(Math.sqrt(share(value)));
  }

  /** The first result's axis. */
  private get result(): PlacedAxis {
    return this.axes.find(({ axis }) => axis.role === "result")!;
  }

  pointAt(across: number, along: number): { x: number; y: number } {
    return this.isUpright ? { x: across, y: along } : { x: along, y: across };
  }

  pointsOf(line: number): { x: number; y: number }[] {
    return this.axes.map(({ axis, across, scale, places }) => {
      const value = axis.values[line] ?? null;
      return this.pointAt(across, value === null ? places[0]! : scale ? scale(value) : places[value]!);
    });
  }

  styleOf(line: number): LineStyle {
    const { axes, front, best } = this.chart;
    const outcomes = axes.find(({ role }) => role === "outcome");
    const outcome = outcomes?.labels[outcomes.values[line]!];
    const value = this.result.axis.values[line] ?? null;
    if (outcome === "failed") return { stroke: "currentColor", width: 1, opacity: 0.6, dashes: "3 3" };
    if (outcome === "pruned" || value === null) return { stroke: GREY, width: 0.8, opacity: 0.45 };
    if (best === null)
      return line < front ? { stroke: BEST, width: 1.4, opacity: 0.85 } : { stroke: WORST, width: 1, opacity: 0.3 };
    return line === best
      ? { stroke: "currentColor", width: 2.4, opacity: 1 }
      : { stroke: this.colourOf(value), width: 1, opacity: 0.55 };
  }

  private along({ range, labels, metric }: ParallelAxis): Omit<PlacedAxis, "axis" | "across"> {
    const [start, end] = this.ends;
    if (!range) {
      const step = (end - start) / labels.length;
      const places = labels.map((_, index) => start + step * (index + 0.5));
      return { scale: null, places, ticks: this.labelTicks(labels, places, Math.abs(step)) };
    }
    const { min, max, log, whole } = range;
    // Lines without a result pass beyond the worst.
    const isAtEnd = metric?.direction === "minimize";
    const gap = labels.length === 0 ? 0 : this.isUpright ? -UPRIGHT.place : HORIZONTAL.place;
    const scale = (log ? scaleLog() : scaleLinear())
      .domain([min, max])
      .range(isAtEnd ? [start, end - gap] : [start + gap, end]);
    const count = this.isUpright ? 6 : Math.max(3, Math.floor(this.width / 90));
    const isLabelled = (tick: number): boolean =>
      (!log || scale.tickFormat(count)(tick) !== "") && (!whole || Number.isInteger(tick));
    const round = scale.ticks(count).filter(isLabelled);
    const numbers =
      round.length > 1
        ? round.map((tick) => ({ at: scale(tick), text: tickText(tick) }))
        : [...new Set([min, max])].map((value) => ({ at: scale(value), text: significant(value) }));
    const places = labels.map(() => (isAtEnd ? end : start));
    return { scale, places, ticks: [...this.labelTicks(labels, places, Infinity), ...this.apart(numbers)] };
  }

  /** `room` is the distance between neighbours. */
  private labelTicks(labels: readonly string[], places: readonly number[], room: number): PlacedAxis["ticks"] {
    const letters = Math.floor(this.isUpright ? this.spacing / 9 : Math.max(8, Math.min(24, room / 6.5)));
    return this.apart(labels.map((label, index) => ({ at: places[index]!, text: labelText(label, letters) })));
  }

  /** Leaves out each tick that would overlap the one before. */
  private apart(ticks: PlacedAxis["ticks"]): PlacedAxis["ticks"] {
    const kept: PlacedAxis["ticks"] = [];
    for (const tick of ticks) {
      const last = kept.at(-1);
      const needed = this.isUpright || !last ? 14 : (widthOf([last.text]) + widthOf([tick.text])) / 2 + 4;
      if (!last || Math.abs(tick.at - last.at) >= needed) kept.push(tick);
    }
    return kept;
  }
}
