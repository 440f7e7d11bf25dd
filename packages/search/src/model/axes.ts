import { type Dimension, levelCount, type Random } from "@sweeplab/core";
import { standardDeviation } from "@sweeplab/stats";

/** A space with more varied axes than this is wide. Models then take short cuts, so that a proposal stays quick. */
export const MANY_AXES = 100;

/** How many unordered choices a dimension has; 0 when its positions lie on a scale. */
export const categoriesOf = (dimension: Dimension): number =>
  dimension.type === "choice" && !dimension.ordered ? dimension.choices.length : 0;

/** Exactly as a configuration with that choice has it. */
const choicePosition = (choice: number, categories: number): number => (choice + 0.5) / categories;

export const choicePositions = (categories: number): number[] =>
  Array.from({ length: categories }, (_, choice) => choicePosition(choice, categories));

export const anyChoice = (categories: number, random: Random): number =>
  choicePosition(random.below(categories), categories);

/** The axes that have more than one value, by whether those lie on a scale or are unordered choices. */
export function variedAxes(dimensions: readonly Dimension[]): { scale: number[]; choice: number[] } {
  const varied = [...dimensions.keys()].filter((axis) => levelCount(dimensions[axis]!) > 1);
  return {
    scale: varied.filter((axis) => !categoriesOf(dimensions[axis]!)),
    choice: varied.filter((axis) => categoriesOf(dimensions[axis]!)),
  };
}

/** The positions of the points that are active along `axis`. */
export const positionsAlong = (points: readonly Float64Array[], axis: number): number[] =>
  points.map((point) => point[axis]!).filter((position) => !Number.isNaN(position));

/** Their standard deviation; that of a uniform draw when they are too few. */
export function spreadAlong(points: readonly Float64Array[], axis: number): number {
  const positions = positionsAlong(points, axis);
  return positions.length < 3 ? Math.sqrt(1 / 12) : standardDeviation(positions);
}
