import { Random } from "@sweeplab/core";
import { expect, test } from "vitest";
import { Redrawer } from "./redraw.ts";

/** The mass of N(0, 1) between two points, by the midpoint rule: no code in common with the sampler. */
function normalMass(from: number, to: number): number {
  const [low, high, steps] = [Math.max(from, -9), Math.min(to, 9), 4000];
  const width = Math.max(0, high - low) / steps;
  let mass = 0;
  for (let step = 0, z = low + width / 2; step < steps; step++, z += width) mass += Math.exp((-z * z) / 2) * width;
  return mass / Math.sqrt(2 * Math.PI);
}

const TASKS = 203;
const ROUNDS = 4000;

// At a scale of 0.25 a jump of two machines is too rare for any cell of a table; at 0.15 hardly a gene moves.
test.each([2, 5, 8, 9, 40].flatMap((machines) => [machines - 1, 0.45, 0.25, 0.15].map((scale) => [machines, scale])))(
  "on %i machines at scale %d, genes follow the rounded and clamped normal distribution",
  (machines, scale) => {
    const redrawer = Redrawer.for(TASKS, machines, Random.of(machines, scale));
    redrawer.setScale(scale);
    const starts = [...new Set([0, machines >> 1, machines - 1])];
    const parent = redrawer.child.map((_, gene) => starts[gene % starts.length]!);
    const counts = new Float64Array(machines * machines);
    for (let round = 0; round < ROUNDS; round++) {
      redrawer.redraw(parent);
      for (let gene = 0; gene < TASKS; gene++) counts[parent[gene]! * machines + redrawer.child[gene]!]!++;
    }
    for (const start of starts) {
      const draws = ROUNDS * parent.filter((gene) => gene === start).length;
      for (let machine = 0; machine < machines; machine++) {
        const from = machine === 0 ? -Infinity : (machine - 0.5 - start) / scale;
        const chance = normalMass(from, machine === machines - 1 ? Infinity : (machine + 0.5 - start) / scale);
        const tolerance = 4.5 * Math.sqrt(draws * chance * Math.abs(1 - chance)) + 2;
        expect(Math.abs(counts[start * machines + machine]! - draws * chance)).toBeLessThan(tolerance);
      }
    }
  },
);

test("neighbouring genes, which share random words, are independent", () => {
  const redrawer = Redrawer.for(4, 2, Random.of("independent"));
  redrawer.setScale(1e9);
  const patterns = new Float64Array(16);
  for (let round = 0; round < 160_000; round++) {
    redrawer.redraw(new Uint8Array(4));
    patterns[[...redrawer.child].reduce((bits, gene) => 2 * bits + gene)]!++;
  }
  for (const count of patterns) expect(Math.abs(count - 10_000)).toBeLessThan(450);
});
