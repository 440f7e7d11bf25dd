import type { Timeline } from "@sweeplab/core";
import type { Coloured, Figure } from "./figure.ts";

/** Finer than any screen or page draws the time axis. */
const TIME_RESOLUTION = 1000;

/** Joins neighbours in a lane that are too thin to see, and orders bars by lane and time. Idle time that would show stays. */
export function mergeThinBars({ lanes, bars }: Timeline): Timeline {
  const thin = bars.reduce((latest, { end }) => Math.max(latest, end), 0) / TIME_RESOLUTION;
  const merged: Timeline["bars"] = [];
  let joined = 1;
  for (const bar of bars.toSorted((a, b) => a.lane - b.lane || a.start - b.start)) {
    const last = merged.at(-1);
    if (bars.length > TIME_RESOLUTION && last?.lane === bar.lane && bar.end - last.start < 2 * thin) {
      merged[merged.length - 1] = { ...last, label: `${++joined} bars`, end: Math.max(last.end, bar.end) };
    } else {
      merged.push(bar);
      joined = 1;
    }
  }
  return { lanes, bars: merged };
}

export function ganttFigure(trial: number, timeline: Timeline, caption: string): Figure {
  return {
    kind: "gantt",
    id: "gantt",
    title: "Best schedule",
    caption,
    behind: { trial },
    timeline: mergeThinBars(timeline),
  };
}

export function loadsFigure(timelines: readonly (Coloured & { timeline: Timeline })[], caption: string): Figure {
  const solvers = timelines.map(({ timeline: { lanes, bars }, ...solver }) => {
    const busy = lanes.map(() => 0);
    for (const { lane, start, end } of bars) busy[lane]! += end - start;
    return { ...solver, busy };
  });
  return {
    kind: "loads",
    id: "loads",
    title: "Load per machine",
    caption,
    lanes: timelines[0]!.timeline.lanes,
    solvers,
  };
}
