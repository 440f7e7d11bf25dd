import { expect, it } from "vitest";
import { quote } from "./errors.ts";

it("quotes a value that JSON cannot hold", () => {
  const circular: Record<string, unknown> = {};
  circular.self = circular;
  expect(quote(circular)).toMatch(/^\{"self":\{"self".*\.\.\.$/);
  expect(quote({ loss: 5n })).toBe('{"loss":"BigInt(5)"}');
});
