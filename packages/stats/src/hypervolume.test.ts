import { expect, it } from "vitest";
import { hypervolume } from "./hypervolume.ts";

/** Park and Miller's generator. */
function uniformFrom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

const SIDE = 5;

/** Counts the unit cells that some point dominates. */
function countedVolume(points: number[][], corner: number[] = []): number {
  if (corner.length === points[0]!.length)
    return Number(points.some((point) => point.every((value, axis) => value <= corner[axis]!)));
  return Array.from({ length: SIDE }, (_, at) => countedVolume(points, [...corner, at])).reduce((a, b) => a + b);
}

it.each([2, 3, 4, 5])("is exact in %i dimensions, with ties and points beyond the reference", (dimensions) => {
  const uniform = uniformFrom(dimensions);
  for (let round = 0; round < 20; round++) {
    const points = Array.from({ length: 15 }, () =>
      Array.from({ length: dimensions }, () => Math.floor((SIDE + 2) * uniform())),
    );
    const reference = points[0]!.map(() => SIDE);
    expect(hypervolume(points, reference, uniform)).toEqual({ volume: countedVolume(points), isExact: true });
  }
});

it("samples a large front of many objectives to within 2%", () => {
  const uniform = uniformFrom(1);
  const points = Array.from({ length: 200 }, () => Array.from({ length: 5 }, () => Math.floor(SIDE * uniform())));
  const { volume, isExact } = hypervolume(points, [SIDE, SIDE, SIDE, SIDE, SIDE], uniform);
  expect(isExact).toBe(false);
  expect(Math.abs(volume / countedVolume(points) - 1)).toBeLessThan(0.02);
});
