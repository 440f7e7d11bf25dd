// Which of a sweep's trials one shard runs. It follows from the plan alone, so shards need nothing in common.
import {
  canonicalJson,
  configurationHasher,
  gridPoints,
  InputError,
  type Params,
  type Plan,
  type PlanEntry,
  paramsToJson,
  type Shard,
  searchInstanceCount,
  textOf,
} from "@sweeplab/core";
import { createStrategy } from "@sweeplab/search";
import type { LaneInStage } from "@sweeplab/store";
import { scopeOf, seedsOf } from "../planning/counts.ts";
import { baseOf, lanesOf } from "../sources/source.ts";
import {
  type Assignment,
  balancedAssignment,
  type Factors,
  MAX_BALANCED_TRIALS,
  rotatingAssignment,
} from "./assignment.ts";

/** A configuration of one lane. Its trials are numbered instance by instance, and seed by seed within those. */
export interface Point {
  params: Params;
  /** Its place among the lane's configurations, from 0. */
  place: number;
  /** The number of its first trial in the whole sweep, from 0. */
  first: number;
}

export interface LaneShare {
  lane: LaneInStage;
  seeds: number;
  /** The configurations of which the shard has a trial. */
  points: Point[];
  /** How many trials the shard has. */
  trials: number;
}

/** An instance by its position in the plan. */
export interface Block {
  instance: number;
  seed: number;
}

type Instances = readonly { features?: Record<string, number> | null | undefined }[];

export function checkShardable({ search }: Plan): void {
  const advice = "use a grid or strategy: random with trials:, or share the work with --ssh, --slurm or --redis";
  if (search.strategy !== "grid" && search.strategy !== "random") {
    const cause = `strategy ${search.strategy} picks each trial from the results so far, which shards do not share`;
    throw new InputError(`--shard cannot split this sweep: ${cause}; ${advice}`);
  }
  if (search.strategy === "random" && search.spend !== undefined) {
    const cause = "with spend:, the number of trials depends on the results so far, which shards do not share";
    throw new InputError(`--shard cannot split this sweep: ${cause}; ${advice}`);
  }
}

export class Share {
  readonly lanes: LaneShare[];
  /** Of all shards together. */
  readonly wholeTrials: number = 0;
  private readonly instances: number;
  private readonly assignment: Assignment;

  /** `described` are the plan's instances. It passes over the other shards' configurations, and keeps none of them. */
  constructor(
    private readonly plan: Plan,
    described: Instances,
    readonly shard: Shard,
  ) {
    this.instances = searchInstanceCount(plan);
    this.lanes = lanesOf(plan).map((lane) => {
      return { lane, seeds: seedsOf(plan, plan.entries[lane.entry]!), points: [], trials: 0 };
    });
    const all = this.allPoints();
    // The assignment depends on whether the sweep is small, which shows only by starting to list it.
    const head: [LaneShare, Point][] = [];
    let isSmall = shard.count > 1;
    while (isSmall) {
      const { done, value } = all.next();
      if (done) break;
      head.push(value);
      isSmall = value[1].first + this.sizeOf(value[0]) <= MAX_BALANCED_TRIALS;
    }
    this.assignment = isSmall
      ? balancedAssignment(this.factorsOf(head, described), shard.count)
      : rotatingAssignment(shard.count);
    for (const points of [head, all]) {
      for (const [share, point] of points) {
        const own = this.countOf(share, point);
        if (own > 0) share.points.push(point);
        share.trials += own;
        this.wholeTrials += this.sizeOf(share);
      }
    }
  }

  /** How many of a configuration's trials the shard has. */
  countOf(share: LaneShare, { first }: Point): number {
    return this.ownBefore(first + this.sizeOf(share)) - this.ownBefore(first);
  }

  /** One of those, by its `index` from 0. */
  blockOf({ seeds }: LaneShare, { first }: Point, index: number): Block {
    const offset = this.ownIn(this.ownBefore(first) + index) - first;
    return { instance: Math.floor(offset / seeds), seed: (offset % seeds) + 1 };
  }

  *blocksOf(share: LaneShare, point: Point): Generator<Block> {
    const count = this.countOf(share, point);
    for (let index = 0; index < count; index++) yield this.blockOf(share, point, index);
  }

  /** The number of the shard's trial in a round. */
  private ownIn(round: number): number {
    return round * this.shard.count + this.assignment(round, this.shard.index - 1);
  }

  /** How many of the shard's trials have a lower number than `trial`. */
  private ownBefore(trial: number): number {
    const round = Math.floor(trial / this.shard.count);
    return trial % this.shard.count > 0 && this.ownIn(round) < trial ? round + 1 : round;
  }

  private sizeOf({ seeds }: LaneShare): number {
    return this.instances * seeds;
  }

  /** A configuration that two entries ask for is numbered once, so that only one shard runs each of its trials. */
  private *allPoints(): Generator<[LaneShare, Point], void> {
    const { plan, lanes } = this;
    const solvers = lanes.map(({ lane, seeds }) => `${configurationHasher(baseOf(plan, lane))("{}")} ${seeds}`);
    const numbered = new Map<string, number>();
    let next = 0;
    for (const [index, share] of lanes.entries()) {
      const solver = solvers[index]!;
      const [hasEarlier, hasLater] = [solvers.indexOf(solver) < index, solvers.lastIndexOf(solver) > index];
      let place = 0;
      for (const params of paramsOf(plan, plan.entries[share.lane.entry]!)) {
        const key = hasEarlier || hasLater ? `${solver} ${paramsToJson(params)}` : "";
        const first = numbered.get(key) ?? next;
        if (first === next) next += this.sizeOf(share);
        if (hasLater) numbered.set(key, first);
        yield [share, { params, place: place++, first }];
      }
    }
  }

  /** For each trial of the sweep, by its number. */
  private factorsOf(points: [LaneShare, Point][], described: Instances): Factors[] {
    const trials: Factors[] = [];
    for (const [{ lane, seeds }, { params, first }] of points) {
      if (first < trials.length) continue;
      const own: Factors = { entry: lane.entry, budget: canonicalJson(lane.budget) };
      for (const [name, value] of Object.entries(params)) {
        const number = Number(textOf(value));
        own[`parameter ${name}`] = Number.isFinite(number) ? number : value;
      }
      for (let instance = 0; instance < this.instances; instance++) {
        for (let seed = 1; seed <= seeds; seed++)
          trials.push({ ...described[instance]!.features, ...own, instance, seed });
      }
    }
    return trials;
  }
}

/** How many configurations `random` can afford, if the space has as many. */
export const affordedBy = (trials: number, plan: Plan, entry: PlanEntry): number =>
  Math.floor(trials / (searchInstanceCount(plan) * seedsOf(plan, entry)));

/** An entry's configurations, in the order in which an unsharded run would ask for them. */
function* paramsOf(plan: Plan, entry: PlanEntry): Iterable<Params> {
  const { search } = plan;
  if (search.strategy === "grid") return yield* gridPoints(entry.space);
  // The sample depends only on how many configurations there are, so one trial can stand for all of each one's.
  const settings = { ...search, trials: affordedBy(search.trials, plan, entry) };
  const strategy = createStrategy(settings, { ...scopeOf(plan, entry), instances: 1, seeds: 1 });
  for (let asked = strategy.ask(); asked; asked = strategy.ask()) yield asked.params;
}
