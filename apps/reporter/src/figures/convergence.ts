import { groupBy } from "@sweeplab/core";
import type { Measure } from "../findings/measure.ts";
import type { Clock, Trace } from "../results/traces.ts";
import type { Bands, Coloured, Figure } from "./figure.ts";
import { bandPoint } from "./result-figures.ts";

const POINTS = 60;

/** The least effort that a figure shows. */
const STARTS: Record<Clock, number> = { evaluations: 1, iterations: 1, seconds: 1e-6 };

const FAIRNESS: Record<Clock, string> = {
  evaluations: "",
  iterations: " Iterations differ in cost between solvers.",
  seconds: " Seconds depend on the host and its load.",
};

/** Seconds are noisy, so they get a figure only if they matter to the report, or are all that a solver counts. */
export function convergenceFigures(
  solvers: readonly (Coloured & { traces: Trace[] })[],
  measure: Measure,
  note: string,
  secondsMatter: boolean,
): Figure[] {
  const isUncounted = solvers.some(({ traces }) => traces.some(({ steps }) => steps[0]?.evaluations === null));
  const clocks: Clock[] = ["evaluations", "iterations", ...(secondsMatter || isUncounted ? ["seconds" as const] : [])];
  return clocks.flatMap((clock): Figure[] => {
    const lines = solvers.flatMap(({ traces, ...solver }) => {
      const points = curveOf(traces, clock, measure);
      return points.length === 0 ? [] : [{ ...solver, points }];
    });
    if (lines.length === 0) return [];
    const caption = `The best value so far: median and quartiles over trials, with failed ones counted as worst.${note}${FAIRNESS[clock]}`;
    const title = `Convergence by ${clock}`;
    return [
      {
        kind: "bands",
        id: `convergence-${clock}`,
        title,
        caption,
        x: clock,
        measure: measure.label,
        steps: true,
        lines,
      },
    ];
  });
}

/** The first equally many on each instance. A race repeats some instances more, which would give those more weight. */
function evenlyOverInstances(traces: readonly Trace[]): Trace[] {
  const groups = [...groupBy(traces, ({ instance }) => instance).values()];
  const fewest = Math.min(...groups.map(({ length }) => length));
  return groups.flatMap((group) => group.slice(0, fewest));
}

function curveOf(traces: readonly Trace[], clock: Clock, measure: Measure): Bands["lines"][number]["points"] {
  const timed = traces.filter(({ steps }) => steps.some((step) => step[clock] !== null));
  // A trial that succeeded without a trace, such as one of an earlier release, must not count as a failure.
  const shown = evenlyOverInstances(traces.filter((trace) => trace.cost === Infinity || timed.includes(trace)));
  const endOf = (trace: Trace): number => trace[clock] ?? Math.max(...trace.steps.map((step) => step[clock] ?? 0));
  const unit = STARTS[clock];
  const end = Math.ceil(Math.max(...timed.map(endOf)) / unit);
  if (end <= 1) return [];
  // Even steps on a log axis, and finer ones near the end, where most of the work is done.
  const shares = Array.from({ length: POINTS + 1 }, (_, point) => point / POINTS);
  const spread = shares.flatMap((share) => [Math.exp(Math.log(end) * share), Math.max(1, end * share)]);
  const times = new Set(spread.map((time) => unit * Math.round(time)).sort((a, b) => a - b));
  const costAt = (trace: Trace, time: number): number =>
    trace.steps.findLast((step) => (step[clock] ?? endOf(trace)) <= time)?.cost ?? Infinity;
  return [...times].flatMap((time) =>
    bandPoint(
      time,
      shown.map((trace) => measure.of(costAt(trace, time), trace.instance)),
    ),
  );
}
