// What a range such as {min: 4, max: 128} means to a program that declares nothing. A program that reads reals accepts
// 23, while one that reads integers fails on 22.6. So such a range is whole wherever that loses little.
import { InputError } from "./errors.ts";
import type { WrittenRange } from "./space/index.ts";
import { isWhole } from "./space/read-dimension.ts";

/** With this many whole values, a real parameter could still be tuned among them. */
const ENOUGH_VALUES = 10;

const ADVICE = "add type: integer or type: real";

/**
 * Call it for a range with no end written like 1.0 or 1e3. It gives the range with its type where that is plain, throws
 * where either reading would do harm, and tells `note` where it stays real although integers may be meant.
 * `given` are its values in `start`.
 */
export function withImpliedType(
  range: WrittenRange,
  { isGrid, given }: { isGrid: boolean; given: readonly unknown[] },
  note: (text: string) => void,
): WrittenRange {
  const { min, max, type, step, digits, points } = range;
  if (typeof min !== "number" || typeof max !== "number" || (type ?? step ?? digits) !== undefined) return range;
  const hasFraction = [min, max, range.default, ...given].some((one) => typeof one === "number" && one % 1 !== 0);
  // Whole numbers from 0 to 1, or from -1 to 1, would be written as a list. A grid refuses a range that has no points.
  const isPlainlyReal = max - min <= 1 || (min === -1 && max === 1);
  if (hasFraction || isPlainlyReal || (isGrid && points === undefined) || isWhole(range)) return range;
  // A range that reaches 0 is as often a weight or a coordinate, whose best value may lie between 0 and 1.
  if (min < 1 || points !== undefined) {
    note(`it takes fractions too, although ${min} and ${max} are whole; to say which you mean, ${ADVICE}`);
    return range;
  }
  if (max - min + 1 >= ENOUGH_VALUES) return { ...range, type: "integer" };
  throw new InputError(`${min} to ${max} could mean ${max - min + 1} whole numbers, or all between; ${ADVICE}`);
}
