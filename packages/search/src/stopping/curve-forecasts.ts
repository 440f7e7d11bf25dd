import type { Dimension } from "@sweeplab/core";
import { logExpectedImprovement } from "../gp/improvement.ts";
import { type Acquisition, leadersOf } from "../gp/maximise.ts";
import type { Model } from "../gp/model.ts";
import type { Posterior, Sample } from "../gp/posterior.ts";
import { warpOf } from "../gp/warp.ts";
import { Forecast } from "./forecast.ts";
import type { Run, StepCounter } from "./step-counter.ts";

/** The model's last input: how far a trial had run when its value was taken. */
export const PROGRESS: Dimension = { type: "range", name: "", min: 0, max: 1, log: false, default: 1 };

/** How far apart on that input a step and its double lie. */
const HALVING = 0.15;

/** The runs that the model sees. */
const KEPT = { bestEnded: 20, bestCut: 40, latest: 50 };

/** In errors of the forecast. A smaller gain would not show in a short trial, so it is not worth one. */
const MARGIN = 0.5;

/** What the curves of one task say so far: where each will end, and how far a new trial must run to be judged. */
export class CurveForecasts {
  /** The index of the first rung that predicts final costs well enough, or the number of rungs if none does. */
  readonly stoppingRung: number;
  /** The lowest cost first, within the ended and the cut ones. */
  readonly runs: Run[];
  private readonly warp: (cost: number) => number;
  private readonly forecasts: Forecast[];
  /** The earliest rung that trials are stopped at by plan: a quarter of the way. */
  private readonly earliest: number;
  /** The number that stands for a curve's end among the rungs. */
  private readonly end: number;

  constructor(private readonly counter: StepCounter) {
    const { rungs, steps, told } = counter;
    const lowest = (isCut: boolean, count: number): Run[] =>
      lowestCosts(
        told.filter((run) => run.isCut === isCut),
        count,
      );
    const ended = counter.endedOn(0).slice(-KEPT.latest);
    this.runs = [
      ...new Set([...lowest(false, KEPT.bestEnded), ...lowest(true, KEPT.bestCut), ...told.slice(-KEPT.latest)]),
    ];
    this.warp = warpOf(this.runs.map(({ cost }) => cost));
    this.forecasts = rungs.map((step, rung) => new Forecast(ended, rung, step / steps, this.warp));
    this.end = rungs.length;
    this.earliest = Math.max(0, this.end - 2);
    // A solver's reports may lack the objective, and then they predict nothing.
    const lacksCosts = told.some(({ isCut, costs }) => isCut && costs.length === 0);
    const stoppingRung = this.forecasts.findIndex(({ isReliable }, rung) => isReliable && rung >= this.earliest);
    this.stoppingRung = stoppingRung < 0 || lacksCosts ? this.end : stoppingRung;
  }

  /**
   * A curve that ended is a sample twice: as it looked early on, and as it ended. So the model learns where in the
   * space the forecasts are wrong, as they are for slow starters.
   */
  modelled(model: Model, running: readonly Float64Array[]): Prospects {
    const { end, earliest, forecasts, warp } = this;
    const placed = (point: Float64Array, rung: number): Float64Array =>
      Float64Array.of(...point, 0.5 + HALVING * (end - rung - 1));
    const samples = this.runs.flatMap(({ candidate: { point }, costs, cost, isCut }): Sample[] => {
      const rung = isCut ? costs.length - 1 : earliest;
      const early =
        costs[rung] === undefined ? [] : [{ point: placed(point, rung), value: forecasts[rung]!.of(costs) }];
      return isCut ? early : [...early, { point: placed(point, end), value: warp(cost) }];
    });
    const pending = running.map((point) => placed(point, this.stoppingRung));
    const posterior: Posterior = model.learn(samples, this.counter.results).given(samples, pending);
    const candidates = this.runs.map(({ candidate }) => candidate);
    const finals = candidates.map(({ point }) => posterior.mean(placed(point, end)));
    const best = Math.min(...finals);
    const bestEnded = Math.min(...this.runs.map(({ cost, isCut }) => (isCut ? Infinity : warp(cost))));
    const target = best - MARGIN * Math.sqrt(forecasts[this.stoppingRung]?.errorVariance ?? 0);
    return {
      leaders: leadersOf(candidates, finals),
      // A short trial reduces only the uncertainty at the rung where it stops, so that is the deviation that counts.
      score: (point) => {
        const { deviation } = posterior.predict(placed(point, this.stoppingRung));
        return logExpectedImprovement({ mean: posterior.mean(placed(point, end)), deviation }, target);
      },
      gainOf: ({ candidate }) =>
        logExpectedImprovement(
          posterior.predict(placed(candidate.point, end)),
          bestEnded < Infinity ? bestEnded : best,
        ),
    };
  }
}

/** The `count` runs of lowest cost, in order, with ties as they came. Sorting all runs for each proposal is slow. */
function lowestCosts(runs: readonly Run[], count: number): Run[] {
  const kept: Run[] = [];
  for (const run of runs) {
    if (kept.length === count && run.cost >= kept[count - 1]!.cost) continue;
    kept.splice(kept.findLastIndex(({ cost }) => cost <= run.cost) + 1, 0, run);
    if (kept.length > count) kept.pop();
  }
  return kept;
}

/** Scores new configurations, and cut runs that could be finished. */
export interface Prospects extends Acquisition {
  /** The logarithm of how much finishing a cut run is expected to improve on the best that has ended. */
  gainOf(run: Run): number;
}
