import { clamp, type Params, Random } from "@sweeplab/core";
import { type BlockedModel, fitBlockedModel, mean, type Point, sorted, square, sum } from "@sweeplab/stats";
import { findRules, meets } from "@sweeplab/stats/rules";
import { thinned } from "../figures/thinned.ts";
import { hasSuccess, type Instance, isFailure, type Series } from "../results/results.ts";
import { type Axis, axisOf } from "./axes.ts";
import { evenSample } from "./even-sample.ts";
import type { Measure } from "./measure.ts";

/** The model picks its observations from this many, which always include the first of a search: they cover the space. */
const POOL = { size: 2000, opening: 300 };
/** With this share of the configurations on every instance, the rest are left out, and none needs adjusting. */
const COMPLETE_SHARE = 0.9;
const MAX_POPULATION = 4096;

/** A model of one solver's mean measure over instances, as a function of its parameters. */
export class Surface {
  /** What the model is averaged over: an even sample of the space, or a grid. Settings that always fail are left out. */
  readonly population: Params[];
  readonly failing: Params[];
  /** Whether configurations ran on different instances, which `adjustedMean` then makes up for. */
  readonly isAdjusted: boolean;
  /** How many it was fitted to. */
  readonly configurations: number;
  readonly axes: Axis[];
  private readonly model: BlockedModel;
  private readonly instances: Instance[];
  private readonly blocks = new Map<Instance | undefined, number>();
  /** Turn the model's units into the measure's. */
  private readonly origin: number;
  private readonly unit: number;
  /** Of its estimates, the lower first. */
  private readonly bounds: [number, number];
  /** The lower quartile of the results' sizes, or Infinity if they lie on both sides of zero. */
  private readonly smallResult: number;

  /** `series` need a successful trial. Their order plays no part if they have positions. A `rough` fit takes a fraction of the time. */
  constructor(
    given: readonly Series[],
    swept: readonly string[],
    { sampled, rough, hasSmallPopulation }: { sampled: boolean; rough: boolean; hasSmallPopulation?: boolean },
    private readonly measure: Measure,
  ) {
    const random = Random.of("surface");
    const series = given.toSorted((a, b) => (a.configuration.position ?? 0) - (b.configuration.position ?? 0));
    const pool = poolOf(series, random);
    const tried = pool.map(({ configuration }) => configuration.params);
    const { space } = series[0]!.configuration;
    const drawn = sampled && space ? evenSample(space, hasSmallPopulation) : [];
    const everywhere =
      drawn.length > 0
        ? drawn
        : random
            .shuffle([...series])
            .slice(0, MAX_POPULATION)
            .map(({ configuration }) => configuration.params);
    this.axes = swept.map((name) => axisOf(name, everywhere));
    const feasible = this.feasible(everywhere, tried, (index) => !hasSuccess(pool[index]!));
    this.population = feasible.length > 1 ? feasible : everywhere;
    const kept = new Set(this.population);
    this.failing = everywhere.filter((params) => !kept.has(params));

    const working = pool.filter(hasSuccess);
    this.configurations = working.length;
    this.instances = [...new Set(working.flatMap(solvedBy))];
    const complete = working.filter((one) => solvedBy(one).length === this.instances.length);
    this.isAdjusted = complete.length < COMPLETE_SHARE * working.length;
    const cells = this.isAdjusted
      ? working.flatMap((one) =>
          random
            .shuffle(solvedBy(one))
            .slice(0, Math.ceil((2 * POOL.size) / working.length))
            .map((instance) => ({ one, instance })),
        )
      : complete.map((one) => ({ one, instance: undefined }));
    const observations = random.shuffle(cells).map(({ one, instance }) => ({
      point: this.pointOf(one.configuration.params),
      block: this.blocks.get(instance) ?? this.blocks.set(instance, this.blocks.size).get(instance)!,
      value: instance ? this.valueOn(one, instance) : this.completeMean(one),
      count: instance ? successesOn(one, instance).length : 1,
    }));
    this.model = fitBlockedModel(this.axes, observations, rough);
    this.origin = this.inMeasure(0);
    this.unit = this.inMeasure(1) - this.origin;
    this.bounds = boundsOf(series, this.instances, measure);
    const values = sorted(
      working.flatMap((one) => solvedBy(one).map((on) => measure.of(mean(successesOn(one, on)), on))),
    );
    const hasOneSign = values[0]! >= 0 || values.at(-1)! <= 0;
    this.smallResult = hasOneSign ? sorted([...values].map(Math.abs))[values.length >> 2]! : Infinity;
  }

  /** Whether its errors exceed the small results themselves, as they do where results span orders of magnitude. */
  get isCoarse(): boolean {
    return Math.sqrt(this.scatter) > this.smallResult;
  }

  /** The nearest value to an estimate within what was observed. */
  possible(estimate: number): number {
    return clamp(estimate, ...this.bounds);
  }

  get heldOutFit(): number {
    return this.model.heldOutFit;
  }

  /** The size of the differences between configurations. */
  get spread(): number {
    return Math.abs(this.unit);
  }

  /** The variance of one observation about the model. */
  get scatter(): number {
    return this.model.scatter * square(this.unit);
  }

  pointOf(params: Params): number[] {
    return this.axes.map((axis) => axis.levelOf(params));
  }

  /** The prediction, without what is peculiar to a configuration that ran. */
  trend(point: Point): number {
    return this.origin + this.unit * this.model.process.trend(point);
  }

  /** By how much the result nearest to `point` is missed, when the model is fitted without it. */
  missNear(point: Point): number {
    return this.unit * this.model.missNear(point);
  }

  /** The standard error of the trend at `point`, or of its difference from that at `other`. */
  error(point: Point, other?: Point): number {
    return Math.abs(this.unit) * Math.sqrt(this.model.process.errorVariance(point, other));
  }

  /** A configuration's successful trials on each instance, as the mean over all instances that each suggests. */
  adjustedTrials(one: Series): number[][] {
    return solvedBy(one).flatMap((instance) => {
      const line = this.model.lines[this.blocks.get(instance) ?? -1];
      if (!line?.responds) return [];
      const adjusted = (cost: number): number =>
        this.origin + (this.unit * (this.valueOf(cost, instance) - line.offset)) / line.slope;
      return [successesOn(one, instance).map(adjusted)];
    });
  }

  /** Its mean measure over all instances, from its successful trials; NaN when they cannot tell. */
  adjustedMean(one: Series): number {
    const ranAll =
      one.costs.size >= this.instances.length &&
      this.instances.every((instance) => successesOn(one, instance).length > 0);
    return ranAll ? this.completeMean(one) : this.possible(mean(this.adjustedTrials(one).map(mean)));
  }

  private completeMean(one: Series): number {
    return mean(this.instances.map((instance) => this.measure.of(mean(successesOn(one, instance)), instance)));
  }

  private valueOn(one: Series, instance: Instance): number {
    return this.valueOf(mean(successesOn(one, instance)), instance);
  }

  /** Dividing by a baseline would bring its noise into the instances' scales, which the model fits anyway. */
  private valueOf(cost: number, instance: Instance): number {
    return this.measure.baseline === undefined ? this.measure.of(cost, instance) : cost;
  }

  private inMeasure(modelled: number): number {
    const values = Array.from(this.blocks, ([instance, block]) => {
      const { offset, slope, responds } = this.model.lines[block]!;
      const value = offset + (responds ? slope * modelled : 0);
      return instance && this.measure.baseline !== undefined ? this.measure.of(value, instance) : value;
    });
    return sum(values) / values.length;
  }

  /** Those of `settings` that lie outside the regions where nearly all that was `tried` failed throughout. */
  private feasible(settings: Params[], tried: readonly Params[], failed: (index: number) => boolean): Params[] {
    const cases = [...tried.keys()];
    const hasFailed = cases.map(failed);
    if (!hasFailed.includes(true)) return settings;
    const all = [...tried, ...settings];
    const features = this.axes.map(({ levelOf, levels: inactive, ordered }) => ({
      levels: all.map(levelOf).map((level) => (level === inactive ? -1 : level)),
      ordered,
      discrete: false,
      units: cases,
      strata: [],
    }));
    const rules = findRules(features, cases, (index) => hasFailed[index]!).filter(
      (rule) =>
        mean(cases.filter((index) => meets(features, rule, index)).map((index) => Number(hasFailed[index]))) >=
        COMPLETE_SHARE,
    );
    return settings.filter((_, index) => !rules.some((rule) => meets(features, rule, tried.length + index)));
  }
}

const successesOn = ({ costs }: Series, instance: Instance): number[] =>
  costs.get(instance)?.filter((cost) => !isFailure(cost)) ?? [];

const solvedBy = ({ costs }: Series): Instance[] =>
  [...costs.keys()].filter((one) => !costs.get(one)!.every(isFailure));

/**
 * From the mean of each instance's best result to the worst result on any. The mean of the worst would be too good,
 * since a race runs bad configurations on few instances.
 */
function boundsOf(series: readonly Series[], instances: readonly Instance[], measure: Measure): [number, number] {
  const extremes = new Map(instances.map((instance) => [instance, { least: Infinity, most: -Infinity }]));
  for (const { costs } of series) {
    for (const [instance, cell] of costs) {
      const own = extremes.get(instance);
      for (const cost of cell) {
        if (!own || isFailure(cost)) continue;
        own.least = Math.min(own.least, cost);
        own.most = Math.max(own.most, cost);
      }
    }
  }
  const best = mean(Array.from(extremes, ([instance, { least }]) => measure.of(least, instance)));
  const worsts = Array.from(extremes, ([instance, { most }]) => measure.of(most, instance));
  const ends = [best, measure.direction === "minimize" ? Math.max(...worsts) : Math.min(...worsts)];
  return [Math.min(...ends), Math.max(...ends)];
}

/** The series that the model is fitted to. One of them has a successful trial, as one of `series` must. */
function poolOf(series: readonly Series[], random: Random): Series[] {
  if (series.length <= POOL.size) return [...series];
  const last = Float64Array.from(series, ({ configuration }) => configuration.position ?? Infinity).sort()[
    POOL.opening
  ]!;
  const opening = series.filter(({ configuration }) => (configuration.position ?? Infinity) < last);
  const working = series.find(hasSuccess)!;
  return random.shuffle([...new Set([working, ...opening, ...thinned(series, POOL.size - opening.length)])]);
}
