import type { Budget, Objective } from "@sweeplab/core";
import type { Instance } from "../instance.ts";
import { perInstance } from "../per-instance.ts";
import { Best } from "./best.ts";
import { Goal } from "./goal.ts";
import { Meter } from "./meter.ts";
import { Scorer } from "./scorer.ts";
import { Trace } from "./trace.ts";

const goalsOf = perInstance(() => new WeakMap<Objective, Goal>());

/** What one trial has counted and found so far, shared by the harness, the evaluator and its cursors. */
export class TrialState {
  readonly goal: Goal;
  readonly meter: Meter;
  readonly trace: Trace;
  readonly best: Best;
  readonly scorer: Scorer;

  constructor(
    readonly instance: Instance,
    objective: Objective,
    budget: Budget,
  ) {
    const goals = goalsOf(instance);
    this.goal = goals.get(objective) ?? new Goal(instance, objective);
    goals.set(objective, this.goal);
    this.meter = new Meter(budget);
    this.trace = new Trace(this.meter);
    this.best = new Best(instance, this.trace);
    this.scorer = new Scorer(instance, this.goal);
  }
}
