import type { Measure } from "../findings/measure.ts";
import type { Instance } from "../results/results.ts";
import type { Coloured, Figure } from "./figure.ts";
import { bandPoint } from "./result-figures.ts";

/** One trial's progress. A failed trial has no steps. */
export interface Trace {
  instance: Instance;
  steps: { evaluations: number; iterations: number; cost: number }[];
  /** Where the trial ended. */
  evaluations: number;
  iterations: number;
}

const POINTS = 60;

export function convergenceFigures(
  solvers: readonly (Coloured & { traces: Trace[] })[],
  measure: Measure,
  note: string,
): Figure[] {
  return (["evaluations", "iterations"] as const).flatMap((clock): Figure[] => {
    const lines = solvers.flatMap(({ name, colour, traces }) => {
      const end = Math.max(...traces.map((trace) => (trace.steps.length > 0 ? trace[clock] : 0)));
      if (end <= 1) return [];
      // Even steps on a log axis, and finer ones near the end, where most of the work is done.
      const shares = Array.from({ length: POINTS + 1 }, (_, point) => point / POINTS);
      const spread = shares.flatMap((share) => [Math.exp(Math.log(end) * share), Math.max(1, end * share)]);
      const times = new Set(spread.map(Math.round).sort((a, b) => a - b));
      const valuesAt = (time: number): number[] =>
        traces.map(({ steps, instance }) =>
          measure.of(steps.findLast((step) => step[clock] <= time)?.cost ?? Infinity, instance),
        );
      const points = [...times].flatMap((time) => bandPoint(time, valuesAt(time)));
      return points.length === 0 ? [] : [{ name, colour, points }];
    });
    if (lines.length === 0) return [];
    const fairness = clock === "iterations" ? " Iterations differ in cost between solvers." : "";
    const caption = `The best value so far: median and quartiles over trials, with failed ones counted as worst.${note}${fairness}`;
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
