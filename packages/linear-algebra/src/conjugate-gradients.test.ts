import { expect, it } from "vitest";
import { conjugateGradients } from "./conjugate-gradients.ts";

const MATRIX = [
  [400, 1, 0],
  [1, 3, -1],
  [0, -1, 2],
];
const times = (vector: Float64Array): Float64Array =>
  Float64Array.from(MATRIX, (row) => row.reduce((total, entry, column) => total + entry * vector[column], 0));
const system = { times, maxSteps: 3, tolerance: 0 };

it.each([undefined, Float64Array.of(400, 3, 2)])("solves three equations in three steps, diagonal %o", (diagonal) => {
  const solution = conjugateGradients({ ...system, diagonal }, times(Float64Array.of(1, -2, 3)));
  expect([...solution]).toEqual([1, -2, 3].map((value) => expect.closeTo(value, 8)));
});

it("gives zero for a target of zero", () => {
  expect([...conjugateGradients(system, new Float64Array(3))]).toEqual([0, 0, 0]);
});
