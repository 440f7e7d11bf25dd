import { type Costs, extentsOf, frontOf, type Random, spreadOver } from "@sweeplab/core";
import { quantiles, square } from "@sweeplab/stats";
import type { Candidate } from "../candidates.ts";
import { takeHighest } from "../gp/maximise.ts";
import { Model } from "../gp/model.ts";
import { latestPoints } from "../gp/posterior.ts";
import { warpOf } from "../gp/warp.ts";
import type { SearchContext } from "../search.ts";
import { type Archive, costsOf, type Measured } from "./archive.ts";
import { undominatedBoxes } from "./boxes.ts";
import { expectedGain } from "./gain.ts";
import { referenceOf } from "./reference.ts";

/** These bound the time of a proposal. */
const MAX_SAMPLES = 120;
const MAX_MEMBERS = 60;
const MAX_BOXES = 300;

/** How many members, spread over the front, the search for a proposal starts from. */
const LEADERS = 8;

/** Models that have seen only a plateau are too sure of it, so a share of the proposals multiply their deviation. */
const EXPLORATION = { share: 0.5, factor: 2 };

/** Picks the configuration that is expected to add the most hypervolume, by a Gaussian process for each objective. */
export class Proposer {
  private readonly models: Model[];

  constructor(
    private readonly context: SearchContext,
    private readonly archive: Archive,
    private readonly random: Random,
  ) {
    this.models = Array.from({ length: context.scope.objectives! }, () => new Model(context.scope.space.dimensions));
  }

  /** `running` are those that the archive does not have yet. Undefined while there is too little to go by. */
  propose(running: readonly Candidate[]): Candidate | undefined {
    const { context, random } = this;
    const { all, front } = this.archive;
    if (all.length < 2 || front.length === 0) return undefined;
    const members = front.length > MAX_MEMBERS ? neighbourhood(front, random) : front;
    const kept = [...new Set([...members, ...all.slice(-MAX_SAMPLES).reverse()])].slice(0, MAX_SAMPLES);
    const pending = latestPoints(running);
    const fits = this.models.map((model, objective) => {
      const costs = kept.map((one) => one.costs[objective]!);
      const scale = scaleOf(costs);
      const samples = kept.map(({ candidate }, row) => ({ point: candidate.point, value: scale.warp(costs[row]!) }));
      const posterior = model.learn(samples, all.length).given(samples, pending);
      // What the model believes, rather than what was measured, so that a lucky result does not bar its surroundings.
      const believed = [...posterior.fitted(), ...pending.map((point) => posterior.mean(point))].map(scale.unwarp);
      return { scale, posterior, believed };
    });
    const rows = [...fits[0]!.believed.keys()].filter((row) => kept[row]?.costs[0] !== Infinity);
    const believed = rows.map((row) => fits.map((fit) => fit.believed[row]!));
    const points = random.shuffle(frontOf(believed, (costs) => costs));
    const boxes = undominatedBoxes(points, referenceOf(this.archive, members, random), MAX_BOXES);
    const gainOf = expectedGain(
      boxes,
      fits.map(({ scale }) => scale),
    );
    const exploration = random.float() < EXPLORATION.share ? EXPLORATION.factor : 1;
    const score = (point: Float64Array): number =>
      gainOf(
        fits.map(({ posterior }) => {
          const { mean, deviation } = posterior.predict(point);
          return { mean, deviation: exploration * deviation };
        }),
      );
    const leaders = random.shuffle(spreadOver(members, costsOf, LEADERS)).map(({ candidate }) => candidate.point);
    return takeHighest(context.candidates, { score, leaders }, random);
  }
}

/** Of a front too large to model at once: the members nearest to one, which is drawn from a spread over all of it. */
function neighbourhood(front: readonly Measured[], random: Random): Measured[] {
  const widths = extentsOf(front.map(costsOf)).map(({ low, high }) => high - low || 1);
  const centres = spreadOver(random.shuffle([...front]), costsOf, MAX_MEMBERS);
  const centre = centres[random.below(centres.length)]!.costs;
  const distanceOf = (costs: Costs): number =>
    costs.reduce((total, cost, objective) => total + square((cost - centre[objective]!) / widths[objective]!), 0);
  return front
    .map((member) => ({ member, distance: distanceOf(member.costs) }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, MAX_MEMBERS)
    .map(({ member }) => member);
}

/** The model's scale for an objective, with a way back that is straight between the costs. */
function scaleOf(costs: readonly number[]) {
  const warp = warpOf(costs);
  const sorted = [...new Set(costs.filter(Number.isFinite))].sort((a, b) => a - b);
  const values = sorted.map(warp);
  const step = (sorted.at(-1)! - sorted[0]! || 1) * 1e-3;
  // A best cost that many configurations share is likely a floor, such as 0, below which a model still sees chances.
  const ties = costs.filter((cost) => cost - sorted[0]! < step * 1e-3).length;
  const lowSlope = step / (values[0]! - warp(sorted[0]! - step)) / square(ties);
  const unwarp = (value: number): number => {
    const above = values.findIndex((known) => known > value);
    if (above < 0) return sorted.at(-1)!;
    if (above === 0) return sorted[0]! - lowSlope * (values[0]! - value);
    const share = (value - values[above - 1]!) / (values[above]! - values[above - 1]!);
    return sorted[above - 1]! + share * (sorted[above]! - sorted[above - 1]!);
  };
  return { warp, unwarp, lowSlope, bends: quantiles(sorted, [0, 0.25, 0.5, 0.75, 0.9]) };
}
