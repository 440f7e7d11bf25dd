/** More lines than this only darken the figure, and slow a brush. */
const MAX_LINES = 240;
const BEST_LINES = 40;

/**
 * The best of `lines`, which are ascending indexes, and an even sample of the rest. Whether a line is in the sample
 * goes by its own index, so the picture stays steady while a brush adds and removes others.
 */
export function linesToDraw(lines: readonly number[]): number[] {
  let rest = lines.slice(BEST_LINES);
  for (let stride = 2; rest.length > MAX_LINES - BEST_LINES; stride *= 2)
    rest = rest.filter((line) => line % stride === 0);
  return [...lines.slice(0, BEST_LINES), ...rest];
}
