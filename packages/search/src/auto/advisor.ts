import type { Random } from "@sweeplab/core";
import { square } from "@sweeplab/stats";
import type { Candidate } from "../candidates.ts";
import { logExpectedImprovement } from "../gp/improvement.ts";
import { takeHighest } from "../gp/maximise.ts";
import { Model } from "../gp/model.ts";
import type { SearchContext } from "../search.ts";
import { samplesOf } from "./samples.ts";

/** Only the latest running configurations are avoided, which bounds a proposal's time on any number of slots. */
const MAX_RUNNING = 64;
const LEADERS = 5;
/** The process knows its hyperparameters less well than it assumes, so its doubt is stretched by this. */
const BOLDNESS = 1.2;

/** Proposes the configuration with the highest expected improvement. */
export class Advisor {
  private readonly model: Model;

  /** It offers to propose the first `span` configurations of a search, and as many again among all later ones. */
  constructor(
    private readonly context: SearchContext,
    private readonly span: number,
    private readonly random: Random,
  ) {
    this.model = new Model(context.scope.space.dimensions);
  }

  /** Its proposals take some milliseconds, so a long search makes most of its own. */
  offers(): boolean {
    return this.random.float() < square(this.span / this.context.history.started.length);
  }

  /** Learns from `rated`, which should be about a hundred at most. */
  propose(rated: readonly Candidate[]): Candidate | undefined {
    const { candidates, history, scope } = this.context;
    if (rated.length < 2) return undefined;
    const samples = samplesOf(rated, scope);
    const running = [...new Set([...history.untold].map(({ candidate }) => candidate.point))].slice(-MAX_RUNNING);
    const posterior = this.model.learn(samples, history.told.length / history.blocks).given(samples, running);
    const order = posterior.bestFirst();
    const best = Math.min(...[rated[order[0]!]!.point, ...running].map((point) => posterior.mean(point)));
    const score = (point: Float64Array): number => {
      const { mean, deviation } = posterior.predict(point);
      return logExpectedImprovement({ mean, deviation: BOLDNESS * deviation }, best);
    };
    const leaders = order.slice(0, LEADERS).map((row) => rated[row]!.point);
    return takeHighest(candidates, { score, leaders }, this.random);
  }
}
