import type { ParallelLayout, PlacedAxis } from "@sweeplab/reporter/charts";
import { brushX, brushY, type D3BrushEvent } from "d3-brush";
import { select } from "d3-selection";
import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Brush } from "./brushes.ts";

/** In pixels: how far from an axis a drag may start, how far past its ends, and the size of what is drawn. */
const REACH = 14;
const OVERHANG = 8;
const MARK = 7;

type Span = [from: number, to: number];

/** The shortest number that lies within half a pixel of a place on the axis. */
function numberAt({ scale }: PlacedAxis, at: number): number {
  const exact = scale!.invert(at);
  const shortened = Array.from({ length: 15 }, (_, digits) => Number(exact.toPrecision(digits + 1)));
  return shortened.find((value) => Math.abs(scale!(value) - at) <= 0.5) ?? exact;
}

/** What a drag covers. An end that reaches the axis's own stays open, and so takes in what a running search adds. */
function brushOver(placed: PlacedAxis, [from, to]: Span): Brush | undefined {
  const { axis, scale, places } = placed;
  const labels = axis.labels.filter((_, index) => places[index]! >= from && places[index]! <= to);
  const [first, last] = (scale?.range() ?? []) as Span;
  if (!scale || to < Math.min(first, last) || from > Math.max(first, last))
    return labels.length > 0 ? { labels } : undefined;
  const [low, high] = first < last ? [from, to] : [to, from];
  const isPast = (end: number): boolean => end >= from && end <= to;
  const [min, max] = [numberAt(placed, low), numberAt(placed, high)];
  const ends = axis.range!.whole ? [Math.ceil(min), Math.floor(max)] : [min, max];
  const range = { min: isPast(first) ? undefined : ends[0], max: isPast(last) ? undefined : ends[1] };
  // With both ends open, it would no longer say that a line must have a number.
  return { range: range.max === undefined ? { min: range.min ?? ends[0] } : range, labels };
}

/** The stretches of the axis that a brush selects. */
function spansOf({ axis, scale, places }: PlacedAxis, { range, labels }: Brush): Span[] {
  const around = (...ends: number[]): Span => [Math.min(...ends) - MARK, Math.max(...ends) + MARK];
  const spans = labels.map((label) => around(places[axis.labels.indexOf(label)]!));
  if (!range) return spans;
  const own = axis.range!;
  const ends = [range.min ?? own.min, range.max ?? own.max].map((end) =>
    scale!(Math.min(own.max, Math.max(own.min, end))),
  );
  return [...spans, own.whole ? around(...ends) : [Math.min(...ends) - 0.25, Math.max(...ends) + 0.25]];
}

interface AxisBrushProps {
  layout: ParallelLayout;
  placed: PlacedAxis;
  brush: Brush | undefined;
  onChange(brush: Brush | undefined, isFinal: boolean): void;
}

/** Lets a mouse or finger select along one axis. D3 follows the gesture, and what it selects is drawn here. */
export function AxisBrush(props: AxisBrushProps): JSX.Element {
  const { layout, placed, brush } = props;
  const { isUpright } = layout;
  const group = useRef<SVGGElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const isDragging = useRef(false);
  const gesture = useMemo(
    () =>
      (isUpright ? brushY<unknown>() : brushX<unknown>())
        .keyModifiers(false)
        .touchable(true)
        .on("start brush end", ({ type, selection, sourceEvent }: D3BrushEvent<unknown>) => {
          if (!sourceEvent) return;
          isDragging.current = type !== "end";
          const { placed, onChange } = latest.current;
          if (type !== "start") onChange(selection ? brushOver(placed, selection as Span) : undefined, type === "end");
        }),
    [isUpright],
  );
  const cornersOf = ([from, to]: Span, reach: number) =>
    [layout.pointAt(placed.across - reach, from), layout.pointAt(placed.across + reach, to)] as const;
  const spans = brush ? spansOf(placed, brush) : [];

  useLayoutEffect(() => {
    if (isDragging.current) return;
    const [start, end] = cornersOf([Math.min(...layout.ends) - OVERHANG, Math.max(...layout.ends) + OVERHANG], REACH);
    gesture.extent([
      [start.x, start.y],
      [end.x, end.y],
    ]);
    const ends = spans.flat();
    select(group.current!)
      .call(gesture)
      .call(gesture.move, brush ? [Math.min(...ends), Math.max(...ends)] : null);
  });

  return (
    <g data-axis={placed.axis.name}>
      {spans.map((span, index) => {
        const [start, end] = cornersOf(span, MARK);
        return <rect key={index} class="brushed" {...start} width={end.x - start.x} height={end.y - start.y} rx={2} />;
      })}
      <g key={isUpright} ref={group} class="gesture" />
    </g>
  );
}
