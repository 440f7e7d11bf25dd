export { buildSpace, type SpaceEntry } from "./build.ts";
export { parseCondition } from "./condition.ts";
export {
  clamp,
  type Dimension,
  gapAt,
  includes,
  levelCount,
  numberOf,
  positionOf,
  type ResolvedDimension,
  spelledFor,
  valueAt,
} from "./dimension.ts";
export { nearestTo } from "./domains.ts";
export { comparesText, compileExpression, withoutExponent } from "./expression.ts";
export { type KnownFunction, ofItems, roundTo } from "./functions.ts";
export { gridPoints, gridSize } from "./grid.ts";
export { listOf, listWith, type Operands } from "./operators.ts";
export type { SpaceMode } from "./read-dimension.ts";
export { fits, inSpaceOrder, type Space, SpaceRules } from "./space.ts";
export { type Expression, parseExpression, tokensOf } from "./syntax.ts";
export {
  type WrittenChoices,
  type WrittenParameter,
  type WrittenParams,
  type WrittenRange,
  writtenParamsSchema,
  writtenStartsSchema,
} from "./written.ts";
