import type { Random } from "@sweeplab/core";
import { square } from "@sweeplab/stats";
import type { Candidate } from "../candidates.ts";
import { logExpectedImprovement } from "../gp/improvement.ts";
import { takeHighest } from "../gp/maximise.ts";
import { Model } from "../gp/model.ts";
import type { Posterior, Sample } from "../gp/posterior.ts";
import type { SearchContext } from "../search.ts";
import { samplesOf } from "./samples.ts";

/** Only the latest running configurations are avoided, which bounds a proposal's time on any number of slots. */
const MAX_RUNNING = 64;
const LEADERS = 5;
/** Fitting takes time in the cube of this. */
const MAX_FITTED = 170;
/**
 * What the deviation is multiplied by. The process knows its hyperparameters less well than it assumes, so at first its
 * doubt is stretched. The last trials could no longer follow up a discovery, and refine the best instead.
 */
const BOLDNESS = { first: 1.5, last: 0.25 };
/** Per deviation of the noise. One noisy trial tells little about a new region, so it is tried less boldly. */
const CAUTION = 2;

/** Proposes the configuration with the highest expected improvement. */
export class Advisor {
  private readonly model: Model;

  /** It offers to propose the first `span` configurations of a search, and as many again among all later ones. */
  constructor(
    private readonly context: SearchContext,
    private readonly span: number,
    private readonly random: Random,
    private readonly sample = (rated: readonly Candidate[]): Sample[] => samplesOf(rated, context),
  ) {
    this.model = new Model(context.scope.space.dimensions);
  }

  /** Its proposals take some milliseconds, so a long search makes most of its own. */
  offers(): boolean {
    return this.random.float() < square(this.span / this.context.history.started.length);
  }

  /** Learns from `rated`, which should be about a hundred at most. It avoids those that are `planned` or running. */
  propose(rated: readonly Candidate[], planned: readonly Candidate[] = []): Candidate | undefined {
    const { candidates, history } = this.context;
    if (rated.length < 2) return undefined;
    const samples = this.sample(rated);
    const avoided = new Set([...[...history.untold].map(({ candidate }) => candidate), ...planned]);
    const running = [...avoided].slice(-MAX_RUNNING).map(({ point }) => point);
    const posterior = this.model.learn(samples, history.started.length - avoided.size).given(samples, running);
    const leaders = leadersOf(posterior, rated);
    const best = Math.min(...[leaders[0]!, ...running].map((point) => posterior.mean(point)));
    const byProgress = BOLDNESS.first + (BOLDNESS.last - BOLDNESS.first) * square(square(history.progress));
    const boldness = byProgress / (1 + CAUTION * Math.sqrt(posterior.noise));
    const score = (point: Float64Array): number => {
      const { mean, deviation } = posterior.predict(point);
      return logExpectedImprovement({ mean, deviation: boldness * deviation }, best);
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
    return takeHighest(candidates, { score, leaders: leadersOf(posterior, rated) }, this.random);
  }
}

const leadersOf = (posterior: Posterior, rated: readonly Candidate[]): Float64Array[] =>
  posterior
    .bestFirst()
    .slice(0, LEADERS)
    .map((row) => rated[row]!.point);
