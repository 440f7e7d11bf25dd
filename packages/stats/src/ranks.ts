/** Values this close, relative to their size, are tied: the same sum in another order differs in its last bits. */
export const TIE_TOLERANCE = 1e-9;

export const areTied = (a: number, b: number): boolean =>
  a === b || Math.abs(a - b) <= TIE_TOLERANCE * Math.min(Math.abs(a), Math.abs(b));

/** Ranks from 1 for the lowest value. Tied values share the mean of their ranks. */
export function midranks(values: ArrayLike<number>, isTie: typeof areTied = areTied): number[] {
  const ranks = new Array<number>(values.length).fill(0);
  const order = ranks.map((_, index) => index).sort((a, b) => values[a]! - values[b]! || 0);
  for (let first = 0; first < order.length; ) {
    let end = first + 1;
    while (end < order.length && isTie(values[order[first]!]!, values[order[end]!]!)) end++;
    for (let place = first; place < end; place++) ranks[order[place]!] = (first + end + 1) / 2;
    first = end;
  }
  return ranks;
}
