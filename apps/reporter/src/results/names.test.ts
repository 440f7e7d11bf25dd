import { expect, test } from "vitest";
import { parametersKey } from "../documents/tables/rankings.ts";
import { withNames } from "./names.ts";

const named = (parameter: string) =>
  withNames(
    [1.0009, 1.0006, 2.34567].map((value, id) => ({
      solver: "sa",
      params: { [parameter]: value },
      budget: {},
      hash: `h${id}`,
    })),
  );

test("names have the digits that tell them apart", () => {
  expect(named("temp").map(({ name }) => name)).toEqual(["sa(temp=1.0009)", "sa(temp=1.0006)", "sa(temp=2.346)"]);
});

test("so has the key to names that are too long", () => {
  const long = "t".repeat(80);
  expect(parametersKey({ parameters: [] }, named(long)).slice(0, 2)).toEqual([
    `sa #h0: ${long}=1.0009`,
    `sa #h1: ${long}=1.0006`,
  ]);
});
