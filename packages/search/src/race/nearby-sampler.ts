import type { Dimension, Random } from "@sweeplab/core";
import type { Candidate, Candidates } from "../candidates.ts";
import { anyChoice, categoriesOf, spreadAlong, variedAxes } from "../model/axes.ts";
import { Parzen } from "../model/parzen.ts";
import type { Standings } from "./standings.ts";

/** The kernels' least width at the start of a search, and the share of it that is left at the end. */
const FIRST_WIDTH = 0.08;
const LAST_SHARE = 0.3;
/** A kernel's width, relative to the leaders' spread. */
const WIDTH = 0.3;
/** The chance of redrawing each choice, and of forcing a random value; both fall to 0 as the trials are spent. */
const REDRAW_CHANCE = 0.3;
const FORCE_CHANCE = { choice: 0.6, scale: 0.15 };
/** How many of the best with a forced choice are drawn near, how widely, and for what share of the parameters. */
const SAME_CHOICE = { count: 4, width: 0.12, share: 0.4 };
/** The surrogate picks from up to this many draws; few draws explore, and many exploit. */
const MAX_DRAWS = 10;
/** The chance, by the end of a search, that a newcomer is the surrogate's own optimum. */
const CLIMB_CHANCE = 0.25;
const CLIMB = { steps: 50, width: 0.03, redrawChance: 0.1, stride: 0.25 };

/** Finds one new configuration near the leaders. */
export class NearbySampler {
  private readonly dimensions: readonly Dimension[];
  private readonly nearLeaders: Parzen;

  /** `progress` is the share of the trials that is spent. */
  constructor(
    private readonly candidates: Candidates,
    private readonly standings: Standings,
    private readonly progress: number,
    private readonly random: Random,
  ) {
    this.dimensions = candidates.space.dimensions;
    const floor = FIRST_WIDTH * Math.exp(progress * Math.log(LAST_SHARE));
    const widths = this.dimensions.map((dimension, axis) =>
      categoriesOf(dimension)
        ? REDRAW_CHANCE * (1 - progress)
        : Math.max(floor, WIDTH * spreadAlong(standings.leaders, axis)),
    );
    this.nearLeaders = new Parzen(this.dimensions, standings.leaders, widths);
  }

  newcomer(): Candidate | undefined {
    return (
      this.climbedOrForced() ?? this.candidates.takeBest(1 + this.random.below(MAX_DRAWS), this.draw, this.predict)
    );
  }

  private climbedOrForced(): Candidate | undefined {
    const { progress, random } = this;
    if (random.float() < CLIMB_CHANCE * progress * progress) return this.climb();
    if (random.float() < FORCE_CHANCE.scale * (1 - progress)) return this.forceValue("scale");
    return random.float() < FORCE_CHANCE.choice * (1 - progress) ? this.forceValue("choice") : undefined;
  }

  /**
   * Gives one parameter a random value, and lets the surrogate pick only the rest. A value that lost early, while
   * the other parameters were untuned, would otherwise never get another chance.
   */
  private forceValue(kind: "scale" | "choice"): Candidate | undefined {
    const { dimensions, random } = this;
    const axes = variedAxes(dimensions)[kind];
    const axis = axes[random.below(axes.length)];
    if (axis === undefined) return undefined;
    const position = kind === "choice" ? anyChoice(categoriesOf(dimensions[axis]!), random) : random.float();
    const draw = kind === "choice" ? this.drawForChoice(axis, position) : this.draw;
    return this.candidates.takeBest(MAX_DRAWS, () => draw().with(axis, position), this.predict);
  }

  /** Mixes the leaders with the best configurations that have this choice, whose other values suit it. */
  private drawForChoice(choiceAxis: number, choice: number): () => Float64Array {
    const { dimensions, random, standings } = this;
    const sameChoice = standings.order.filter(({ point }) => point[choiceAxis] === choice).slice(0, SAME_CHOICE.count);
    if (sameChoice.length === 0) return this.draw;
    const widths = dimensions.map((dimension) => (categoriesOf(dimension) ? 0 : SAME_CHOICE.width));
    const nearSameChoice = new Parzen(
      dimensions,
      sameChoice.map(({ point }) => point),
      widths,
    );
    const leader = standings.leaders[0]!;
    return () => {
      const inherited = nearSameChoice.sample(random);
      return this.draw().map((position, axis) =>
        Number.isNaN(leader[axis]) || random.float() < SAME_CHOICE.share ? inherited[axis]! : position,
      );
    };
  }

  private climb(): Candidate | undefined {
    const { candidates, dimensions, nearLeaders, random } = this;
    const widths = dimensions.map((dimension) => (categoriesOf(dimension) ? CLIMB.redrawChance : CLIMB.width));
    const near = (point: Float64Array): Float64Array =>
      nearLeaders.stride(new Parzen(dimensions, [point], widths).sample(random), random, CLIMB.stride);
    let best = { point: this.draw(), rating: Infinity };
    for (let step = 0; step < MAX_DRAWS + CLIMB.steps; step++) {
      const point = step < MAX_DRAWS ? this.draw() : near(best.point);
      const rating = this.predict(candidates.masked(point));
      if (rating < best.rating) best = { point, rating };
    }
    return candidates.takeAt(best.point);
  }

  private readonly draw = (): Float64Array =>
    this.nearLeaders.stride(this.nearLeaders.sample(this.random), this.random);

  private readonly predict = (point: Float64Array): number => this.standings.surrogate.predict(point);
}
