import { expect, it } from "vitest";
import { Cholesky } from "./cholesky.ts";

/** min(row, column) + 1, whose inverse has 2 on its diagonal, but 1 at its end, and -1 beside it. */
function factor(size: number, scale: number): Cholesky {
  const cholesky = new Cholesky(size);
  for (let row = 0; row < size; row++) {
    cholesky.append(Float64Array.from({ length: row + 1 }, (_, column) => scale * (column + 1)));
  }
  return cholesky;
}

it("solves, inverts and gives the determinant", () => {
  const cholesky = factor(7, 4);
  expect([...cholesky.solve(Float64Array.of(4, 8, 12, 12, 12, 12, 12))]).toEqual([0, 0, 1, 0, 0, 0, 0]);
  expect([...cholesky.inverse().slice(-13)].map((entry) => 4 * entry + 0)).toEqual([
    ...[0, 0, 0, 0, -1, 2],
    ...[0, 0, 0, 0, 0, -1, 1],
  ]);
  expect(cholesky.logDeterminant()).toBeCloseTo(7 * Math.log(4), 12);
});

it("stays finite when a row repeats", () => {
  const repeated = new Cholesky(2);
  for (const row of [[1], [1, 1]]) repeated.append(Float64Array.from(row));
  expect([...repeated.solve(Float64Array.of(1, 1))]).toEqual([1, 0]);
});
