import {
  metricsNeeded,
  type Objective,
  quote,
  ReportedCurve,
  type RunningTrial,
  type Solver,
  type TraceFields,
  type TrialScore,
  type TrialSetting,
  UNKNOWN_EFFORT,
} from "@sweeplab/core";
import type { Instance, Schedule } from "./instance.ts";
import { defaultOrder } from "./precedence.ts";
import { Evaluator } from "./scoring/evaluator.ts";
import { BUDGET_SPENT } from "./scoring/meter.ts";
import { type Metric, metricsFrom } from "./scoring/metrics.ts";
import { ScheduleError } from "./scoring/schedule-check.ts";
import { tradeOffOf } from "./scoring/trade-off.ts";
import { TrialState } from "./scoring/trial-state.ts";
import type { Answer, SchedulingSolver, SolverOutput } from "./solver.ts";

const MAX_SEED = 0x7fffffff;

/** Runs a solver under its budget, then checks and scores its answer. Only an async solver gives a promise. */
export function runTrial(solver: Solver<Instance>, setting: TrialSetting<Instance>): TrialScore | Promise<TrialScore> {
  return new Trial(solver as SchedulingSolver, setting).run();
}

class Trial {
  /** What the solver is to optimise: the objective, or a trade-off between several. */
  private readonly followed: Objective;
  private readonly trialState: TrialState;
  private readonly evaluator: Evaluator;
  /** Where the steps go, when they are shares of the budget. */
  private readonly metered: RunningTrial | undefined;
  private seed: number;
  private evaluationsBeforeRun = 0;
  private millisecondsBeforeRun = 0;
  private curve: ReportedCurve | undefined;
  private counting: "harness" | "solver" | "unknown" = "harness";
  /** The schedule that a single run returned. Without one, the best seen is the answer. */
  private returned: Schedule | undefined;

  constructor(
    private readonly solver: SchedulingSolver,
    private readonly setting: TrialSetting<Instance>,
  ) {
    const { instance, objective, params, budget } = setting;
    this.followed = objective.others ? tradeOffOf(instance, objective, params) : objective;
    this.trialState = new TrialState(instance, this.followed, budget);
    this.evaluator = new Evaluator(this.trialState);
    this.seed = setting.seed;
    // With several objectives there are no steps: the best so far is a weighted sum, not any objective's value.
    this.metered = setting.running?.isMetered && !objective.others ? setting.running : undefined;
    const { goal, best, meter } = this.trialState;
    const report = (step: number): boolean =>
      this.metered!.report(best.cost < Infinity ? goal.sign * best.cost : {}, step);
    if (this.metered) meter.divide(this.metered.steps!, report);
  }

  run(): TrialScore | Promise<TrialScore> {
    try {
      for (;;) {
        const output = this.start();
        if (output instanceof Promise) return this.runAsync(output);
        if (!this.receive(output)) break;
      }
    } catch (error) {
      if (error !== BUDGET_SPENT) throw error;
    }
    return this.outcome();
  }

  private async runAsync(first: Promise<SolverOutput>): Promise<TrialScore> {
    try {
      let output = await first;
      while (this.receive(output)) output = await this.start();
    } catch (error) {
      if (error !== BUDGET_SPENT) throw error;
    }
    return this.outcome();
  }

  private start(): SolverOutput | Promise<SolverOutput> {
    const { instance, params, budget, random, running } = this.setting;
    const { evaluator, seed, followed: objective } = this;
    this.evaluationsBeforeRun = evaluator.evaluations;
    return this.solver.solve({ instance, params, objective, budget, random, evaluator, seed, running });
  }

  /** Takes in one run's output, and says whether to run again. */
  private receive(output: SolverOutput): boolean {
    const { budget, random } = this.setting;
    const { meter, scorer, best } = this.trialState;
    if (output !== undefined) {
      if (typeof output !== "object" || output === null || !("assignment" in output)) {
        throw new ScheduleError(`the solver returned ${quote(output)}; expected {assignment, order?, evaluations?}`);
      }
      this.addReported(output.evaluations);
      if (output.bestSoFar !== undefined) this.addCurve(output);
    }
    if (!budget.restart || this.solver.deterministic) {
      this.returned = output ?? undefined;
      return false;
    }
    if (output) best.offer(scorer.score(output.assignment, output.order), scorer.assignment, scorer.order);
    this.seed = random.below(MAX_SEED);
    this.millisecondsBeforeRun = this.trialState.trace.milliseconds;
    // Runs that count nothing would never use up a budget of evaluations.
    return meter.progress < 1 && (budget.seconds !== undefined || meter.evaluations > this.evaluationsBeforeRun);
  }

  private addReported(evaluations: number | null | undefined): void {
    if (evaluations === undefined) return;
    if (evaluations !== null && !(Number.isSafeInteger(evaluations) && evaluations >= 0)) {
      throw new ScheduleError(`evaluations is ${quote(evaluations)}; expected a whole number, at least 0`);
    }
    this.counting = evaluations === null ? "unknown" : "solver";
    this.trialState.meter.evaluations += evaluations ?? 0;
  }

  private addCurve({ bestSoFar, assignment, order, evaluations }: Answer): void {
    const { goal, scorer } = this.trialState;
    const isUncounted = this.millisecondsBeforeRun > 0 && this.evaluationsBeforeRun === 0;
    const before = {
      evaluations: isUncounted ? UNKNOWN_EFFORT : this.evaluationsBeforeRun,
      seconds: this.millisecondsBeforeRun / 1000,
    };
    this.curve ??= new ReportedCurve(goal.sign);
    this.curve.add(bestSoFar, { cost: scorer.score(assignment, order), evaluations, before });
  }

  private outcome(): TrialScore {
    const { instance, objective } = this.setting;
    const { goal, meter, best, scorer } = this.trialState;
    const stopped = meter.progress === 1 ? "budget" : "finished";
    if (!this.returned && best.cost === Infinity) {
      throw new ScheduleError("the solver neither returned a schedule nor scored one; return {assignment}");
    }
    const answer = this.returned ?? best;
    scorer.score(answer.assignment, answer.order === defaultOrder(instance) ? undefined : answer.order);
    const totals = scorer.play();
    const metrics = metricsFrom(totals);
    const needed = metricsNeeded(objective) as Metric[];
    const missing = needed.find((metric) => metrics[metric] === undefined);
    if (missing) {
      const cause = missing === "load_ratio" ? "a machine is idle" : "it is not a finite number";
      throw new ScheduleError(`the schedule has no ${missing}, since ${cause}`);
    }
    const cost = goal.costOf(totals);
    if (stopped === "budget" && !this.metered?.isStopped) this.metered?.report(goal.sign * cost, this.metered.steps);
    const { assignment, order } = scorer;
    // A trace must lead to the trial's value, and with several objectives it would follow their weighted sum.
    const { trace, traceMicroseconds, traceGaps } = objective.others ? {} : this.trace(cost);
    return {
      // Adding 0 turns -0 into 0.
      value: objective.others ? metrics[needed[0]!]! : goal.sign * cost + 0,
      stopped,
      metrics,
      reported: this.counting === "solver" ? { evaluations: meter.evaluations } : undefined,
      evaluations: this.evaluations(),
      iterations: meter.iterations || undefined,
      trace,
      traceMicroseconds,
      traceGaps,
      solution: () => plainSchedule(instance, assignment, order),
    };
  }

  /** The harness's own trace if it counted the evaluations, and otherwise the curve that the solver reported. */
  private trace(cost: number): TraceFields {
    const { goal, meter, trace } = this.trialState;
    if (this.counting === "harness" && meter.evaluations > 0) return trace.thinned(goal, cost);
    return this.curve?.thinned(cost, { evaluations: this.evaluations() }) ?? {};
  }

  private evaluations(): number | undefined {
    const { evaluations } = this.trialState.meter;
    if (this.counting === "unknown") return undefined;
    if (this.counting === "solver" || evaluations > 0) return evaluations;
    // A rule builds one candidate. How many a stochastic solver tried on its own is anyone's guess.
    return this.solver.deterministic ? 1 : undefined;
  }
}

function plainSchedule(instance: Instance, assignment: Iterable<number>, order: Int32Array): Schedule {
  const usual = defaultOrder(instance);
  const isUsual = order.every((task, position) => task === usual[position]);
  return isUsual ? { assignment: [...assignment] } : { assignment: [...assignment], order: [...order] };
}
