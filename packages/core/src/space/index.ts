export { buildSpace, type SpaceEntry } from "./build.ts";
export { clamp, type Dimension, gapAt, levelCount, positionOf, type ResolvedDimension, valueAt } from "./dimension.ts";
export { gridPoints, gridSize } from "./grid.ts";
export type { SpaceMode } from "./read-dimension.ts";
export { fits, type Space, SpaceRules } from "./space.ts";
export {
  type WrittenChoices,
  type WrittenParameter,
  type WrittenParams,
  type WrittenRange,
  writtenParamsSchema,
  writtenStartsSchema,
} from "./written.ts";
