import { hashBytes, Random } from "@sweeplab/core";
import fc from "fast-check";
import { expect, it } from "vitest";
import { decodeInstance, encodeInstance } from "./encoding.ts";
import { buildInstance, type InstanceParts } from "./parts.ts";
import { FEATURES, sampleInstance } from "./testing/sample-instance.ts";

const identity = (parts: InstanceParts): string => hashBytes(encodeInstance(buildInstance(parts)));
const work = { length: [0, 2, 3], mips: [1, 2] };

it("decodes what it encoded, from any byte offset", () => {
  const property = fc.property(fc.nat(), fc.subarray([...FEATURES]), fc.nat(7), (seed, features, offset) => {
    const instance = { ...sampleInstance(Random.of(seed), 5, 2, features), machineIds: ["é", "array"] };
    const shifted = Buffer.concat([Buffer.alloc(offset), encodeInstance(instance)]).subarray(offset);
    expect(decodeInstance(shifted)).toEqual(instance);
  });
  fc.assert(property, { seed: 1 });
});

it("leaves defaults out of the identity", () => {
  const spelledOut: InstanceParts = {
    work: { ...work, length: [-0, 2, 3] },
    edges: [],
    release: [0, 0, 0],
    priority: [1, 1, 1],
    price: [0, 0],
    site: ["east", "east"],
    load: [0, 1].map((start) => ({ from: [start, 5], share: [1, 1] })),
    taskIds: ["0", "1", "2"],
  };
  expect(identity(spelledOut)).toBe(identity({ work }));
  expect(identity({ work, release: [0, 0, 1] })).not.toBe(identity({ work }));
});

it("leaves the order of edges out of the identity", () => {
  const edges = [1, 2].map((to) => ({ from: 0, to, cost: to }));
  expect(identity({ work, edges })).toBe(identity({ work, edges: edges.toReversed() }));
});
