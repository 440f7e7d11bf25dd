import type { Dimension, Random } from "@sweeplab/core";
import { categoriesOf, choicePositions, variedAxes } from "../model/axes.ts";
import type { Parzen } from "../model/parzen.ts";

/** The chance that a proposal changes only a parameter or two of the best configuration. */
const TWEAK_CHANCE = 0.3;
/** The chance of forcing a choice that the best did not make; it falls to 0 as the trials are spent. */
const FORCE_CHANCE = 0.5;

interface SearchState {
  dimensions: readonly Dimension[];
  /** The density of the good configurations. */
  likely: Parzen;
  best: Float64Array;
  /** The share of the trials that is spent. */
  progress: number;
}

/**
 * How all the draws of one proposal are made. If the ways competed on score, the exploring ones would never be picked.
 */
export function pickDraw(state: SearchState, random: Random): () => Float64Array {
  const { likely, progress } = state;
  const draw =
    random.float() < TWEAK_CHANCE
      ? tweaking(state, random)
      : (): Float64Array => likely.stride(mix(likely, random), random);
  const others = otherChoices(state);
  if (others.length === 0 || random.float() >= FORCE_CHANCE * (1 - progress)) return draw;
  const { axis, position } = others[random.below(others.length)]!;
  return () => draw().with(axis, position);
}

/** Mixing two samples combines what different configurations got right. */
function mix(likely: Parzen, random: Random): Float64Array {
  const other = likely.sample(random);
  return likely.sample(random).map((position, axis) => (random.float() < 0.5 ? position : other[axis]!));
}

function tweaking({ dimensions, likely, best }: SearchState, random: Random): () => Float64Array {
  const { scale, choice } = variedAxes(dimensions);
  const varied = [...scale, ...choice];
  return () => {
    const changed = varied[random.below(varied.length)];
    return mix(likely, random).map((position, axis) =>
      axis === changed || Number.isNaN(best[axis]) || random.float() < 1 / varied.length ? position : best[axis]!,
    );
  };
}

/** The choices that the best could have made instead. */
function otherChoices({ dimensions, best }: SearchState): { axis: number; position: number }[] {
  return dimensions.flatMap((dimension, axis) =>
    choicePositions(categoriesOf(dimension))
      .filter((position) => !Number.isNaN(best[axis]) && position !== best[axis])
      .map((position) => ({ axis, position })),
  );
}
