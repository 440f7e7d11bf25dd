/** The first of `count` indexes with the lowest score. */
export function lowestOf(count: number, score: (index: number) => number): number {
  let found = 0;
  let least = Infinity;
  for (let index = 0; index < count; index++) {
    const value = score(index);
    if (value < least) {
      least = value;
      found = index;
    }
  }
  return found;
}
