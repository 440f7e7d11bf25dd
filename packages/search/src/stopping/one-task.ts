import { clamp, gridSize, includes, type Params, type Random } from "@sweeplab/core";
import type { Candidate } from "../candidates.ts";
import { takeHighest } from "../gp/maximise.ts";
import { Model } from "../gp/model.ts";
import { latestPoints } from "../gp/posterior.ts";
import type { Trial } from "../history.ts";
import { opening } from "../opening.ts";
import type { Method, Planner, SearchContext } from "../search.ts";
import { CurveForecasts, PROGRESS, type Prospects } from "./curve-forecasts.ts";
import { type Run, StepCounter } from "./step-counter.ts";

const OPENING = 8;
const PERIOD = 100;

/** The share of the work that goes into finishing trials on the way, so that an interrupted search has an answer. */
const FINISHING_SHARE = 0.1;

/** Kept for finishing the most promising at the end: a share of the trials, within bounds. */
const RESERVE = { share: 0.2, min: 1, max: 10 };

/**
 * To catch slow starters, one in `every` finished trials is one that looked poor: the one at `place` among the cut
 * ones, where 0 is the best and 1 the worst. A search of fewer than `trials` cannot afford that.
 */
const CHECK = { every: 4, place: 0.9, trials: 10 };

/**
 * Runs new configurations only as far as it takes to predict their final cost, and finishes those that promise most.
 */
export function stoppingMethod(context: SearchContext): Method {
  const counter = new StepCounter(context);
  return { period: PERIOD, counter, planner: (random, isFirst) => new ShortRuns(context, counter, random, isFirst) };
}

class ShortRuns implements Planner {
  private readonly model: Model;
  /** The user's own choices, which run in full to be compared with. */
  private readonly given: Candidate[];
  private readonly openers: Iterator<Candidate, void>;
  /** How many there are to try. A written default may lie between the steps of its range. */
  private readonly configurations: number;
  /** In steps. */
  private readonly reserve: number;

  constructor(
    private readonly context: SearchContext,
    private readonly counter: StepCounter,
    private readonly random: Random,
    isFirst: boolean,
  ) {
    const { candidates, scope, settings } = context;
    this.model = new Model([...scope.space.dimensions, PROGRESS]);
    this.given = [...candidates.takeStarts(), ...candidates.takeDefault()];
    this.openers = opening(context, { size: OPENING, trialsEach: 1, isFirst }, random);
    const hasOddDefault = scope.space.dimensions.some((one) => one.type !== "dependent" && !includes(one, one.default));
    this.configurations = gridSize(scope.space) + Number(hasOddDefault);
    this.reserve = counter.steps * clamp(Math.round(RESERVE.share * settings.trials), RESERVE.min, RESERVE.max);
  }

  next(): Trial | undefined {
    const { counter } = this;
    const { history, candidates } = this.context;
    const canRunInFull = counter.left >= counter.steps;
    if (this.given.length > 0 && canRunInFull) return { candidate: this.given.shift()!, block: 0 };

    const forecasts = new CurveForecasts(counter);
    const lastStep = counter.rungs[forecasts.stoppingRung];
    const cut = forecasts.runs.filter((run) => counter.canFinish(run));
    const hasUntried = history.started.length < this.configurations;
    const isEnding = counter.left - (lastStep ?? 0) < this.reserve || !hasUntried;
    const runsShort = lastStep !== undefined && !isEnding;
    // The last promotions wait for the short trials, whose results they are to choose among.
    if (isEnding && [...history.untold].some(({ limit }) => limit)) return undefined;
    const canAdd = runsShort || (canRunInFull && hasUntried);
    if (!canAdd && cut.length === 0) return undefined;

    const running = latestPoints([...history.untold].map(({ candidate }) => candidate));
    const prospects =
      counter.told.length > 2 || !canAdd || isEnding ? forecasts.modelled(this.model, running) : undefined;
    const isPromoting = !canAdd || (lastStep !== undefined && (isEnding || counter.told.length >= OPENING));
    const promoted = prospects && isPromoting ? this.promotion(cut, prospects, isEnding || !canAdd) : undefined;
    if (promoted) return { candidate: promoted.candidate, block: 0 };
    const candidate =
      this.openers.next().value ??
      (prospects && takeHighest(candidates, prospects, this.random)) ??
      candidates.takeAny(this.random);
    return candidate && { candidate, block: 0, limit: runsShort ? { lastStep } : undefined };
  }

  /** Those that ended, and then those that came furthest. */
  finalists(count: number): Params[] {
    const standing = ({ isCut, step, cost }: Run): number => (cost === Infinity ? -1 : isCut ? step : Infinity);
    const ordered = this.counter.told.toSorted((a, b) => standing(b) - standing(a) || a.cost - b.cost || 0);
    return ordered.slice(0, count).map(({ candidate }) => candidate.params);
  }

  private promotion(cut: Run[], prospects: Prospects, isEnding: boolean): Run | undefined {
    const { counter } = this;
    if (!isEnding && this.context.settings.trials >= CHECK.trials && counter.finishes % CHECK.every === 1) {
      return cut.toSorted((a, b) => a.cost - b.cost)[Math.floor(CHECK.place * (cut.length - 1))];
    }
    if (!isEnding && counter.finishing >= FINISHING_SHARE * counter.committed + counter.steps / 2) return undefined;
    const worths = cut.map((run) => prospects.gainOf(run) - Math.log(counter.priceOf(undefined, run)));
    return cut[worths.indexOf(Math.max(...worths))];
  }
}
