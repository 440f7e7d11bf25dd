import { describe, expect, it } from "vitest";
import { canonicalJson, hashData, Random } from "./index.ts";

const draws = (random, count) => Array.from({ length: count }, () => random.int32());

describe("a random stream", () => {
  it("is pinned, since stored results depend on it", () => {
    expect(draws(new Random(hashData("instance"), 1), 3)).toMatchInlineSnapshot(`
      [
        -888450476,
        1181406785,
        2067849563,
      ]
    `);
  });

  it("fills an array with the very numbers that it gives one by one", () => {
    const words = new Int32Array(100);
    const random = Random.of("a");
    random.fill(words);
    expect([...words, random.int32()]).toEqual(draws(Random.of("a"), 101));
  });

  it("starts neighbouring seeds at unrelated, evenly spread points", () => {
    const firsts = Array.from({ length: 20_000 }, (_, seed) => new Random(hashData("instance"), seed).float());
    const counts = new Array(100).fill(0);
    for (let seed = 0; seed < firsts.length; seed += 2) {
      counts[10 * Math.floor(10 * firsts[seed]) + Math.floor(10 * firsts[seed + 1])]++;
    }
    const chiSquared = counts.reduce((sum, count) => sum + ((count - 100) * (count - 100)) / 100, 0);
    // The 0.1% and 99.9% points for 99 degrees of freedom.
    expect(chiSquared).toBeGreaterThan(61);
    expect(chiSquared).toBeLessThan(148);
  });
});

it("writes equal data as equal text, whatever the order of keys", () => {
  expect(canonicalJson({ b: [{ d: 1, c: 2 }], a: 1.0, unset: undefined })).toBe('{"a":1,"b":[{"c":2,"d":1}]}');
});
