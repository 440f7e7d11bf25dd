/** Distinct whole numbers as Slurm's --array takes them, such as "1-3,7". */
export function numberRanges(numbers: readonly number[]): string {
  const sorted = numbers.toSorted((a, b) => a - b);
  const firsts = sorted.filter((number, at) => sorted[at - 1] !== number - 1);
  const lasts = sorted.filter((number, at) => sorted[at + 1] !== number + 1);
  return firsts.map((first, at) => (first === lasts[at] ? first : `${first}-${lasts[at]}`)).join();
}
