import { dot } from "./dot.ts";

/** A positive definite matrix A, known only by its products. */
export interface LinearSystem {
  times(vector: Float64Array): Float64Array;
  /** Speeds the solution up where A's rows differ in scale (Jacobi's preconditioner). */
  diagonal?: Float64Array;
  maxSteps: number;
  /** The share of the squared residual that may be left. */
  tolerance: number;
}

/** Roughly solves A x = `target` (Hestenes and Stiefel 1952), in a few dozen products where factorising is cubic. */
export function conjugateGradients(system: LinearSystem, target: Float64Array): Float64Array {
  const { times, diagonal = target.map(() => 1), maxSteps, tolerance } = system;
  const solution = new Float64Array(target.length);
  const residual = target.slice();
  const direction = residual.map((item, index) => item / diagonal[index]!);
  let error = dot(residual, direction);
  const tolerated = error * tolerance;
  for (let step = 0; step < maxSteps && error > tolerated; step++) {
    const image = times(direction);
    const length = error / dot(direction, image);
    const previous = error;
    error = 0;
    for (let index = 0; index < target.length; index++) {
      solution[index]! += length * direction[index]!;
      residual[index]! -= length * image[index]!;
      error += (residual[index]! * residual[index]!) / diagonal[index]!;
    }
    for (let index = 0; index < target.length; index++) {
      direction[index] = residual[index]! / diagonal[index]! + (error / previous) * direction[index]!;
    }
  }
  return solution;
}
