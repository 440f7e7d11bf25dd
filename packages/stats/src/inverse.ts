/**
 * Inverts a positive definite matrix in place, by the sweep operator (Goodnight 1979). Only the lower triangle of
 * `rows` is read, and the whole inverse is written.
 */
export function invert(rows: readonly Float64Array[]): void {
  const size = rows.length;
  const column = new Float64Array(size);
  for (let pivot = 0; pivot < size; pivot++) {
    for (let index = 0; index < size; index++)
      column[index] = index < pivot ? rows[pivot]![index]! : rows[index]![pivot]!;
    const diagonal = column[pivot]!;
    for (let index = 0; index < size; index++) {
      const row = rows[index]!;
      const factor = column[index]! / diagonal;
      for (let other = 0; other <= index; other++) row[other]! -= factor * column[other]!;
      if (index > pivot) row[pivot] = factor;
    }
    for (let index = 0; index < pivot; index++) rows[pivot]![index] = column[index]! / diagonal;
    rows[pivot]![pivot] = -1 / diagonal;
  }
  for (const [index, row] of rows.entries()) {
    for (let other = 0; other <= index; other++) rows[other]![index] = row[other] = -row[other]!;
  }
}
