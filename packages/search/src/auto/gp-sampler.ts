import type { Random } from "@sweeplab/core";
import { square } from "@sweeplab/stats";
import type { Candidate } from "../candidates.ts";
import { logExpectedImprovement } from "../gp/improvement.ts";
import { leadersOf, takeHighest } from "../gp/maximise.ts";
import { Model } from "../gp/model.ts";
import { latestPoints, type Sample } from "../gp/posterior.ts";
import type { SearchContext } from "../search.ts";
import { samplesOf } from "./samples.ts";

/** Fitting takes time in the cube of this. */
const MAX_FITTED = 170;
/**
 * Multiplies the predicted deviation. It starts above 1, since the model ignores that its hyperparameters are only
 * estimates. It ends low, since the last trials have no time to follow up a discovery, and should refine the best.
 */
const EXPLORATION = { first: 1.5, last: 0.25 };
/** Lowers exploration, per deviation of the noise: one noisy trial tells little about a new region. */
const NOISE_DAMPING = 2;

/** Proposes the configuration with the highest expected improvement under a Gaussian process. */
export class GpSampler {
  private readonly model: Model;

  /** It is to propose the first `span` configurations of a search, and as many again among all later ones. */
  constructor(
    private readonly context: SearchContext,
    private readonly span: number,
    private readonly random: Random,
    private readonly sample = (rated: readonly Candidate[]): Sample[] => samplesOf(rated, context),
  ) {
    this.model = new Model(context.scope.space.dimensions);
  }

  /** Whether it should make the next proposal. Each takes milliseconds, so a long search uses it less and less. */
  takesTurn(): boolean {
    return this.random.float() < square(this.span / this.context.history.started.length);
  }

  /** Learns from `rated`, which should be about a hundred at most. It avoids those that are `planned` or running. */
  propose(rated: readonly Candidate[], planned: readonly Candidate[] = []): Candidate | undefined {
    const { candidates, history } = this.context;
    if (rated.length < 2) return undefined;
    const samples = this.sample(rated);
    const avoided = new Set([...[...history.untold].map(({ candidate }) => candidate), ...planned]);
    const running = latestPoints([...avoided]);
    const posterior = this.model.learn(samples, history.started.length - avoided.size).given(samples, running);
    const leaders = leadersOf(rated, posterior.fitted());
    const best = Math.min(...[leaders[0]!, ...running].map((point) => posterior.mean(point)));
    const byProgress = EXPLORATION.first + (EXPLORATION.last - EXPLORATION.first) * square(square(history.progress));
    const exploration = byProgress / (1 + NOISE_DAMPING * Math.sqrt(posterior.noise));
    const score = (point: Float64Array): number => {
      const { mean, deviation } = posterior.predict(point);
      return logExpectedImprovement({ mean, deviation: exploration * deviation }, best);
    };
    return takeHighest(candidates, { score, leaders }, this.random);
  }

  /** The new configuration with the best prediction. `rated` may be several hundred. */
  optimum(rated: readonly Candidate[]): Candidate | undefined {
    const { candidates, scope } = this.context;
    if (rated.length < 2) return undefined;
    const samples = this.sample(rated);
    const fitted = samples.filter((_, row) => row % Math.ceil(rated.length / MAX_FITTED) === 0);
    const posterior = new Model(scope.space.dimensions).learn(fitted).given(samples);
    const score = (point: Float64Array): number => -posterior.mean(point);
    return takeHighest(candidates, { score, leaders: leadersOf(rated, posterior.fitted()) }, this.random);
  }
}
