/** Where a row starts in a lower triangle that is stored row by row, with its diagonal. */
export const rowStart = (row: number): number => (row * (row + 1)) / 2;

/** Rounding can take a pivot below zero where two rows are almost equal. */
const MIN_PIVOT = 1e-12;

/** Four separate sums let the processor work on several products at once. Their order is fixed, and so are the bits. */
function dotFrom(a: Float64Array, startA: number, b: Float64Array, startB: number, length: number): number {
  let first = 0;
  let second = 0;
  let third = 0;
  let fourth = 0;
  let index = 0;
  for (; index + 3 < length; index += 4) {
    first += a[startA + index]! * b[startB + index]!;
    second += a[startA + index + 1]! * b[startB + index + 1]!;
    third += a[startA + index + 2]! * b[startB + index + 2]!;
    fourth += a[startA + index + 3]! * b[startB + index + 3]!;
  }
  for (; index < length; index++) first += a[startA + index]! * b[startB + index]!;
  return first + second + (third + fourth);
}

/**
 * The lower triangle L with L Lᵀ = A, for a positive definite A that is given one row at a time. At 125 rows, ml-matrix
 * took 3 times as long to factorise and 16 times as long to invert, and it cannot add a row.
 */
export class Cholesky {
  size = 0;
  private readonly lower: Float64Array;

  constructor(capacity: number) {
    this.lower = new Float64Array(rowStart(capacity));
  }

  /** `entries` starts with A's next row, up to and including its diagonal. It is overwritten with L's. */
  append(entries: Float64Array): void {
    const { size } = this;
    const rest = entries[size]! - this.whiten(entries);
    entries[size] = Math.sqrt(Math.max(MIN_PIVOT, rest));
    for (let column = 0, start = rowStart(size); column <= size; column++) this.lower[start++] = entries[column]!;
    this.size++;
  }

  /** Replaces `vector` by L⁻¹ `vector`, and gives the squared length of that. */
  whiten(vector: Float64Array): number {
    const { lower, size } = this;
    let squares = 0;
    for (let row = 0, start = 0; row < size; start += ++row) {
      const value = (vector[row]! - dotFrom(lower, start, vector, 0, row)) / lower[start + row]!;
      vector[row] = value;
      squares += value * value;
    }
    return squares;
  }

  /** A⁻¹ `target`. */
  solve(target: Float64Array): Float64Array {
    const { lower, size } = this;
    const solution = target.slice(0, size);
    this.whiten(solution);
    for (let row = size - 1; row >= 0; row--) {
      const start = rowStart(row);
      const value = solution[row]! / lower[start + row]!;
      solution[row] = value;
      for (let column = 0; column < row; column++) solution[column]! -= lower[start + column]! * value;
    }
    return solution;
  }

  logDeterminant(): number {
    let total = 0;
    for (let row = 0; row < this.size; row++) total += Math.log(this.lower[rowStart(row) + row]!);
    return 2 * total;
  }

  /** The lower triangle of A⁻¹. */
  inverse(): Float64Array {
    const { lower, size } = this;
    // Each row of this is a column of L⁻¹, so that every product below runs along rows.
    const columns = new Float64Array(size * size);
    for (let column = 0; column < size; column++) {
      const diagonal = column * size + column;
      for (let row = column; row < size; row++) {
        const start = rowStart(row);
        const known = dotFrom(lower, start + column, columns, diagonal, row - column);
        columns[column * size + row] = ((row === column ? 1 : 0) - known) / lower[start + row]!;
      }
    }
    const inverse = new Float64Array(rowStart(size));
    for (let row = 0, entry = 0; row < size; row++) {
      for (let column = 0; column <= row; column++) {
        inverse[entry++] = dotFrom(columns, row * size + row, columns, column * size + row, size - row);
      }
    }
    return inverse;
  }
}
