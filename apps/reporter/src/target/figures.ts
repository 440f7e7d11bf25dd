import { MAX_FEATURED, thinned } from "../figures/featured.ts";
import type { Bands, Figure } from "../figures/figure.ts";
import { groupBy } from "../results/results.ts";
import { type Effort, type Run, TARGET_CLOCKS, type TargetClock } from "./effort.ts";
import type { TargetRow } from "./findings.ts";
import { quickestFirst } from "./order.ts";

interface Measured {
  row: TargetRow;
  /** Its solver's. */
  colour: number;
  runs: Record<TargetClock, Run[] | undefined>;
}

const MAX_STEPS = 200;

/** For each clock, the share of runs that have reached the target against their effort. */
export function targetFigures(measured: readonly Measured[], description: string): Figure[] {
  const byRow = new Map(measured.map((one) => [one.row, one]));
  return TARGET_CLOCKS.flatMap((clock): Figure[] => {
    const rows = quickestFirst([...byRow.keys()], clock);
    const pools = [...groupBy(rows, ({ solver }) => solver).values()];
    const isLone = pools.length === 1 && rows.length > 1;
    const shown = (isLone ? rows : pools.map(([quickest]) => quickest!)).slice(0, MAX_FEATURED);
    const runsOf = (row: TargetRow): Run[] => byRow.get(row)!.runs[clock]!;
    const start = shown
      .flatMap(runsOf)
      .flatMap(({ effort, spent }) => (effort ? [effort.least, effort.most] : (spent ?? [])))
      .reduce((least, effort) => (effort > 0 ? Math.min(least, effort) : least), Infinity);
    if (start === Infinity || shown.every(({ reached }) => reached === 0)) return [];
    const lines = shown.map((row, place) => ({
      name: row.name,
      colour: isLone ? place : byRow.get(row)!.colour,
      points: stepsOf(runsOf(row), start),
    }));
    const caption = [
      `The share of runs with ${description}, each instance weighing the same. A line ends where its longest run did; runs that never reach the target keep it below 100%.`,
      lines.some(({ points }) => points.some(({ low, high }) => high! > low!)) &&
        "The line is what the stored traces prove, and the shade how much earlier runs may have got there.",
      shown.length < rows.length &&
        (isLone || pools.length > MAX_FEATURED
          ? `Only the quickest ${shown.length} are shown.`
          : "Each solver has its quickest configuration."),
    ];
    return [
      {
        kind: "bands",
        id: `target-${clock}`,
        title: `Runs that reach the target, by ${clock}`,
        caption: caption.filter(Boolean).join(" "),
        x: clock,
        measure: "runs at the target (%)",
        range: [0, 100],
        steps: true,
        lines,
      },
    ];
  });
}

/** An empirical distribution function from `start` on. Its upper edge holds for all of each step. */
function stepsOf(runs: readonly Run[], start: number): Bands["lines"][number]["points"] {
  const ends = runs.flatMap(({ effort }) => (effort ? [effort.least, effort.most] : []));
  const efforts = [...new Set(ends.filter((effort) => effort > start))].sort((a, b) => a - b);
  const last = efforts.at(-1) ?? start;
  const end = runs.reduce((longest, { spent }) => Math.max(longest, spent ?? 0), last);
  const places = [...new Set([start, ...thinned(efforts, MAX_STEPS), last, end])];
  const percentWhere = (holds: (effort: Effort) => boolean): number =>
    Number(runs.reduce((sum, { effort, weight }) => sum + (effort && holds(effort) ? 100 * weight : 0), 0).toFixed(6));
  return places.map((x, at) => {
    const proven = percentWhere(({ most }) => most <= x);
    return { x, middle: proven, low: proven, high: percentWhere(({ least }) => least < (places[at + 1] ?? Infinity)) };
  });
}
