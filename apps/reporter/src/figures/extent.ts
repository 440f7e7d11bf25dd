/** Values that span more than this factor get a log scale. */
const LOG_SPAN = 30;

export function extentOf(values: readonly number[]): [number, number] {
  return [values.reduce((a, b) => Math.min(a, b), Infinity), values.reduce((a, b) => Math.max(a, b), -Infinity)];
}

export const wantsLog = ([low, high]: readonly [number, number]): boolean => low > 0 && high > LOG_SPAN * low;
