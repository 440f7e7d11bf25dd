import { expect, test } from "vitest";
import { checkSpending } from "./overspending.ts";

const check = (budget, spent) => () => checkSpending(budget, { value: 1.5, seconds: 0, ...spent });

test.each([
  [{}, { evaluations: 1e9, seconds: 1e6 }],
  [{ evaluations: 1000 }, {}],
  [{ evaluations: 1000 }, { evaluations: 1100 }],
  [{ evaluations: 1000, restart: true }, { evaluations: 1998 }],
  [{ seconds: 0.1 }, { seconds: 8 }],
])("a budget of %j allows %j", (budget, spent) => expect(check(budget, spent)).not.toThrow());

test.each([
  [{ evaluations: 1000 }, { evaluations: 1101 }],
  [{ evaluations: 1000, restart: true }, { evaluations: 2101 }],
  [
    { evaluations: 1000, seconds: 5 },
    { evaluations: 10, seconds: 21 },
  ],
])("a budget of %j refuses %j, and keeps the value in the message", (budget, spent) =>
  expect(check(budget, spent)).toThrow(/its budget is .*\nits value of 1.5/),
);
