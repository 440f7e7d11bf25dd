import type { Random } from "@sweeplab/core";

/** `count` points of the unit cube, one in each of `count` equal slices of every dimension (McKay et al. 1979). */
export function* latinHypercube(count: number, dimensions: number, random: Random): Generator<number[]> {
  const slices = Array.from({ length: dimensions }, () =>
    random.shuffle(Uint32Array.from({ length: count }, (_, slice) => slice)),
  );
  for (let index = 0; index < count; index++) yield slices.map((order) => (order[index]! + random.float()) / count);
}
