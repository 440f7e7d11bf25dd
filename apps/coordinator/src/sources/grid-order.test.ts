import fc from "fast-check";
import { expect, it } from "vitest";
import { FIRST_TRIALS, gridOrder } from "./grid-order.ts";

const sizes = [fc.integer({ min: 1, max: 150 }), fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 60 })];

it("visits every trial once after the probes, keeping all cells within an eighth of each other", () => {
  fc.assert(
    fc.property(...sizes, (configurations, instances, seeds) => {
      const visited = new Array(configurations * instances).fill(0);
      for (const block of [...gridOrder(configurations, instances, seeds)].slice(FIRST_TRIALS)) {
        const cell = block.instance * configurations + block.configuration;
        if (visited[cell] !== block.firstSeed) return false;
        visited[cell] = block.lastSeed + 1;
        const least = Math.min(...visited);
        if (visited[cell] - least > Math.max(1, least / 8)) return false;
      }
      return visited.every((count) => count === seeds);
    }),
    { seed: 1, numRuns: 25 },
  );
});

it("probes across configurations and instances, so that one bad value cannot stop a solver", () => {
  const probes = [...gridOrder(1000, 5, 1)].slice(0, FIRST_TRIALS);
  expect(new Set(probes.map(({ instance }) => instance)).size).toBe(5);
  expect(new Set(probes.map(({ configuration }) => Math.floor(configuration / 100))).size).toBe(10);
});

it("starts a grid of any size at once", () => {
  expect(gridOrder(1e6, 1e4, 1e9).next().value).toEqual({ configuration: 0, instance: 0, firstSeed: 0, lastSeed: 0 });
});

it("runs the starting configurations first", () => {
  const first = [...gridOrder(1000, 2, 5, 3)].slice(0, 6);
  expect(first.map(({ configuration }) => configuration)).toEqual([0, 0, 1, 1, 2, 2]);
});
