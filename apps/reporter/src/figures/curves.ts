import { DIVERGED, type Direction, groupBy, isFailure } from "@sweeplab/core";
import { median, quantiles } from "@sweeplab/stats";
import { budgetText, CurveReader, type SteppedTrial, steppedTrialsOf } from "@sweeplab/store";
import type { Analysis } from "../findings/analysis.ts";
import type { StoredSweep } from "../results/from-store.ts";
import { signOf } from "../results/results.ts";
import { counted, whole } from "../wording/numbers.ts";
import { budgetNote, MAX_FEATURED, solverColours, withSafeIds } from "./featured.ts";
import type { Curves, Figure } from "./figure.ts";
import { thinned, thinnedWithEnds } from "./thinned.ts";

/** More lines than these only darken the figure. */
const MAX_CURVES = { full: 50, pruned: 90, failed: 10 };
const MAX_POINTS = 100;

/** A value is left off the axis if it lies this many times further from the best than curves usually do. */
const OUTLYING = 1.5;

type Curve = Curves["curves"][number];

/** For each solver that reports steps: its trials in the search, on the instance where it has the most. */
export function curveFigures({ store, revision }: StoredSweep, analysis: Analysis): Figure[] {
  const { results, standing } = analysis.budgets.at(-1)!;
  const budget = results.search[0]?.configuration.budget;
  const stepped = steppedTrialsOf(store, revision.id).filter((trial) => !budget || trial.budget === budgetText(budget));
  const reader = new CurveReader(store);
  const figures = [...groupBy(stepped, ({ entry }) => entry)]
    .slice(0, MAX_FEATURED)
    .flatMap(([entry, all]): Figure[] => {
      const solver = revision.plan.entries[entry]!.name;
      const leader = [...standing.confirm, ...standing.search].find(({ row }) => row.solver === solver)?.series
        .configuration;
      const isLeader = ({ configuration, status }: SteppedTrial): boolean =>
        configuration === leader?.id && status === "ok";
      const byInstance = [...groupBy(all, ({ instance }) => instance).values()];
      const trials = byInstance.sort(
        (a, b) => Number(b.some(isLeader)) - Number(a.some(isLeader)) || b.length - a.length,
      )[0]!;
      const best = trials.find(isLeader);
      const kinds = groupBy(
        trials.filter((trial) => trial !== best),
        kindOf,
      );
      const curves = [...[...kinds].flatMap(([kind, own]) => thinned(own, MAX_CURVES[kind])), ...(best ? [best] : [])]
        .map(
          (trial): Curve => ({
            trial: trial.trial,
            kind: trial === best ? "best" : kindOf(trial),
            points: pointsOf(reader.curve(trial)),
          }),
        )
        .filter(({ points }) => points.length > 0);
      if (curves.length === 0) return [];
      const { range, isClipped } = rangeOf(curves, revision.direction);
      const shown = curves.length < trials.length ? `${whole(curves.length)} of ` : "";
      const notes = [
        `A line each for ${shown}${counted(trials.length, "trial")} of the search`,
        byInstance.length > 1 && ` on ${results.instances[trials[0]!.instance]!.name}`,
        ".",
        best && ` The heavy one is trial ${best.trial}, of ${leader!.name}.`,
        kinds.has("pruned") && " A pruned trial ends at its ring, with no value and no failure.",
        isClipped && " Values that are far worse than the rest run along the edge.",
        budgetNote(analysis),
      ];
      const colour = solverColours(analysis).get(solver) ?? 0;
      const described = {
        id: `${solver}-curves`,
        behind: { solver },
        title: `${solver}: learning curves`,
        caption: notes.filter(Boolean).join(""),
      };
      return [{ kind: "curves", ...described, measure: revision.objective, colour, range, curves }];
    });
  return withSafeIds(figures);
}

const kindOf = (trial: SteppedTrial): keyof typeof MAX_CURVES =>
  isFailure(trial) ? "failed" : trial.status === "pruned" ? "pruned" : "full";

/** Evenly spread, with both ends. */
function pointsOf(curve: [step: number, value: number][]): Curve["points"] {
  const finite = curve.filter(([, value]) => value !== DIVERGED).map(([step, value]) => ({ step, value }));
  return thinnedWithEnds(finite, MAX_POINTS);
}

/** A few runs that diverge would otherwise flatten all the others. */
function rangeOf(curves: readonly Curve[], direction: Direction): { range: Curves["range"]; isClipped: boolean } {
  const sign = signOf({ direction });
  const costs = curves.map(({ points }) => points.map(({ value }) => sign * value));
  const best = Math.min(...costs.map((own) => Math.min(...own)));
  // A run that diverges has usually started like the others.
  const usual = quantiles(
    costs.map((own) => own[0]!),
    [0.9],
  )[0]!;
  const typicalWorst = median(costs.map((own) => Math.max(...own)));
  const limit = best + OUTLYING * (Math.max(usual, typicalWorst) - best);
  const kept = costs.flatMap((own, index) =>
    curves[index]!.kind === "best" ? own : own.filter((cost) => cost <= limit),
  );
  const worst = Math.max(...kept);
  const ends = [sign * best, sign * worst].sort((a, b) => a - b);
  return { range: ends as Curves["range"], isClipped: costs.some((own) => own.some((cost) => cost > worst)) };
}
