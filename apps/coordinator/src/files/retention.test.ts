import { expect, it } from "vitest";
import { retentionOf } from "./retention.ts";

/** In the order of their ranks, with ids from 0. */
const ranked = (changes) =>
  changes.map((own, id) => ({
    ...{ stage: "search", id, hash: `h${id}`, requested: 1, done: 1, succeeded: 1, instances: 1, meanValue: 10 - id },
    ...own,
  }));

it("holds the best, and sets the cost to beat where each has one trial", () => {
  expect(retentionOf(ranked([{}, {}, {}]), 2, "maximize")).toMatchObject({ held: new Set([0, 1]), toBeat: -9 });
  expect(retentionOf(ranked([{}, { succeeded: 0 }]), 2, "maximize").toBeat).toBeUndefined();
});

it("lets no unfinished configuration push out a finished one, and gives up those far behind", () => {
  const unfinished = { requested: 2, instances: 2 };
  const rows = ranked([unfinished, { done: 2, ...unfinished }, ...Array(10).fill(unfinished), { requested: 2 }]);
  const { held, behind, toBeat } = retentionOf(rows, 1, "minimize");
  expect([...held].sort((a, b) => a - b)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12]);
  expect([[...behind], toBeat]).toEqual([["h11"], undefined]);
});
