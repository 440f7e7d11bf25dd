import { Random } from "@sweeplab/core";
import fc from "fast-check";
import { expect, it } from "vitest";
import { Network } from "./network.ts";

it("back-propagates the gradient that central differences measure", () => {
  const size = fc.integer({ min: 1, max: 6 });
  const property = fc.property(size, size, fc.nat(), (inputs, hidden, seed) => {
    const random = Random.of(seed);
    const network = new Network(inputs, hidden, random);
    const { weights } = network;
    weights.set(weights.map(() => random.normal()));
    const input = Array.from({ length: inputs }, () => random.normal());
    const target = random.normal();
    const lossWith = (index: number, change: number): number => {
      const before = weights[index]!;
      weights[index] = before + change;
      const error = network.predict(input) - target;
      weights[index] = before;
      return (error * error) / 2;
    };
    for (const [index, slope] of network.gradient(input, target).slice().entries()) {
      expect(slope).toBeCloseTo((lossWith(index, 1e-6) - lossWith(index, -1e-6)) / 2e-6, 5);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

it("learns exclusive or, which no linear model can", () => {
  const network = new Network(2, 6, Random.of("xor"));
  const cases = [-1, 1].flatMap((a) => [-1, 1].map((b) => ({ input: [a, b], target: a * b })));
  for (let pass = 0; pass < 2000; pass++)
    for (const { input, target } of cases) network.train(input, target, 0.05, 0.5);
  for (const { input, target } of cases) expect(network.predict(input)).toBeCloseTo(target, 1);
});
