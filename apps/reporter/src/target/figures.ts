import { groupBy } from "@sweeplab/core";
import { MAX_FEATURED } from "../figures/featured.ts";
import type { Bands, Figure } from "../figures/figure.ts";
import { thinned } from "../figures/thinned.ts";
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
  const all = [...byRow.keys()];
  const isLone = all.length > 1 && all.every(({ solver }) => solver === all[0]!.solver);
  // The same configurations in each figure, picked by evaluations where they are counted.
  const ordered = [...new Set(TARGET_CLOCKS.flatMap((clock) => quickestFirst(all, clock)))];
  const candidates = isLone ? ordered : [...groupBy(ordered, ({ solver }) => solver).values()].map(([first]) => first!);
  const picked = candidates.slice(0, MAX_FEATURED);
  // A lone solver's configurations take their colours by rank, as in the other figures.
  const spare = [...Array(MAX_FEATURED).keys()].filter((colour) => !picked.includes(all[colour]!));
  const colourOf = (row: TargetRow): number =>
    !isLone ? byRow.get(row)!.colour : all.indexOf(row) < MAX_FEATURED ? all.indexOf(row) : spare.shift()!;
  const colours = new Map(picked.map((row) => [row, colourOf(row)]));

  return TARGET_CLOCKS.flatMap((clock): Figure[] => {
    const shown = picked.filter((row) => row[clock] !== null);
    const runsOf = (row: TargetRow): Run[] => byRow.get(row)!.runs[clock]!;
    const start = shown
      .flatMap(runsOf)
      .flatMap(({ effort, spent }) => (effort ? [effort.least, effort.most] : (spent ?? [])))
      .reduce((least, effort) => (effort > 0 ? Math.min(least, effort) : least), Infinity);
    if (start === Infinity || shown.every(({ reached }) => reached === 0)) return [];
    const lines = shown.map((row) => ({
      name: row.name,
      colour: colours.get(row)!,
      points: stepsOf(runsOf(row), start),
    }));
    const caption = [
      `The share of runs with ${description}, each instance weighing the same. A line ends where its longest run did; runs that never reach the target keep it below 100%.`,
      lines.some(({ points }) => points.some(({ low, high }) => high! > low!)) &&
        "The line is what the stored traces prove, and the shade how much earlier runs may have got there.",
      !isLone && candidates.length < all.length && "Each solver has its quickest configuration.",
      picked.length < candidates.length && `Only the quickest ${picked.length} are shown.`,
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
