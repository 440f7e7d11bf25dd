import { clamp, type Random } from "@sweeplab/core";
import { overallCosts } from "../averages.ts";
import type { Candidate } from "../candidates.ts";
import { FullRuns } from "../full-runs.ts";
import { logExpectedImprovement } from "../gp/improvement.ts";
import { takeHighest } from "../gp/maximise.ts";
import { Model } from "../gp/model.ts";
import { warpOf } from "../gp/warp.ts";
import { opening } from "../opening.ts";
import type { Method, SearchContext } from "../search.ts";

const OPENING = 6;
const MAX_SAMPLES = 150;
const MAX_RUNNING = 50;
const LEADERS = 5;
const PERIOD = 100;

/** Runs each configuration in full, and picks the next by its expected improvement. */
export function modelMethod(context: SearchContext): Method {
  return {
    period: PERIOD * context.history.blocks,
    planner: (random, isFirst) => new FullRuns(context, sample(context, random, isFirst)),
  };
}

function* sample(context: SearchContext, random: Random, isFirst: boolean): Generator<Candidate, void> {
  const { candidates, history, scope } = context;
  const size = clamp(Math.ceil(history.trials / history.blocks / 3), 1, OPENING);
  const openers = opening(context, { size, trialsEach: history.blocks, isFirst }, random);
  const model = new Model(scope.space.dimensions);
  for (;;) {
    const candidate = openers.next().value ?? propose(context, model, random) ?? candidates.takeAny(random);
    if (!candidate) return;
    yield candidate;
  }
}

function propose({ candidates, history, scope }: SearchContext, model: Model, random: Random): Candidate | undefined {
  const { finished, untold } = history;
  if (finished.length < 2) return undefined;
  const costs = overallCosts(finished, scope);
  const order = [...costs.keys()].sort((a, b) => costs[a]! - costs[b]! || 0);
  const kept = [...new Set([...order.slice(0, MAX_SAMPLES / 2), ...[...costs.keys()].reverse()])].slice(0, MAX_SAMPLES);
  const warp = warpOf(kept.map((index) => costs[index]!));
  const samples = kept.map((index) => ({ point: finished[index]!.point, value: warp(costs[index]!) }));
  const running = [...new Set([...untold].map(({ candidate }) => candidate.point))].slice(-MAX_RUNNING);
  const posterior = model.learn(samples, finished.length).given(samples, running);
  const best = Math.min(...posterior.fitted(), ...running.map((point) => posterior.mean(point)));
  const score = (point: Float64Array): number => logExpectedImprovement(posterior.predict(point), best);
  return takeHighest(candidates, { score, leaders: samples.slice(0, LEADERS).map(({ point }) => point) }, random);
}
